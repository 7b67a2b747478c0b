#include "compare/compare_rigs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <set>

#include "compare/compare_clips.hpp"
#include "compare/node_differences.hpp"
#include "lint/selection.hpp"
#include "lint/workload.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// The nearest two units of length, inches and centimetres, are a little further apart than this.
constexpr double unit_slip_factor = 2.5;

using ChosenClips = Both<std::set<std::size_t>>;

std::set<std::size_t> choose_clips(const Rig& rig, const CompareOptions& options) {
  const std::vector<std::size_t> chosen = chosen_clips(rig, options.clips);
  require_bearable_work(rig, chosen, options.fps);
  return {chosen.begin(), chosen.end()};
}

/// With no vertex in common, most of the smaller skeleton must be: many rigs have a "root" and a "head".
bool have_something_in_common(const ClipComparer& comparer) {
  if (comparer.vertices.difference.common > 0) return true;
  const std::size_t fewest =
      std::min(comparer.versions.rig(old_side).nodes.size(), comparer.versions.rig(new_side).nodes.size());
  return !comparer.joints.empty() && 2 * comparer.nodes.telling_count > fewest;
}

void match_by_content(ClipMatcher& matcher, const ClipComparer& comparer, const ChosenClips& chosen) {
  Both<std::map<std::size_t, ClipComparer::Summary>> summaries;
  const auto summary = [&](std::size_t side, const ClipPair& pair) -> const ClipComparer::Summary& {
    if (!summaries[side].contains(pair[side])) {
      summaries[side][pair[side]] = comparer.summarise(side, pair[side]);
    }
    return summaries[side].at(pair[side]);
  };
  matcher.match_the_rest(
      [&](const ClipPair& pair) {
        const bool is_chosen =
            chosen[old_side].contains(pair[old_side]) || chosen[new_side].contains(pair[new_side]);
        return is_chosen ? ClipComparer::rough_gap(summary(old_side, pair), summary(new_side, pair))
                         : HUGE_VAL;
      },
      [&](const ClipPair& pair) { return comparer.draw_the_same(pair); });
}

ClipDifference lone_clip(const Rig& rig, std::size_t side, std::size_t index, std::optional<double> fps) {
  const Clip& clip = rig.clips[index];
  const SharedClock clock({&clip, &clip}, {clip.start_s, clip.start_s}, fps);
  const bool is_added = side == new_side;
  ClipDifference out{.name = clip.name,
                     .old_name = is_added ? "" : clip.name,
                     .status = is_added ? ClipStatus::added : ClipStatus::removed,
                     .worst_frame = clock.frames().first,
                     .shared = clock.frames()};
  (is_added ? out.new_index : out.old_index) = index;
  (is_added ? out.new_length_s : out.old_length_s) = clock.length_s(side);
  return out;
}

std::vector<ClipDifference> clip_differences(ClipMatcher& matcher, const ClipComparer& comparer,
                                             const ChosenClips& chosen, ThreadPool& pool) {
  match_by_content(matcher, comparer, chosen);
  std::vector<ClipPair> pairs = matcher.pairs();
  std::erase_if(pairs, [&](const ClipPair& pair) {
    return !chosen[old_side].contains(pair[old_side]) && !chosen[new_side].contains(pair[new_side]);
  });
  std::vector<ClipDifference> clips(pairs.size());
  pool.for_each(pairs.size(), [&](std::size_t i) {
    clips[i] = comparer.compare(pairs[i]);
    if (clips[i].status == ClipStatus::same && matcher.is_renamed(pairs[i])) {
      clips[i].status = ClipStatus::renamed;
    }
  });
  for (const std::size_t side : both_sides) {
    for (const std::size_t index : matcher.unmatched(side)) {
      if (chosen[side].contains(index)) {
        clips.push_back(lone_clip(comparer.versions.rig(side), side, index, comparer.fps));
      }
    }
  }
  std::ranges::stable_sort(
      clips, {}, [](const ClipDifference& clip) { return std::pair(!clip.new_index, clip.new_index); });
  return clips;
}

/// An FBX file's rest pose is the frame that was on screen. With no clip, though, it is all that a file
/// draws.
void compare_rest(const ClipComparer& comparer, RigDifference& out) {
  const Versions& versions = comparer.versions;
  const bool has_clips = !versions.rig(old_side).clips.empty() || !versions.rig(new_side).clips.empty();
  out.rest_pose_counts =
      !has_clips || (versions.share_format() && versions.rig(old_side).origin.format != FileFormat::fbx);
  if (versions.share_format() || !has_clips) {
    out.rest_pose = comparer.compare_rest_poses();
  } else {
    out.rest_pose = {.status = ClipStatus::not_compared, .reason = "the files are of two formats"};
  }
}

std::vector<std::string> notices_on(const Versions& versions) {
  std::vector<std::string> notices;
  const double growth =
      versions.facts(new_side).height() * glm::length(versions.to_old(new_side)[0]) / versions.height();
  if (std::max(growth, 1 / growth) > unit_slip_factor) {
    notices.push_back(fmt::format(
        "the new rig is {} times as tall as the old; check the unit scale of the export", rounded(growth)));
  }
  std::set<std::string> features;
  for (const std::size_t side : both_sides) {
    features.insert(versions.rig(side).unsimulated.begin(), versions.rig(side).unsimulated.end());
  }
  if (!features.empty()) {
    notices.push_back("not simulated, and so not compared: " +
                      join(std::vector(features.begin(), features.end()), "; "));
  }
  return notices;
}

RigDifference lone_rig(const Rig& rig, std::size_t side, const CompareOptions& options) {
  RigDifference out{.rest_pose = {.status = side == new_side ? ClipStatus::added : ClipStatus::removed}};
  for (const Node& node : rig.nodes) {
    (side == new_side ? out.nodes.added : out.nodes.removed).push_back(node.name);
  }
  for (const std::size_t clip : choose_clips(rig, options)) {
    out.clips.push_back(lone_clip(rig, side, clip, options.fps));
  }
  return out;
}

}  // namespace

RigDifference compare_rigs(const RigFacts& old_facts, const RigFacts& new_facts,
                           const CompareOptions& options, ThreadPool& pool) {
  const Versions versions(old_facts, new_facts);
  const ChosenClips chosen{choose_clips(old_facts.rig(), options), choose_clips(new_facts.rig(), options)};
  ClipMatcher clips(versions);
  std::vector<MeetingPose> poses = meeting_poses(versions, clips.pairs());
  const NodeMatch nodes = match_nodes(versions, poses);
  std::vector<MeetingPose> all_poses = poses;
  std::ranges::move(on_old_skeleton(versions, poses.front(), nodes.partner[new_side]),
                    std::inserter(all_poses, all_poses.begin() + 1));
  const VertexMatch vertices = match_vertices(versions, nodes, all_poses);
  const std::vector<JointProbe> joints = joint_probes(versions, nodes, vertices, poses);
  const ClipComparer comparer{versions, nodes, vertices, joints, options.tolerance, options.fps};
  if (!have_something_in_common(comparer)) {
    return {.are_related = false,
            .rest_pose = {.status = ClipStatus::not_compared, .reason = "the rigs have nothing in common"},
            .rest_pose_counts = false};
  }

  RigDifference out{.mesh = vertices.difference,
                    .nodes = node_differences(versions, nodes, vertices),
                    .clips = clip_differences(clips, comparer, chosen, pool),
                    .notices = notices_on(versions),
                    .old_from_new = versions.to_old(new_side),
                    .new_node_of = nodes.partner[old_side]};
  compare_rest(comparer, out);
  return out;
}

RigDifference rig_added(const Rig& rig, const CompareOptions& options) {
  return lone_rig(rig, new_side, options);
}

RigDifference rig_removed(const Rig& rig, const CompareOptions& options) {
  return lone_rig(rig, old_side, options);
}

}  // namespace riglint
