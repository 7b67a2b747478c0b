#include "playback/record_difference.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>

#include "compare/shared_frames.hpp"
#include "measure/snapshot.hpp"
#include "playback/drawing.hpp"
#include "playback/marker.hpp"

namespace riglint {
namespace {

/// One clip's pictures weigh no more than this, however much room there is.
constexpr std::size_t heaviest_onion_skin = 400'000;
/// Clips recorded between two looks at the budget. It is fixed, so that threads do not change the report.
constexpr std::size_t onion_skins_at_once = 2;

/// One version, playing one clip.
struct PlayedVersion {
  PlayedVersion(const RigFacts& facts, const Clip* clip, Cast shown, bool is_old)
      : player(facts.rig(), clip),
        snapshot(facts, player),
        cast(std::move(shown)),
        sprites(facts, cast, is_old) {}

  void seek(double time_s) {
    snapshot.take(time_s,
                  player.clip() == nullptr ? snapshot.facts().rest_pose_held() : FrozenScales::nothing());
  }

  Player player;
  Snapshot snapshot;
  Cast cast;
  SpritePlacer sprites;
  std::optional<PartOutliner> named_part;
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
      versions_[side].emplace(
          *facts[side], clips[side],
          Cast(*facts[side], clips[side], keyed_in_other(side, clips[other_side(side)], difference)),
          side == old_side);
      versions_[side]->seek(clock_.time_s(side, 0));
    }
    newest_ = versions_[new_side] ? new_side : old_side;
    const Mat3 old_from_newest = newest_ == new_side ? difference.old_from_new : Mat3{1.0};
    const PlayedVersion& newest = *versions_[newest_];
    const Vec3 near = old_from_newest * place_of(newest.cast, newest.snapshot.pose());
    const RigFacts& oldest = *facts[facts[old_side] != nullptr ? old_side : new_side];
    const StageView stage =
        stage_for(oldest, (versions_[old_side] ? *versions_[old_side] : newest).cast, near);
    stages_ = {stage, stage.for_other_world(difference.old_from_new)};
    find_named_part(difference);
  }

  Recording record(std::size_t budget) {
    const Cast& cast = versions_[newest_]->cast;
    const Rig& rig = versions_[newest_]->snapshot.facts().rig();
    Recording recording{.area_views = stages_[old_side].area_views(),
                        .joint_parents = cast.joint_parents,
                        .floor = floor_on_stage(rig, cast.lead, stages_[newest_]),
                        .is_scene = rig.is_engine_scene()};
    if (has_named_part_) recording.marked.push_back({.fingerprint = "change", .floor = recording.floor});
    const std::size_t count = clock_.frames().count;
    const auto worst = static_cast<std::size_t>(std::max(0, telling_frame(clip_) - clip_.shared.first));
    std::vector<IndexRange> differing;
    for (const FrameRange& range : clip_.frames) {
      differing.emplace_back(range.first - clip_.shared.first, range.last - clip_.shared.first);
    }
    const std::set<std::size_t> frames =
        frames_to_draw(count, {worst}, std::move(differing), budget / weight_of(draw(worst, recording)));
    for (const std::size_t index : frames) recording.pictures.push_back(draw(index, recording));
    return recording;
  }

 private:
  static Both<const Clip*> clips_in(const Both<const RigFacts*>& facts, const ClipDifference& clip) {
    return {clip.old_index ? &facts[old_side]->rig().clips[*clip.old_index] : nullptr,
            clip.new_index ? &facts[new_side]->rig().clips[*clip.new_index] : nullptr};
  }

  /// The part that the change's words name, unless it is all of a figure, or its name is not its alone.
  void find_named_part(const RigDifference& difference) {
    auto& [before, after] = versions_;
    if (!clip_.has_moved || !before || !after) return;
    const std::vector<Node>& nodes = after->snapshot.facts().rig().nodes;
    if (std::ranges::count(nodes, clip_.node, &Node::name) != 1) return;
    const auto node = static_cast<NodeId>(std::ranges::find(nodes, clip_.node, &Node::name) - nodes.begin());
    const auto old_node = std::ranges::find(difference.new_node_of, node);
    PartOutliner part(after->snapshot.facts(), node);
    if (part.is_whole_figure() || old_node == difference.new_node_of.end()) return;
    after->named_part = std::move(part);
    before->named_part.emplace(before->snapshot.facts(),
                               static_cast<NodeId>(old_node - difference.new_node_of.begin()));
    has_named_part_ = true;
  }

  /// So that a figure is drawn in both versions where only one of them keys it.
  static std::vector<NodeId> keyed_in_other(std::size_t side, const Clip* other,
                                            const RigDifference& difference) {
    std::set<NodeId> keyed;
    for (const Track& track : other != nullptr ? std::span(other->tracks) : std::span<const Track>()) {
      if (track.property != Property::parameter) keyed.insert(track.target);
    }
    std::vector<NodeId> nodes;
    for (NodeId before = 0; before < difference.new_node_of.size(); ++before) {
      const Both<NodeId> pair{before, difference.new_node_of[before]};
      if (pair[new_side] != no_id && keyed.contains(pair[other_side(side)])) nodes.push_back(pair[side]);
    }
    return nodes;
  }

  /// A clip that only one version has keeps time with itself.
  static SharedClock clock_for(const Both<const RigFacts*>& facts, const ClipDifference& clip) {
    Both<const Clip*> clips = clips_in(facts, clip);
    for (const std::size_t side : both_sides) {
      if (clips[side] == nullptr) clips[side] = clips[other_side(side)];
    }
    return {clips, {clip.shared.old_start_s, clip.shared.new_start_s}, clip.shared.fps};
  }

  Picture draw(std::size_t index, Recording& recording) {
    const double moment_s = clock_.moments_s(index).front();
    Picture picture{index};
    picture.marks.resize(has_named_part_ ? 1 : 0);
    for (const std::size_t side : both_sides) {
      if (!versions_[side]) continue;
      PlayedVersion& version = *versions_[side];
      const StageView& stage = stages_[side];
      version.seek(clock_.time_s(side, moment_s));
      (side == new_side ? picture.played : picture.ghost.emplace()) =
          outlines_of(version.snapshot.mesh(version.cast.parts), stage, silhouette_);
      (side == new_side ? picture.sprites : picture.ghost_sprites) =
          version.sprites.place(version.snapshot, stage, recording);
      if (version.named_part) {
        (side == new_side ? picture.marks[0].part : picture.marks[0].second_part) =
            version.named_part->outlines(version.snapshot.mesh(version.cast.parts), stage);
      }
      if (side != newest_) continue;
      const Pose& pose = version.snapshot.pose();
      for (const NodeId id : version.cast.joints) {
        picture.joints.push_back(stage.point(pose.drawn(id).translation));
      }
      picture.colliders = collider_outlines(version.snapshot.facts().rig(), version.cast, pose, stage);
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
  bool has_named_part_ = false;
  std::vector<StageView> stages_;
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

void illustrate(DiffPlayback& playback, const Files* old_files, const Files* new_files, Album& album) {
  std::vector<Recording*> recordings;
  recordings.reserve(playback.recordings.size());
  for (auto& entry : playback.recordings) recordings.push_back(&entry.second);
  album.illustrate(recordings, new_files, old_files);
}

}  // namespace riglint
