#include "project/prepare.hpp"

#include <algorithm>
#include <iterator>
#include <list>
#include <span>

#include "formats/load.hpp"
#include "formats/pictures/sprite.hpp"
#include "formats/scenes.hpp"
#include "measure/rig_facts.hpp"
#include "measure/scene_figures.hpp"
#include "project/clips/borrowed_mesh.hpp"
#include "project/clips/clip_files.hpp"
#include "project/clips/mixes.hpp"
#include "project/config/contacts.hpp"
#include "project/config/deformer_table.hpp"
#include "project/config/godot_import.hpp"
#include "project/config/squashes.hpp"
#include "project/config/unity_meta.hpp"
#include "project/find/shown_paths.hpp"
#include "project/scene_record.hpp"
#include "project/squash_scripts.hpp"
#include "support/glob.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

void mark_loop(Clip& clip, std::string_view name, const RigSettings& settings) {
  if (any_name_matches(settings.loops, name)) clip.loops = true;
  if (any_name_matches(settings.one_shots, name)) clip.loops = false;
}

void mark_loops(std::span<Clip> clips, const RigSettings& settings) {
  for (Clip& clip : clips) mark_loop(clip, clip.name, settings);
}

/// A table for a clip file speaks of its clips on any mesh, by the names that they have in that file.
void mark_borrowed_loops(Rig& rig, const Config& config) {
  for (Clip& clip : rig.clips) {
    const Document& file = rig.document_of(clip.place);
    if (file.role != Document::Role::linked) continue;
    for (const RigEntry* entry : config.rigs.covering(config.relative(path_from_utf8(file.path)))) {
      mark_loop(clip, clip.name_in_file(), entry->settings);
    }
  }
}

/// "Run*" says nothing of what is laid over a run, so only a pattern with a plus speaks of a mix.
void mark_mixed_loops(std::span<Clip> mixes, RigSettings settings) {
  for (std::vector<std::string>* patterns : {&settings.loops, &settings.one_shots}) {
    std::erase_if(*patterns,
                  [](const std::string& pattern) { return pattern.find('+') == std::string::npos; });
  }
  mark_loops(mixes, settings);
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

/// A clip file that copies its avatar may leave the list of bones to its mesh.
void mark_avatar_of(Rig& rig, const Target& target, const FoundMesh& mesh) {
  const UnityMeta own = unity_meta_if_readable(*target.files, target.old_path.value_or(target.path));
  if (!mark_avatar(rig, own) && rig.has_borrowed_mesh()) {
    mark_avatar(rig, unity_meta_if_readable(*target.files, mesh.read_from));
  }
}

}  // namespace

FoundEngine engine_for(const Target& target, const LintOptions& options) {
  if (const SceneFormat* scene = format_of_scene(target.path)) {
    const Engine own = engine_named(scene->engine).value_or(Engine::none);
    const FoundEngine found =
        target.config->engines ? target.config->engines->for_project_of(target.path) : FoundEngine();
    return found.engine == own ? found : FoundEngine{own, "the scene's format"};
  }
  if (options.settings.engine) return {*options.settings.engine, "--engine"};
  const Config& config = *target.config;
  if (const std::optional<Engine> engine = config.settings_for(config.relative(target.path)).engine) {
    return {*engine, path_as_shown(config.path)};
  }
  if (!config.engines) return {};
  return target.engine->get([&] {
    return by_import_settings(*target.files, target.old_path.value_or(target.path),
                              config.engines->for_project_of(target.path));
  });
}

RigSettings settings_for(const Target& target, const LintOptions& options) {
  RigSettings settings = target.config->settings_for(target.config->relative(target.path));
  if (target.scene) settings.fps = target.scene->fps;
  settings.overlay(options.settings);
  if (!settings.engine || is_scene_file(target.path)) settings.engine = engine_for(target, options).engine;
  return settings;
}

ReadOptions read_options_for(const RigSettings& settings) {
  return {.skin = settings.skin == every_skin ? std::nullopt : settings.skin,
          .has_still_figures = settings.squashes.has_value()};
}

PreparedRig prepare_rig(const Target& target, const LintOptions& options, const ReadOptions& read_options) {
  return prepare_loaded(target, options, load_rig(*target.files, target.file_to_read(), read_options));
}

PreparedRig prepare_loaded(const Target& target, const LintOptions& options, Rig loaded) {
  PreparedRig prepared{std::move(loaded)};
  Rig& rig = prepared.rig;
  if (target.scene) attach_scene(rig, target.scene->record, options.clips_from.empty());
  const RigSettings settings = settings_for(target, options);
  const FoundMesh mesh =
      rig.parts.empty() && !rig.is_engine_scene() ? mesh_for(target, options) : FoundMesh();
  borrow_mesh(rig, target, mesh);
  if (settings.engine == Engine::unity_humanoid) mark_avatar_of(rig, target, mesh);
  rig.floor_height = settings.floor_height.value_or(rig.floor_height);
  rig.states_floor = settings.floor_height.has_value();
  if (settings.up && settings.up->z != 0 && rig.dimensions == 2) {
    rig.notices.emplace_back("floor.up is along z, which a 2D rig lacks, so its own up axis is kept");
  } else {
    rig.up = settings.up.value_or(rig.up);
  }
  const Config& config = *target.config;
  const std::string relative = config.relative(target.path);

  std::list<DeformerTable> deformers;
  for (const DeformerEntry* entry : config.deformers.covering(relative)) {
    const std::size_t first = rig.deformers.size();
    deformers.emplace_back(config, *entry).attach(rig);
    for (Deformer& added : std::span(rig.deformers).subspan(first)) {
      added.place = {settings_document(rig, config), 0, entry->line};
    }
  }
  prepared.setting_uses = add_clips(rig, target, options);
  adopt_shown_scales(rig);
  mark_borrowed_loops(rig, config);
  mark_loops(rig.clips, settings);
  const Mixes mixes = add_mixes(rig, target, options.clips_from.empty());
  mark_mixed_loops(std::span(rig.clips).last(mixes.made.size()), settings);
  if (settings.engine == Engine::godot) add_import_settings(rig, target);

  prepared.setting_uses.insert(prepared.setting_uses.end(), mixes.setting_uses.begin(),
                               mixes.setting_uses.end());
  note_loop_names(rig, config.settings, path_as_shown(config.path), true);
  for (const RigEntry* entry : config.rigs.covering(relative)) {
    note_loop_names(rig, entry->settings, place_of(config, *entry),
                    !config.is_for_one_file(*target.files, *entry));
  }
  for (DeformerTable& table : deformers) {
    table.key_clips(rig);
    prepared.setting_uses.push_back({place_of(config, table.entry()), table.unused()});
  }
  for (const ContactEntry* entry : config.contacts.covering(relative)) {
    const std::string place = place_of(config, *entry);
    prepared.setting_uses.push_back({place, add_contact(rig, *entry, place)});
  }
  extend_contacts(rig, mixes);
  if (options.plays_squashes) {
    std::ranges::move(add_squashes(rig, settings.squashes.value_or(std::vector<SquashSetting>()), config),
                      std::back_inserter(prepared.setting_uses));
    add_missing(rig.notices, notes_on_scripts(*target.files, rig));
  }
  if (rig.is_engine_scene()) trace_sprites(*target.files, rig, animated_parts(rig));
  return prepared;
}

}  // namespace riglint
