#include "checks/engine/import.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "checks/describe.hpp"
#include "checks/engine/import_kinds.hpp"
#include "checks/warn_and_error.hpp"
#include "measure/frame.hpp"

namespace riglint {
namespace {

std::string without_folders(std::string_view path) { return valid_utf8(path.substr(path.rfind('/') + 1)); }

class ImportSurvey {
 public:
  ImportSurvey(const RigRun& run, const Limits& limits)
      : run_(run), rig_(run.facts.rig()), limits_(limits), has_surplus_weights_(has_surplus_weights(rig_)) {}

  std::vector<Finding> run() {
    std::vector<std::optional<std::size_t>> clips(run_.clips.begin(), run_.clips.end());
    clips.emplace_back();
    std::vector<std::vector<Finding>> by_clip(clips.size());
    run_.pool.for_each(clips.size(), [&](std::size_t i) { by_clip[i] = findings_in(clips[i], false); });

    std::map<std::pair<std::uint32_t, std::string>, std::vector<Finding>> by_file_and_kind;
    for (std::vector<Finding>& findings : by_clip) {
      for (Finding& finding : findings) {
        const std::pair key(finding.edit_place.document, finding.kind);
        by_file_and_kind[key].push_back(std::move(finding));
      }
    }
    std::vector<Finding> worst;
    worst.reserve(by_file_and_kind.size());
    for (auto& [key, findings] : by_file_and_kind) worst.push_back(told_once(findings));
    return worst;
  }

 private:
  [[nodiscard]] std::vector<Finding> findings_in(std::optional<std::size_t> index, bool lists_frames) const {
    const Clip* whole = index ? &rig_.clips[*index] : nullptr;
    const ImportSettings* settings = import_settings_for(rig_, whole);
    if (settings == nullptr || (!index && quirks_in(rig_, nullptr).empty() && !has_surplus_weights_)) {
      return {};
    }
    const DividedClip scene(run_.islands, index, run_.fps);
    Excerpt excerpt(scene, scene.moved(), run_.pool);
    const ClipRun& run = excerpt.run();
    const GapBound& bound = bound_.get([&] { return GapBound(run_.facts); });
    const ImportRun import{excerpt, run, bound, *settings, limits_, lists_frames};
    std::vector<Finding> findings;
    const auto add = [&](std::optional<Finding> finding) {
      if (!finding) return;
      number_as_in_scene(*finding, excerpt);
      findings.push_back(std::move(*finding));
    };
    const std::set<ImportQuirk> quirks = quirks_in(run.rig, run.clip);
    for (const ImportQuirk quirk : quirks) add(find_import_quirk(import, quirk));
    if (index) add(find_import_loss(import, quirks));
    if (has_surplus_weights_) add(find_dropped_weights(import));
    return findings;
  }

  /// `findings` are of one kind, and one to a clip.
  [[nodiscard]] Finding told_once(std::vector<Finding>& findings) const {
    std::ranges::stable_sort(findings, {}, [](const Finding& each) { return rank_of(each); });
    Finding worst = findings.front();
    for (Finding& in_full : findings_in(worst.clip_index, true)) {
      if (in_full.kind == worst.kind) worst = std::move(in_full);
    }
    std::vector<std::string> others;
    for (const Finding& each : std::span(findings).subspan(1)) {
      if (each.clip_index) others.push_back(each.clip);
    }
    if (!others.empty()) {
      worst.add(Detail::Kind::aside,
                fmt::format("{} {} off too", listed(others), others.size() == 1 ? "is" : "are"));
    }
    if (worst.kind == import_loss_kind) add_import_cure(rig_, worst);
    // Another export may make another clip the worst, and it is still the same fault.
    const std::uint32_t document = worst.clip_index ? rig_.clips[*worst.clip_index].place.document : 0;
    worst.lasting_clip = "*";
    worst.lasting_path = "/" + (document == 0 ? "" : without_folders(rig_.documents[document].path));
    return worst;
  }

  const RigRun& run_;
  const Rig& rig_;
  const Limits& limits_;
  bool has_surplus_weights_;
  Lazy<GapBound> bound_;
};

}  // namespace

FrameGaps ImportRun::gaps_between(const Player& a, const Player& b) const {
  // A frame that is cut off has no pose in Godot to compare with.
  const double from_s = run.clip != nullptr ? imported_span(*run.clip, settings).start_s - key_rounding_s : 0;
  return {excerpt, run, bound, a, b, from_s};
}

Finding ImportRun::finding_at(std::string_view kind, FrameGaps& gaps, std::size_t index) const {
  const Displacement gap = gaps.at(index);
  Finding finding = new_finding(run, kind, {ScaleSource::Type::node, gaps.cause_at(index)}, gap.node);
  if (run.clip != nullptr) finding.edit_place = run.clip->place;
  finding.worst_frame = run.timeline.frame(index);
  finding.value = gap.share_of_height;
  finding.displacement = gap.share_of_height;
  finding.limit = warn_limit(limits);
  finding.unit = "share";
  add_frame_detail(finding, finding.worst_frame);
  if (lists_frames) finding.frames = gaps.frames_over(finding.limit);
  return finding;
}

Remedy settings_remedy(const ImportSettings& settings, std::vector<std::string> values) {
  const bool is_there = settings.stored != ImportSettings::Stored::nowhere;
  return {.kind = is_there ? Remedy::Kind::change_import_settings : Remedy::Kind::import_first,
          .node = without_folders(settings.path),
          .settings = std::move(values)};
}

std::vector<Finding> find_import_differences(const RigRun& run, const Limits& limits) {
  const Rig& rig = run.facts.rig();
  const auto is_imported = [](const Document& document) { return document.import_settings != nullptr; };
  if (std::ranges::none_of(rig.documents, is_imported)) return {};
  return ImportSurvey(run, limits).run();
}

bool is_cured_on_import(const Finding& finding) {
  if (finding.kind == import_loss_kind) return true;
  // The other settings change the imported scene's nodes, or undo what someone chose.
  return finding.kind == "left-over" && !finding.remedies.empty() &&
         finding.remedies.front().kind != Remedy::Kind::key_rest_scale &&
         !finding.remedies.front().settings.empty();
}

void add_left_over_settings(const Rig& rig, const Clip& before, const Clip& next, NodeId node,
                            std::vector<Remedy>& remedies) {
  const ImportSettings* settings = import_settings_for(rig, &next);
  if (settings == nullptr) return;
  const std::string keep_still_tracks = "animation/remove_immutable_tracks=false";
  const bool has_still_track = std::ranges::any_of(next.tracks, [&](const Track& track) {
    return track.property != Property::parameter && track.target == node;
  });
  if (settings->removes_still_tracks) remedies.front().settings = {keep_still_tracks};
  if (before.place.document == next.place.document) {
    remedies.insert(remedies.begin(), settings_remedy(*settings, {"import_tracks/scale=1"}));
  } else if (settings->removes_still_tracks && has_still_track) {
    remedies.front() = settings_remedy(*settings, {keep_still_tracks});
  }
}

SecondPose pose_after_import(const ClipRun& run, const Finding& /*finding*/) {
  if (import_settings_for(run.rig, run.clip) == nullptr) return {};
  return {"In Godot",
          [&run, imported = ImportedPlayer(run.rig, run.clip, rules_of(Engine::godot, run.rig))](
              double time_s, Snapshot& out) { out.take(imported.player().pose(time_s, run.as_played())); }};
}

void measure_import_curve(ClipRun& run) {
  const std::string name(import_curve_name);
  const SecondPose in_godot = pose_after_import(run, {});
  if (!in_godot.take || !run.facts.has_geometry() || run.curves.contains(name)) return;
  Frame frame(run);
  Snapshot imported = run.snapshot();
  for (std::size_t index = 0; index < run.timeline.size(); ++index) {
    frame.seek(index);
    in_godot.take(frame.time_s(), imported);
    run.curves[name].push_back(
        displacement(frame.played(), imported).value_or(Displacement{}).share_of_height);
  }
}

}  // namespace riglint
