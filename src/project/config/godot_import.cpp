#include "project/config/godot_import.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <set>
#include <utility>

#include "formats/godot/import_file.hpp"
#include "project/find/shown_paths.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

godot::TextFile godot_text_in(const Files& files, const Path& path) {
  std::string text = decode_unicode(files.open(path).read());
  refuse_lfs_pointer(text);
  return godot::TextFile(std::move(text));
}

/// Godot adds its player beside the file's top nodes, under a name that none of them has.
std::string godot_player_name(const Rig& rig) {
  const std::vector<bool> is_bone = skin_joints(rig);
  std::set<std::string_view> taken;
  for (NodeId id = 0; id < rig.nodes.size(); ++id) {
    if (rig.nodes[id].parent == no_id && !is_bone[id]) taken.insert(rig.nodes[id].name);
  }
  std::string name = "AnimationPlayer";
  for (int number = 2; taken.contains(name); ++number) name = fmt::format("AnimationPlayer{}", number);
  return name;
}

/// `settings` are the defaults. Nothing where Godot is told not to import the model.
std::optional<ImportSettings> stored_import_settings(const Files& files, const Path& model,
                                                     ImportSettings settings, Rig& rig) {
  const Path own = godot_import_of(model);
  const std::optional<Path> project = godot_defaults_for(files, model);
  try {
    ImportSettings read = settings;
    if (project) {
      godot::read_import_defaults(files.memo().get<godot::TextFile>(
                                      path_text(*project), [&] { return godot_text_in(files, *project); }),
                                  read);
    } else if (files.has(own)) {
      if (!godot::read_import_file(godot_text_in(files, own), read)) return std::nullopt;
      read.stored = ImportSettings::Stored::in_file;
      read.place.document =
          add_document(rig, {read.path, {.program = Program::godot}, Document::Role::settings});
    }
    return read;
  } catch (const InputError& error) {
    if (!project) settings.stored = ImportSettings::Stored::unreadably;
    const Path file = project ? from_working_folder(*project) : own;
    add_missing(rig.notices,
                {valid_utf8(fmt::format("Godot's default import was assumed, since {} cannot be read: {}",
                                        path_as_shown(file), error.what()))});
    return settings;
  }
}

/// The importer gives every clip of a file a track for each scale that any of them keys. So a clip can be
/// left another's scale only where that is turned off, or where a second file's clips play on the same nodes.
void mark_clips_that_reset(Rig& rig) {
  std::set<std::uint32_t> files_with_clips;
  for (const Clip& clip : rig.clips) {
    if (!clip.mixed_from) files_with_clips.insert(clip.place.document);
  }
  if (files_with_clips.size() > 1) return;
  for (Clip& clip : rig.clips) {
    const Clip& keyed = clip.mixed_from ? rig.clips[clip.mixed_from->front()] : clip;
    const ImportSettings* settings = rig.document_of(keyed.place).import_settings.get();
    if (settings != nullptr &&
        settings->tracks_of(Property::scale) != ImportSettings::Tracks::where_present) {
      clip.unkeyed = Unkeyed::rest;
    }
  }
}

}  // namespace

Path godot_import_of(const Path& model) { return Path(model) += ".import"; }

std::optional<Path> godot_defaults_for(const Files& files, const Path& model) {
  if (files.has(godot_import_of(model))) return std::nullopt;
  for (Path folder = absolute_path(model); folder.has_relative_path();) {
    folder = folder.parent_path();
    if (files.has(folder / "project.godot")) return folder / "project.godot";
  }
  return std::nullopt;
}

void add_import_settings(Rig& rig, const Target& target) {
  // An engine's own scene passes through no importer, and neither does a native rig.
  if (!godot::default_import_settings(rig.origin())) return;
  const std::string player = godot_player_name(rig);
  for (std::size_t i = 0, count = rig.documents.size(); i < count; ++i) {
    std::optional<ImportSettings> settings = godot::default_import_settings(rig.documents[i].origin);
    if (!settings) continue;
    const Path model = i == 0 ? target.old_path.value_or(target.path) : path_from_utf8(rig.documents[i].path);
    settings->path = path_text(godot_import_of(model));
    settings->player = player;
    settings = stored_import_settings(*target.files, model, *settings, rig);
    if (settings) rig.documents[i].import_settings = std::make_shared<ImportSettings>(std::move(*settings));
  }
  mark_clips_that_reset(rig);
}

}  // namespace riglint
