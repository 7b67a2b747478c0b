#include "playback/record_clip.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>
#include <vector>

#include "checks/finding.hpp"
#include "checks/registry.hpp"
#include "lint/lint_clip.hpp"
#include "measure/anchors.hpp"
#include "measure/displacement.hpp"
#include "measure/frame.hpp"
#include "playback/drawing.hpp"
#include "playback/marker.hpp"
#include "playback/sprites.hpp"

namespace riglint {
namespace {

constexpr std::size_t most_marks = 48;
constexpr std::size_t most_gaps = 6;

/// A reading this near a finding's value, as a share of it, is that value.
constexpr double same_reading = 2e-3;

/// All that follows one finding through its clip.
struct Follower {
  Marker marker;
  SecondPose second_pose;
  Gauge gauge;
  std::size_t measured_index;
};

class PictureMaker {
 public:
  PictureMaker(const ClipRun& run, const RigSettings& settings, std::span<const Finding* const> findings)
      : run_(run),
        contact_limits_(activate(contact_check(), run.rig, settings).limits),
        anchors_(find_anchors(run)),
        frame_(run),
        second_(run.snapshot()),
        cast_(run.facts, run.clip, subjects_of(run.rig, findings)),
        stage_(stage_for(run.facts, cast_, place_of(cast_, run.player.pose(run.timeline.time_s(0))),
                         findings.empty() ? coarse_scanlines : fine_scanlines)),
        sprites_(run.facts, cast_) {
    for (const Finding* finding : findings) followers_.push_back(follow(*finding, settings));
  }

  void record(std::span<const Finding* const> findings, std::size_t budget, Recording& recording) {
    std::set<std::size_t> wanted;
    std::vector<IndexRange> named;
    for (std::size_t i = 0; i < findings.size(); ++i) {
      const Follower& follower = followers_[i];
      recording.marked.push_back({findings[i]->fingerprint, follower.second_pose.label, follower.gauge.label,
                                  follower.measured_index, floor_for(*findings[i]),
                                  follower.gauge.is_limited_throughout});
      wanted.insert({run_.timeline.index_or_last(findings[i]->worst_frame), follower.measured_index});
      for (const FrameRange& range : findings[i]->frames) {
        named.emplace_back(run_.timeline.index_or_last(range.first), run_.timeline.index_or_last(range.last));
      }
    }
    // A worst frame, or else the middle one, shows what a picture weighs.
    const std::size_t frames = run_.timeline.size();
    Picture sample = draw(wanted.empty() ? frames / 2 : *wanted.begin(), recording);
    const std::size_t room = budget / weight_of(sample);
    for (const std::size_t index : frames_to_draw(frames, std::move(wanted), std::move(named), room)) {
      recording.pictures.push_back(index == sample.index ? sample : draw(index, recording));
    }
    recording.joint_parents = cast_.joint_parents;
    recording.floor = floor_on_stage(run_.rig, cast_.lead, stage_);
    recording.is_scene = run_.rig.is_engine_scene();
  }

  [[nodiscard]] const std::vector<std::size_t>& area_views() const { return stage_.area_views(); }

 private:
  Follower follow(const Finding& finding, const RigSettings& settings) {
    const FindingKind& kind = kind_of(finding);
    const SecondPose second = kind.second_pose != nullptr ? kind.second_pose(run_, finding) : SecondPose{};
    Gauge gauge;
    // The rig was read a second time, and the file may have changed in between.
    const auto is_in_rig = [&](NodeId node) { return node == no_id || node < run_.rig.nodes.size(); };
    const bool fits = is_in_rig(finding.node_id) && is_in_rig(finding.subject.node) &&
                      run_.timeline.index_of(finding.worst_frame) < run_.timeline.size();
    if (kind.gauge != nullptr && fits) {
      gauge = kind.gauge(run_, activate(*find_check(finding.check), run_.rig, settings).limits, finding);
    } else if (second.take || second.show) {
      gauge = {"Distance between poses", [this, second, is_length = finding.unit == "length"](Frame& frame) {
                 if (second.show) return second.show(frame.number()).apart_share;
                 second.take(frame.time_s(), second_);
                 const Displacement apart = displacement(frame.played(), second_).value_or(Displacement{});
                 return is_length ? glm::distance(apart.in_a, apart.in_b) : apart.share_of_height;
               }};
    }
    const std::optional<std::size_t> measured = gauge.read ? frame_that_reads(gauge, finding) : std::nullopt;
    const std::size_t index = measured.value_or(run_.timeline.index_or_last(finding.worst_frame));
    frame_.seek(index);
    return {Marker(run_, finding, frame_.pose()), second, measured ? std::move(gauge) : Gauge{}, index};
  }

  /// Nearly always the worst. But that is the frame on which a fault shows most, which may be another.
  std::optional<std::size_t> frame_that_reads(const Gauge& gauge, const Finding& finding) {
    const auto miss = [&](std::size_t index) {
      frame_.seek(index);
      return std::abs(gauge.read(frame_) - finding.value);
    };
    std::optional<std::size_t> nearest = run_.timeline.index_or_last(finding.worst_frame);
    double least = same_reading * std::abs(finding.value);
    if (miss(*nearest) <= least) return nearest;
    nearest.reset();
    for (const FrameRange& range : finding.frames) {
      for (std::size_t index = run_.timeline.index_or_last(range.first);
           index <= run_.timeline.index_or_last(range.last); ++index) {
        if (const double off = miss(index); off < least) {
          least = off;
          nearest = index;
        }
      }
    }
    return nearest;
  }

  void add_second_pose(Follower& follower, Mark& mark) {
    const SecondPose& second = follower.second_pose;
    if (second.take) {
      second.take(frame_.time_s(), second_);
      mark.second_pose = outlines_of(second_.mesh(cast_.parts), stage_, silhouette_);
      follower.marker.compare(frame_, second_, stage_, mark);
    } else if (const OtherPicture other = second.show ? second.show(frame_.number()) : OtherPicture{};
               other.snapshot) {
      mark.second_pose = outlines_of(other.snapshot->mesh(), stage_, silhouette_);
    }
  }

  Picture draw(std::size_t index, Recording& recording) {
    frame_.seek(index);
    Picture picture{index, outlines_of(frame_.played().mesh(cast_.parts), stage_, silhouette_)};
    picture.sprites = sprites_.place(frame_.played(), stage_, recording);
    picture.colliders = collider_outlines(run_.rig, cast_, frame_.pose(), stage_);
    if (frame_.is_scaled()) {
      picture.ghost = outlines_of(frame_.at_rest_scale().mesh(cast_.parts), stage_, silhouette_);
    }
    if (picture.ghost == picture.played) picture.ghost.reset();
    for (const NodeId id : cast_.joints) {
      picture.joints.push_back(stage_.point(frame_.pose().drawn(id).translation));
    }
    for (Follower& follower : followers_) {
      Mark& mark = picture.marks.emplace_back(follower.marker.mark(frame_, stage_));
      if (follower.gauge.read) mark.reading = follower.gauge.read(frame_);
      add_second_pose(follower, mark);
    }
    picture.gaps = gaps();
    return picture;
  }

  static std::vector<NodeId> subjects_of(const Rig& rig, std::span<const Finding* const> findings) {
    std::vector<NodeId> nodes;
    for (const Finding* finding : findings) {
      if (finding->node_id < rig.nodes.size()) nodes.push_back(finding->node_id);
    }
    return nodes;
  }

  [[nodiscard]] std::optional<std::int32_t> floor_for(const Finding& finding) const {
    const bool has_own = cast_.lead != nullptr && finding.node_id < run_.rig.nodes.size();
    return floor_on_stage(run_.rig, has_own ? run_.facts.figures().of(finding.node_id) : cast_.lead, stage_);
  }

  std::vector<Gap> gaps() {
    std::vector<Gap> gaps;
    for (const std::unique_ptr<Anchor>& anchor : anchors_) {
      if (!anchor->holds_on(frame_)) continue;
      const Anchor::Gap gap = anchor->gap(frame_);
      if (!std::isfinite(gap.offset)) continue;
      const Vec3 at = anchor->mark(frame_);
      gaps.push_back({anchor->name, stage_.point(at), stage_.point(at + gap.home - gap.at), gap.offset,
                      anchor->height * contact_limits_.at(anchor->limit_name())});
    }
    std::ranges::stable_sort(gaps, {}, [](const Gap& gap) { return -std::abs(gap.offset); });
    gaps.resize(std::min(gaps.size(), most_gaps));
    return gaps;
  }

  const ClipRun& run_;
  Limits contact_limits_;
  std::vector<std::unique_ptr<Anchor>> anchors_;
  Frame frame_;
  Snapshot second_;
  Cast cast_;
  StageView stage_;
  SpritePlacer sprites_;
  Silhouette silhouette_;
  std::vector<Follower> followers_;
};

}  // namespace

Recording record_clip(ClipRun& run, const RigSettings& settings, std::span<const Finding* const> findings,
                      const RecordingDetail& detail) {
  findings = findings.first(detail.picture_budget == 0 ? 0 : std::min(findings.size(), most_marks));
  PictureMaker maker(run, settings, findings);
  Recording recording{run.clip_index, run.rig.variant.name, maker.area_views()};
  if (detail.picture_budget > 0) maker.record(findings, detail.picture_budget, recording);
  if (run.clip == nullptr) return recording;
  std::vector<ActiveCheck> checks = plotted_checks(run.rig, settings);
  recording.has_every_plot = detail.every_plot;
  std::erase_if(checks, [&](const ActiveCheck& active) {
    return !detail.every_plot && std::ranges::all_of(active.check->curves, [](const CheckCurve& curve) {
      return curve.measure != nullptr;
    });
  });
  measure_curves(run, checks);
  std::vector<std::size_t> drawn;
  drawn.reserve(recording.pictures.size());
  for (const Picture& picture : recording.pictures) drawn.push_back(picture.index);
  recording.plots = thinned_plots(run.curves, run.timeline.size(), drawn);
  for (const ActiveCheck& active : checks) {
    for (const CheckCurve& curve : active.check->curves) {
      if (curve.lines == nullptr || !run.curves.contains(keys_of(curve).front())) continue;
      recording.limit_lines[curve.name] = curve.lines(run, active.limits);
    }
  }
  return recording;
}

}  // namespace riglint
