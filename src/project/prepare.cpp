#include "project/prepare.hpp"

#include <algorithm>
#include <list>
#include <set>

#include "checks/anchor/anchors.hpp"
#include "formats/load.hpp"
#include "project/config/deformer_table.hpp"
#include "rig/finish.hpp"
#include "simulate/borrow_clips.hpp"
#include "simulate/player.hpp"
#include "support/glob.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

std::vector<Clip> clips_in(const Path& file, Rig& rig) {
  try {
    if (std::optional<std::vector<Clip>> clips = load_clip_file(file, rig)) return std::move(*clips);
    Rig donor = load_rig(file);
    if (donor.clips.empty()) fail(ErrorCode::malformed, "it has no clips");
    return borrow_clips(rig, std::move(donor), path_text(file));
  } catch (const InputError& error) {
    // Whatever the clip file is, the rig is one, and must not be passed over.
    fail(error.code() == ErrorCode::not_a_rig ? ErrorCode::malformed : error.code(), "clips from {}: {}",
         path_text(file), error.what());
  }
}

void add_clips(Rig& rig, const Target& target, const LintOptions& options) {
  std::vector<Clip> added;
  bool any_other_file = false;
  std::set<std::string> taken;
  for (const Clip& own : rig.clips) {
    if (options.clips_from.empty()) taken.insert(own.name);
  }
  for (const Path& file : clip_files_for(target, options)) {
    std::vector<Clip> clips = clips_in(file, rig);
    // Mixamo gives the take in every file the same name.
    for (Clip& clip : clips) {
      if (taken.contains(clip.name)) clip.name += fmt::format(" ({})", path_text(file.stem()));
    }
    for (Clip& clip : clips) {
      taken.insert(clip.name);
      added.push_back(std::move(clip));
    }
    any_other_file |= absolute_path(file) != absolute_path(target.path);
  }
  if (!options.clips_from.empty()) {
    if (!rig.clips.empty() && any_other_file) {
      rig.notices.push_back(fmt::format("--clips-from takes the place of the file's own {}",
                                        counted(rig.clips.size(), "clip")));
    }
    rig.clips.clear();
  }
  for (Clip& clip : added) {
    clip.line = 0;  // it is a line of another file
    finish_clip(rig, clip, rig.clips.size());
    rig.clips.push_back(std::move(clip));
  }
}

void mark_loops(Rig& rig, const RigSettings& settings) {
  for (Clip& clip : rig.clips) {
    if (any_name_matches(settings.loops, clip.name)) clip.loops = true;
    if (any_name_matches(settings.one_shots, clip.name)) clip.loops = false;
  }
}

/// A list that other files share may well name their clips, so it is only doubted where case alone differs.
void note_loop_names(Rig& rig, const RigSettings& settings, std::string_view place, bool is_shared) {
  const std::vector<std::string_view> names = names_of(rig.clips);
  const auto note = [&](std::string_view key, const std::string& pattern) {
    const auto matches = [&](std::string_view name) { return name_matches(pattern, name); };
    const auto matches_in_any_case = [&](std::string_view name) {
      return name_matches(ascii_lower(pattern), ascii_lower(name));
    };
    if (std::ranges::any_of(names, matches)) return;
    if (is_shared && std::ranges::none_of(names, matches_in_any_case)) return;
    rig.notices.push_back(
        fmt::format("{}: \"{}\" in {} matches no clip{}", place, pattern, key, did_you_mean(pattern, names)));
  };
  for (const std::string& pattern : settings.loops) note("loops", pattern);
  for (const std::string& pattern : settings.one_shots) note("one_shots", pattern);
}

/// The offset of a point given in the world, in the pose that `riglint sample` shows without a clip.
std::optional<Vec3> offset_of(const Rig& rig, NodeId node, const Vec3& point) {
  for (const Held& held : {Held::nothing(), Held::everything()}) {
    if (const auto node_from_world = inverse(Player(rig, nullptr).pose(0, held).drawn(node))) {
      return *node_from_world * point;
    }
  }
  return std::nullopt;
}

/// Returns why the entry does not apply, or nothing.
std::string add_contact(Rig& rig, const ContactEntry& entry, const std::string& place) {
  const std::vector<NodeId> nodes = find_nodes(rig, entry.node);
  if (nodes.empty()) {
    const std::vector<std::string_view> names = names_of(rig.nodes);
    return fmt::format("this contact matches nothing: no node \"{}\"{}", entry.node,
                       did_you_mean(entry.node, names));
  }
  if (nodes.size() > 1) {
    fail(ErrorCode::config, "{}: {} nodes are named \"{}\"; give the path of one, such as \"{}\"", place,
         nodes.size(), entry.node, node_path(rig, nodes[0]));
  }
  const auto is_picked = [&](const Clip& clip) { return any_name_matches(entry.clips, clip.name); };
  if (!entry.clips.empty() && std::ranges::none_of(rig.clips, is_picked)) {
    return fmt::format("this contact matches nothing: no clip \"{}\"", entry.clips.front());
  }
  const auto is_in_range = [&](const Clip& clip) {
    return (entry.clips.empty() || is_picked(clip)) && reaches_into(entry.frames, clip);
  };
  if (!rig.clips.empty() && std::ranges::none_of(rig.clips, is_in_range)) {
    return "this contact matches nothing: no clip has those frames";
  }
  const std::optional<Vec3> offset = entry.point ? offset_of(rig, nodes[0], *entry.point) : entry.offset;
  if (!offset) {
    fail(ErrorCode::config, "{}: \"{}\" has no size in the rest pose; give an offset in place of the point",
         place, entry.node);
  }
  rig.contacts.push_back(
      {rig.nodes[nodes[0]].name, entry.kind, {nodes[0], *offset}, entry.clips, entry.frames});
  return "";
}

}  // namespace

RigSettings settings_for(const Target& target, const LintOptions& options) {
  RigSettings settings = target.config->settings_for(target.config->relative(target.path));
  settings.overlay(options.settings);
  return settings;
}

std::vector<Path> clip_files_for(const Target& target, const LintOptions& options) {
  if (!options.clips_from.empty()) return options.clips_from;
  const Config& config = *target.config;
  std::vector<Path> files;
  for (const std::string& pattern : settings_for(target, options).clips_from) {
    const bool is_glob = pattern.find_first_of("*?") != std::string::npos;
    const std::vector<Path> matches = is_glob ? files_matching(config.folder, pattern)
                                              : std::vector{config.folder / path_from_utf8(pattern)};
    if (matches.empty()) {
      fail(ErrorCode::config, "{}: clips_from \"{}\" matches no file", path_text(config.path), pattern);
    }
    for (const Path& match : matches) {
      const Path shown = absolute_path(match).lexically_proximate(absolute_path("."));
      const bool is_self = absolute_path(match) == absolute_path(target.path);
      if (!is_self && std::ranges::find(files, shown) == files.end()) files.push_back(shown);
    }
  }
  return files;
}

std::string place_of(const Config& config, const Entry& entry) {
  return fmt::format("{}:{}", valid_utf8(path_text(config.path)), entry.line);
}

PreparedRig prepare_rig(const Target& target, const LintOptions& options, const ReadOptions& read_options) {
  PreparedRig prepared{load_rig(target.export_file.value_or(target.path), read_options)};
  Rig& rig = prepared.rig;
  const RigSettings settings = settings_for(target, options);
  rig.floor_height = settings.floor_height.value_or(rig.floor_height);
  if (settings.up && settings.up->z != 0 && rig.dimensions == 2) {
    rig.notices.emplace_back("floor.up is along z, which a 2D rig lacks, so its own up axis is kept");
  } else {
    rig.up = settings.up.value_or(rig.up);
  }
  const Config& config = *target.config;
  const std::string relative = config.relative(target.path);

  std::list<DeformerTable> deformers;
  for (const DeformerEntry& entry : config.deformers) {
    if (entry.covers(relative)) deformers.emplace_back(config, entry).attach(rig);
  }
  add_clips(rig, target, options);
  adopt_shown_scales(rig);
  mark_loops(rig, settings);
  note_loop_names(rig, config.settings, valid_utf8(path_text(config.path)), true);
  for (const RigEntry& entry : config.rigs) {
    if (!entry.covers(relative)) continue;
    note_loop_names(rig, entry.settings, place_of(config, entry), !config.is_for_one_file(entry));
  }
  for (DeformerTable& table : deformers) {
    table.key_clips(rig);
    prepared.entry_uses.push_back({place_of(config, table.entry()), table.unused()});
  }
  for (const ContactEntry& entry : config.contacts) {
    if (!entry.covers(relative)) continue;
    const std::string place = place_of(config, entry);
    prepared.entry_uses.push_back({place, add_contact(rig, entry, place)});
  }
  return prepared;
}

}  // namespace riglint
