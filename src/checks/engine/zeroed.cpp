#include "checks/engine/zeroed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <set>

#include "checks/describe.hpp"
#include "checks/engine/left_over.hpp"
#include "checks/mitigation.hpp"
#include "checks/remedy_words.hpp"
#include "measure/displacement.hpp"
#include "measure/excerpt.hpp"
#include "measure/frame.hpp"

namespace riglint {
namespace {

/// By node and property: a track of zeros, as wide as the first that keys it.
using ZeroTracks = std::map<std::pair<NodeId, Property>, Track>;

void add_keys_without_reset(const Rig& rig, const Clip& clip, ZeroTracks& zeros) {
  for (const Track& track : clip.tracks) {
    const bool is_scale = track.property == Property::scale;
    if (!is_scale && track.property != Property::translation) continue;
    const Node& node = rig.nodes[track.target];
    if (is_scale ? node.has_reset_scale : node.has_reset_position) continue;
    zeros.try_emplace({track.target, track.property},
                      Track{track.property, track.target, track.first_component,
                            constant_curve(std::vector<double>(track.curve.width))});
  }
}

std::vector<Track> not_keyed_in(const Clip& clip, ZeroTracks zeros) {
  for (const Track& track : clip.tracks) zeros.erase({track.target, track.property});
  std::vector<Track> tracks;
  tracks.reserve(zeros.size());
  for (auto& entry : zeros) tracks.push_back(std::move(entry.second));
  return tracks;
}

/// Plays a clip with more tracks.
class ZeroedClip {
 public:
  ZeroedClip(const ClipRun& run, std::span<const Track> zeros)
      : clip_(with(*run.clip, zeros)), player_(run.rig, &clip_) {}
  ZeroedClip(const ZeroedClip&) = delete;
  ZeroedClip& operator=(const ZeroedClip&) = delete;

  void take(double time_s, Snapshot& out) const { out.take(player_.pose(time_s)); }

 private:
  static Clip with(Clip clip, std::span<const Track> zeros) {
    clip.tracks.insert(clip.tracks.end(), zeros.begin(), zeros.end());
    return clip;
  }

  Clip clip_;
  Player player_;
};

void describe_zero(const ClipRun& run, const Track& zero, Finding& finding) {
  const bool is_scale = zero.property == Property::scale;
  finding.severity = Severity::warning;
  finding.unit = "share";
  finding.displacement = finding.value;
  finding.headline =
      fmt::format("Godot sets the {} of {} to zero", is_scale ? "scale" : "position", finding.cause);
  finding.add(Detail::Kind::reason, "another animation keys it, and neither this one nor RESET does");
  finding.add(Detail::Kind::consequence, is_scale ? "it vanishes" : "it jumps to its parent's origin");
  if (finding.value < least_plain_displacement) mitigate(finding, {Severity::note, "that is hard to see"});
  point_at(finding, run.clip->place);
  set_remedies(
      finding, run.rig,
      {{Remedy::Kind::key_reset, finding.cause, finding.affected}, {Remedy::Kind::waive, finding.cause}});
}

std::optional<Finding> zeroed_in(const RigRun& rig_run, std::size_t clip, std::vector<Track> zeros,
                                 double limit_share) {
  std::erase_if(zeros, [&](const Track& zero) {
    const Figure* figure = rig_run.facts.figures().of(zero.target);
    return figure == nullptr || figure->is_scenery || !rig_run.facts.moves_geometry(zero.target);
  });
  if (zeros.empty()) return std::nullopt;
  std::vector<NodeId> nodes(zeros.size());
  std::ranges::transform(zeros, nodes.begin(), &Track::target);
  Excerpt played(DividedClip(rig_run.islands, clip, rig_run.fps), islands_of(rig_run, nodes), rig_run.pool);
  for (Track& zero : zeros) zero.target = played.in_excerpt(zero.target);
  const ClipRun& run = played.run();
  Frame frame(run);
  Snapshot trial = run.snapshot();
  const auto gap_with = [&](const ZeroedClip& zeroed) {
    zeroed.take(frame.time_s(), trial);
    return displacement(frame.played(), trial).value_or(Displacement{});
  };

  const ZeroedClip all(run, zeros);
  Displacement most;
  std::size_t worst_index = 0;
  std::vector<FrameRange> frames;
  for (std::size_t index = 0; index < run.timeline.size(); ++index) {
    frame.seek(index);
    const Displacement gap = gap_with(all);
    if (gap.share_of_height > limit_share) add_frame(frames, frame.number());
    if (gap.share_of_height <= most.share_of_height) continue;
    most = gap;
    worst_index = index;
  }
  if (frames.empty()) return std::nullopt;

  frame.seek(worst_index);
  std::multimap<double, const Track*, std::greater<>> by_share;
  for (const Track& zero : zeros) {
    by_share.emplace(gap_with(ZeroedClip(run, {&zero, 1})).share_of_height, &zero);
  }
  const Track& cause = *by_share.begin()->second;
  Finding finding = new_finding(run, "left-over", {ScaleSource::Type::node, cause.target}, most.node);
  std::set<NodeId> named{cause.target};
  for (const auto& [share, zero] : by_share) {
    if (share > limit_share && named.insert(zero->target).second) {
      finding.affected.push_back(run.rig.nodes[zero->target].name);
    }
  }
  finding.other_clip_index = clip;
  finding.frames = std::move(frames);
  finding.worst_frame = frame.number();
  finding.value = most.share_of_height;
  finding.limit = limit_share;
  describe_zero(run, cause, finding);
  number_as_in_scene(finding, played);
  return finding;
}

}  // namespace

std::vector<Track> zeroed_tracks(const Rig& rig, const Clip& clip) {
  if (clip.unkeyed != Unkeyed::reset) return {};
  ZeroTracks zeros;
  for (const Clip& other : rig.clips) {
    if (other.owner == clip.owner) add_keys_without_reset(rig, other, zeros);
  }
  return not_keyed_in(clip, std::move(zeros));
}

std::vector<Finding> find_zeroed(const RigRun& run, double limit_share) {
  const Rig& rig = run.facts.rig();
  std::map<NodeId, ZeroTracks> by_owner;
  if (std::ranges::count(rig.clips, Unkeyed::reset, &Clip::unkeyed) == 0) return {};
  for (const Clip& clip : rig.clips) add_keys_without_reset(rig, clip, by_owner[clip.owner]);
  std::vector<std::optional<Finding>> found(run.clips.size());
  run.pool.for_each(found.size(), [&](std::size_t i) {
    const Clip& clip = rig.clips[run.clips[i]];
    if (clip.unkeyed != Unkeyed::reset) return;
    found[i] = zeroed_in(run, run.clips[i], not_keyed_in(clip, by_owner.at(clip.owner)), limit_share);
  });
  std::vector<Finding> findings;
  for (std::optional<Finding>& finding : found) {
    if (finding) findings.push_back(std::move(*finding));
  }
  return findings;
}

SecondPose pose_with_zeros(const ClipRun& run) {
  return {"In Godot", [zeroed = std::make_shared<const ZeroedClip>(run, zeroed_tracks(run.rig, *run.clip))](
                          double time_s, Snapshot& out) { zeroed->take(time_s, out); }};
}

}  // namespace riglint
