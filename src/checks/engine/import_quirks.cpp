// Some of what the importer changes stays at any rate, and with the optimiser off. Each such quirk is played
// alone against the file.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "checks/engine/import_kinds.hpp"
#include "checks/remedy_words.hpp"
#include "checks/warn_and_error.hpp"

namespace riglint {
namespace {

/// In the order of `ImportQuirk`.
constexpr std::array<std::string_view, 6> quirk_kinds{"rest-pose",        "tracks-dropped", "loop-blend",
                                                      "tangents-dropped", "trimming",       "cycles-dropped"};

void word_rest_pose(const Rig& rig, Finding& finding) {
  using enum Remedy::Kind;
  const Node& node = rig.nodes[finding.cause_id.index];
  const std::string& name = finding.cause;
  finding.edit_place = finding.cause_place;
  if (smallest_size(node.rest.scale, 3) == 0) {
    finding.headline = fmt::format("Godot loses the rest pose of {}, whose scale has a zero in it", name);
    set_remedies(finding, rig, {{rest_at_full_size, name}, {key_turn_and_scale, name}});
  } else if (node.baked_axes) {
    finding.headline = fmt::format("Godot drops the shear in the rest pose of {}", name);
    set_remedies(finding, rig, {{apply_transform, name}});
  } else {
    finding.headline =
        fmt::format("Godot moves the mirror of {} to other axes, which its keys do not fit", name);
    set_remedies(finding, rig, {{key_turn_and_scale, name}, {apply_scale, name}});
  }
}

void word_dropped_tracks(const ImportRun& import, Finding& finding) {
  constexpr std::array<std::string_view, 3> names{"position", "rotation", "scale"};
  std::vector<std::string> dropped;
  std::vector<std::string> values;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (import.settings.tracks[i] != ImportSettings::Tracks::dropped) continue;
    dropped.emplace_back(names[i]);
    values.push_back(fmt::format("import_tracks/{}=1", names[i]));
  }
  finding.headline =
      fmt::format("Godot is set to drop all {} keys, which {} needs", listed(dropped), finding.cause);
  if (import.settings.stored == ImportSettings::Stored::in_file) {
    finding.edit_place = import.settings.place;
    finding.edit_place.line = import.settings.player_line;
  }
  set_remedies(finding, import.run.rig,
               {settings_remedy(import.settings, std::move(values)), {Remedy::Kind::waive, finding.cause}});
}

}  // namespace

std::optional<Finding> find_import_quirk(const ImportRun& import, ImportQuirk quirk) {
  using enum Remedy::Kind;
  const ClipRun& run = import.run;
  const ImportedPlayer imported(run.rig, run.clip, {.quirks = {quirk}, .exact_on = &run.timeline});
  FrameGaps gaps = import.gaps_between(run.player, imported.player());
  const std::optional<std::size_t> worst = gaps.worst(warn_limit(import.limits));
  if (!worst) return std::nullopt;
  Finding finding = import.finding_at(quirk_kinds[static_cast<std::size_t>(quirk)], gaps, *worst);
  // Someone chose to drop tracks, and a loop may be the smoother for its blend.
  finding.severity = Severity::warning;
  const std::string& name = finding.cause;
  switch (quirk) {
    case ImportQuirk::rest_pose:
      grade(finding, import.limits);
      word_rest_pose(run.rig, finding);
      break;
    case ImportQuirk::dropped_tracks: word_dropped_tracks(import, finding); break;
    case ImportQuirk::loop_blend:
      finding.headline = fmt::format("Godot loops the clip, and blends {} back to its first key", name);
      finding.add(Detail::Kind::remark, "the file holds its last key");
      set_remedies(
          finding, run.rig,
          {{.kind = key_last_frame, .node = name, .frame = run.timeline.frame(run.timeline.size() - 1)},
           {waive, name}});
      break;
    case ImportQuirk::tangents:
      // Every key is still met, and only the way between them changes.
      if (finding.value < import.limits.at("import_blurred")) finding.severity = Severity::note;
      finding.headline = fmt::format("Godot ignores the tangents of the rotation keys of {}", name);
      set_remedies(finding, run.rig, {{bake_keys, name}});
      break;
    case ImportQuirk::extrapolation:
      grade(finding, import.limits);
      finding.headline = fmt::format("Godot holds {} still outside its keys", name);
      finding.add(Detail::Kind::remark, "the file's curve repeats or runs on");
      set_remedies(finding, run.rig, {{bake_keys, name}});
      break;
    case ImportQuirk::trimming:
      grade(finding, import.limits);
      finding.headline = fmt::format("Godot's trimming starts {} earlier than the rest of the clip", name);
      set_remedies(finding, run.rig,
                   {{key_first_frame, name}, settings_remedy(import.settings, {"animation/trimming=false"})});
      break;
  }
  return finding;
}

}  // namespace riglint
