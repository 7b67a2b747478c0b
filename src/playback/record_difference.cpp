#include "playback/record_difference.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>

#include "compare/shared_frames.hpp"
#include "measure/snapshot.hpp"
#include "playback/drawing.hpp"

namespace riglint {
namespace {

/// One clip's pictures weigh no more than this, however much room there is.
constexpr std::size_t heaviest_onion_skin = 400'000;
/// Clips recorded between two looks at the budget. It is fixed, so that threads do not change the report.
constexpr std::size_t onion_skins_at_once = 2;

/// One version, playing one clip.
struct PlayedVersion {
  PlayedVersion(const RigFacts& facts, const Clip* clip)
      : player(facts.rig(), clip), snapshot(facts, player) {}

  void seek(double time_s) {
    snapshot.take(time_s,
                  player.clip() == nullptr ? snapshot.facts().rest_pose_held() : FrozenScales::nothing());
  }

  Player player;
  Snapshot snapshot;
};

class OnionSkin {
 public:
  OnionSkin(const Both<const RigFacts*>& facts, const RigDifference& difference, const ClipDifference& clip,
            double tolerance)
      : clip_(clip), tolerance_(tolerance), clock_(clock_for(facts, clip)) {
    const Both<const Clip*> clips = clips_in(facts, clip);
    const bool is_rest = &clip == &difference.rest_pose;
    for (const std::size_t side : both_sides) {
      if (facts[side] == nullptr || (clips[side] == nullptr && !is_rest)) continue;
      versions_[side].emplace(*facts[side], clips[side]);
      versions_[side]->seek(clock_.time_s(side, 0));
    }
    newest_ = versions_[new_side] ? new_side : old_side;
    const Mat3 old_from_newest = newest_ == new_side ? difference.old_from_new : Mat3{1.0};
    const Pose& start = versions_[newest_]->snapshot.pose();
    const Vec3 near =
        start.nodes.empty() ? Vec3{0.0} : old_from_newest * start.nodes.back().world.translation;
    const StageView stage(*facts[facts[old_side] != nullptr ? old_side : new_side], near);
    stages_ = {stage, stage.for_other_world(difference.old_from_new)};
    skeleton_ = drawn_skeleton(*facts[newest_]);
  }

  Recording record(std::size_t budget) {
    Recording recording{.area_views = stages_[old_side].area_views(), .joint_parents = skeleton_.parents};
    const std::size_t count = clock_.frames().count;
    const auto worst = static_cast<std::size_t>(std::max(0, telling_frame(clip_) - clip_.shared.first));
    std::vector<IndexRange> differing;
    for (const FrameRange& range : clip_.frames) {
      differing.emplace_back(range.first - clip_.shared.first, range.last - clip_.shared.first);
    }
    const std::set<std::size_t> frames =
        frames_to_draw(count, {worst}, std::move(differing), budget / weight_of(draw(worst)));
    for (const std::size_t index : frames) recording.pictures.push_back(draw(index));
    return recording;
  }

 private:
  static Both<const Clip*> clips_in(const Both<const RigFacts*>& facts, const ClipDifference& clip) {
    return {clip.old_index ? &facts[old_side]->rig().clips[*clip.old_index] : nullptr,
            clip.new_index ? &facts[new_side]->rig().clips[*clip.new_index] : nullptr};
  }

  /// A clip that only one version has keeps time with itself.
  static SharedClock clock_for(const Both<const RigFacts*>& facts, const ClipDifference& clip) {
    Both<const Clip*> clips = clips_in(facts, clip);
    for (const std::size_t side : both_sides) {
      if (clips[side] == nullptr) clips[side] = clips[other_side(side)];
    }
    return {clips, {clip.shared.old_start_s, clip.shared.new_start_s}, clip.shared.fps};
  }

  Outlines outlines(std::size_t side, double moment_s) {
    versions_[side]->seek(clock_.time_s(side, moment_s));
    return outlines_of(versions_[side]->snapshot, stages_[side], silhouette_);
  }

  Picture draw(std::size_t index) {
    const double moment_s = clock_.moments_s(index).front();
    Picture picture{index};
    if (versions_[new_side]) picture.played = outlines(new_side, moment_s);
    if (versions_[old_side]) picture.ghost = outlines(old_side, moment_s);
    for (const NodeId id : skeleton_.nodes) {
      picture.joints.push_back(
          stages_[newest_].point(versions_[newest_]->snapshot.pose().drawn(id).translation));
    }
    if (index < clip_.moves.size() && clip_.moves[index].share_of_height > tolerance_) {
      const Move& move = clip_.moves[index];
      const StageView& stage = stages_[old_side];
      picture.gaps.push_back(
          {"", stage.point(move.to), stage.point(move.from), move.share_of_height, tolerance_});
    }
    return picture;
  }

  const ClipDifference& clip_;
  double tolerance_;
  SharedClock clock_;
  Both<std::optional<PlayedVersion>> versions_;
  std::size_t newest_ = new_side;
  std::vector<StageView> stages_;
  DrawnSkeleton skeleton_;
  Silhouette silhouette_;
};

Plots displacement_plot(const ClipDifference& clip, const std::vector<Picture>& pictures) {
  Curves curves;
  std::vector<double>& shares = curves[std::string(displacement_curve)];
  for (const Move& move : clip.moves) shares.push_back(move.share_of_height);
  std::vector<std::size_t> drawn;
  drawn.reserve(pictures.size());
  for (const Picture& picture : pictures) drawn.push_back(picture.index);
  return thinned_plots(curves, shares.size(), drawn);
}

}  // namespace

DiffPlayback record_difference(const RigFacts* old_facts, const RigFacts* new_facts,
                               const RigDifference& difference, double tolerance, std::size_t budget,
                               ThreadPool& pool) {
  if (!difference.are_related) return {};
  const auto clip_at = [&](std::size_t place) -> const ClipDifference& {
    return place < difference.clips.size() ? difference.clips[place] : difference.rest_pose;
  };
  const auto is_drawn = [&](const ClipDifference& clip) {
    return clip.status == ClipStatus::changed || clip.status == ClipStatus::added ||
           clip.status == ClipStatus::removed ||
           (&clip == &difference.rest_pose && difference.mesh.changed());
  };
  const ClipDifference* largest = largest_change(difference);
  std::vector<std::size_t> places(difference.clips.size() + 1);
  std::iota(places.begin(), places.end(), 0);
  std::ranges::stable_sort(places, std::ranges::greater{}, [&](std::size_t place) {
    const ClipDifference& clip = clip_at(place);
    return std::tuple(&clip == largest, is_drawn(clip), clip.displacement);
  });

  DiffPlayback playback;
  std::size_t spent = 0;
  for (std::size_t first = 0; first < places.size() && spent < budget; first += onion_skins_at_once) {
    std::vector<Recording> recordings(std::min(onion_skins_at_once, places.size() - first));
    pool.for_each(recordings.size(), [&](std::size_t i) {
      const ClipDifference& clip = clip_at(places[first + i]);
      if (is_drawn(clip)) {
        recordings[i] = OnionSkin({old_facts, new_facts}, difference, clip, tolerance)
                            .record(std::min(heaviest_onion_skin, budget / onion_skins_at_once));
      }
      recordings[i].plots = displacement_plot(clip, recordings[i].pictures);
    });
    for (std::size_t i = 0; i < recordings.size(); ++i) {
      spent += weight_of(recordings[i]);
      playback.recordings[places[first + i]] = std::move(recordings[i]);
    }
  }
  return playback;
}

}  // namespace riglint
