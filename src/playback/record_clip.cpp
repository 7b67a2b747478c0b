#include "playback/record_clip.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "checks/registry.hpp"
#include "lint/lint_rig.hpp"
#include "measure/anchors.hpp"
#include "measure/displacement.hpp"
#include "playback/drawing.hpp"
#include "playback/marker.hpp"

namespace riglint {
namespace {

constexpr std::size_t most_marks = 48;
constexpr std::size_t most_gaps = 6;

std::size_t worst_index_of(const ClipRun& run, const Finding& finding) {
  return std::min(run.timeline.index_of(finding.worst_frame), run.timeline.size() - 1);
}

class PictureMaker {
 public:
  PictureMaker(const ClipRun& run, const RigSettings& settings, std::span<const Finding* const> findings)
      : contact_limits_(activate(contact_check(), run.rig, settings).limits),
        anchors_(find_anchors(run)),
        frame_(run),
        second_(run.snapshot()),
        stage_(run.facts, starting_place(run)),
        skeleton_(drawn_skeleton(run.facts)) {
    for (const Finding* finding : findings) {
      frame_.seek(worst_index_of(run, *finding));
      markers_.emplace_back(run, *finding, frame_.pose());
      const auto second_pose = kind_of(*finding).second_pose;
      second_poses_.push_back(second_pose != nullptr ? second_pose(run, *finding) : SecondPose{});
    }
  }

  [[nodiscard]] const std::vector<std::size_t>& area_views() const { return stage_.area_views(); }
  [[nodiscard]] const std::vector<int>& joint_parents() const { return skeleton_.parents; }

  [[nodiscard]] const std::vector<SecondPose>& second_poses() const { return second_poses_; }

  /// Without gaps.
  Picture draw(std::size_t index) {
    frame_.seek(index);
    Picture picture{index, outlines_of(frame_.played(), stage_, silhouette_)};
    if (frame_.is_scaled()) picture.ghost = outlines_of(frame_.at_rest_scale(), stage_, silhouette_);
    if (picture.ghost == picture.played) picture.ghost.reset();
    for (const NodeId id : skeleton_.nodes) {
      picture.joints.push_back(stage_.point(frame_.pose().drawn(id).translation));
    }
    for (std::size_t i = 0; i < markers_.size(); ++i) {
      Mark& mark = picture.marks.emplace_back(markers_[i].mark(frame_, stage_));
      if (const OtherPicture other =
              second_poses_[i].show ? second_poses_[i].show(frame_.number()) : OtherPicture{};
          other.snapshot) {
        mark.second_pose = outlines_of(*other.snapshot, stage_, silhouette_);
        mark.apart_share = other.apart_share;
      }
      if (!second_poses_[i].take) continue;
      second_poses_[i].take(frame_.time_s(), second_);
      mark.second_pose = outlines_of(second_, stage_, silhouette_);
      mark.apart_share = displacement(frame_.played(), second_).value_or(Displacement{}).share_of_height;
    }
    return picture;
  }

  std::vector<Picture> draw_all(const std::set<std::size_t>& indices) {
    std::vector<Picture> pictures;
    for (const std::size_t index : indices) {
      pictures.push_back(draw(index));
      pictures.back().gaps = gaps();
    }
    return pictures;
  }

 private:
  static Vec3 starting_place(const ClipRun& run) {
    const Pose pose = run.player.pose(run.timeline.time_s(0));
    return pose.nodes.empty() ? Vec3{0.0} : pose.nodes.back().world.translation;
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

  Limits contact_limits_;
  std::vector<std::unique_ptr<Anchor>> anchors_;
  Frame frame_;
  Snapshot second_;
  StageView stage_;
  Silhouette silhouette_;
  std::vector<Marker> markers_;
  std::vector<SecondPose> second_poses_;  // as `markers_`
  DrawnSkeleton skeleton_;
};

/// The frames to draw. The worst ones and the clip's middle show what a picture weighs.
std::set<std::size_t> chosen_frames(PictureMaker& maker, std::size_t frames, std::set<std::size_t> chosen,
                                    std::size_t budget) {
  std::size_t heaviest = weight_of(maker.draw(frames / 2));
  if (!chosen.empty()) heaviest = std::max(heaviest, weight_of(maker.draw(*chosen.begin())));
  return frames_to_draw(frames, std::move(chosen), budget / heaviest);
}

}  // namespace

Recording record_clip(ClipRun& run, const RigSettings& settings, std::span<const Finding* const> findings,
                      std::size_t picture_budget) {
  findings = findings.first(std::min(findings.size(), most_marks));
  PictureMaker maker(run, settings, findings);
  Recording recording{run.clip_index, run.rig.skin, maker.area_views()};
  std::vector<std::size_t> worst;
  for (const Finding* finding : findings) worst.push_back(worst_index_of(run, *finding));
  if (picture_budget > 0) {
    const std::set<std::size_t> frames =
        chosen_frames(maker, run.timeline.size(), {worst.begin(), worst.end()}, picture_budget);
    recording.pictures = maker.draw_all(frames);
    recording.joint_parents = maker.joint_parents();
    for (const Finding* finding : findings) recording.marked.push_back(finding->fingerprint);
    for (const SecondPose& pose : maker.second_poses()) recording.second_pose_labels.push_back(pose.label);
    worst.assign(frames.begin(), frames.end());
  }
  if (run.clip == nullptr) return recording;
  const std::vector<ActiveCheck> checks = plotted_checks(run.rig, settings);
  measure_curves(run, checks);
  recording.plots = thinned_plots(run.curves, run.timeline.size(), worst);
  for (const ActiveCheck& active : checks) {
    for (const CheckCurve& curve : active.check->curves) {
      if (curve.lines == nullptr || !run.curves.contains(keys_of(curve).front())) continue;
      recording.limit_lines[curve.name] = curve.lines(run, active.limits);
    }
  }
  return recording;
}

}  // namespace riglint
