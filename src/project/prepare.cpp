#include "project/prepare.hpp"

#include <algorithm>
#include <list>
#include <span>

#include "formats/load.hpp"
#include "measure/rig_facts.hpp"
#include "project/clip_files.hpp"
#include "project/config/deformer_table.hpp"
#include "project/contacts.hpp"
#include "project/mixes.hpp"
#include "project/scene_record.hpp"
#include "project/shown_paths.hpp"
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
void mark_borrowed_loops(Rig& rig, const ClipHomes& homes, const Config& config) {
  for (const auto& [index, home] : homes.borrowed) {
    for (const RigEntry* entry : config.rigs.covering(config.relative(home.file))) {
      mark_loop(rig.clips[index], home.source.name, entry->settings);
    }
  }
}

/// A mix is chosen with either of its clips.
void choose_mixes(const Mixes& mixes, ClipHomes& homes) {
  for (std::size_t i = 0; i < mixes.made.size(); ++i) {
    const auto [base, over] = mixes.made[i].parts;
    if (homes.chosen.contains(base) || homes.chosen.contains(over)) homes.chosen.insert(homes.count + i);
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

}  // namespace

FoundEngine engine_for(const Target& target, const LintOptions& options) {
  if (options.settings.engine) return {*options.settings.engine, "--engine"};
  const Config& config = *target.config;
  if (const std::optional<Engine> engine = config.settings_for(config.relative(target.path)).engine) {
    return {*engine, path_as_shown(config.path)};
  }
  return config.engines ? config.engines->for_file(target.path) : FoundEngine{};
}

RigSettings settings_for(const Target& target, const LintOptions& options) {
  RigSettings settings = target.config->settings_for(target.config->relative(target.path));
  if (target.scene) settings.fps = target.scene->fps;
  settings.overlay(options.settings);
  if (!settings.engine) settings.engine = engine_for(target, options).engine;
  return settings;
}

PreparedRig prepare_rig(const Target& target, const LintOptions& options, const ReadOptions& read_options) {
  return prepare_loaded(target, options,
                        load_rig(*target.files, target.export_file.value_or(target.path), read_options));
}

PreparedRig prepare_loaded(const Target& target, const LintOptions& options, Rig loaded) {
  PreparedRig prepared{std::move(loaded)};
  Rig& rig = prepared.rig;
  if (target.scene) attach_scene(rig, target.scene->record, options.clips_from.empty());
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
  for (const DeformerEntry* entry : config.deformers.covering(relative)) {
    deformers.emplace_back(config, *entry).attach(rig);
  }
  prepared.clip_homes = add_clips(rig, target, options);
  adopt_shown_scales(rig);
  mark_borrowed_loops(rig, prepared.clip_homes, config);
  mark_loops(rig.clips, settings);
  const Mixes mixes = add_mixes(rig, target, options.clips_from.empty());
  mark_mixed_loops(std::span(rig.clips).last(mixes.made.size()), settings);
  choose_mixes(mixes, prepared.clip_homes);
  prepared.entry_uses = mixes.entry_uses;
  note_loop_names(rig, config.settings, path_as_shown(config.path), true);
  for (const RigEntry* entry : config.rigs.covering(relative)) {
    note_loop_names(rig, entry->settings, place_of(config, *entry),
                    !config.is_for_one_file(*target.files, *entry));
  }
  for (DeformerTable& table : deformers) {
    table.key_clips(rig);
    prepared.entry_uses.push_back({place_of(config, table.entry()), table.unused()});
  }
  for (const ContactEntry* entry : config.contacts.covering(relative)) {
    const std::string place = place_of(config, *entry);
    prepared.entry_uses.push_back({place, add_contact(rig, *entry, place)});
  }
  extend_contacts(rig, mixes);
  return prepared;
}

}  // namespace riglint
