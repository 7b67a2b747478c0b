#include "compare/compare_rigs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <set>

#include "compare/compare_clips.hpp"
#include "lint/selection.hpp"
#include "lint/workload.hpp"
#include "support/normal_form.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// The nearest two units of length, inches and centimetres, are a little further apart than this.
constexpr double unit_slip_factor = 2.5;

using ChosenClips = Both<std::set<std::size_t>>;

/// Exporters wrap a rig in nodes of their own, and compressors merge the nodes that only hold meshes. Such
/// packaging is listed apart, so that a re-export of the same art has no node that came or went.
class NodeLister {
 public:
  NodeLister(const Versions& versions, const NodeMatch& match, const VertexMatch& vertices)
      : versions_(versions), match_(match) {
    for (const std::size_t side : both_sides) find_packaging(side, vertices.moves_unmatched[side]);
  }

  [[nodiscard]] NodeDifferences list() const {
    NodeDifferences out;
    for (const std::size_t side : both_sides) {
      for (NodeId id = 0; id < is_packaging_[side].size(); ++id) {
        if (match_.partner[side][id] != no_id) continue;
        (is_packaging_[side][id] ? out.packaging
         : side == old_side      ? out.removed
                                 : out.added)
            .push_back(name(side, id));
      }
    }
    for (NodeId id = 0; id < is_packaging_[new_side].size(); ++id) {
      const NodeId before = match_.partner[new_side][id];
      if (before == no_id) continue;
      if (is_renamed(before, id)) out.renamed.push_back({name(old_side, before), name(new_side, id)});
      if (is_reparented(before, id)) {
        out.reparented.push_back({name(new_side, id), name(old_side, parent_[old_side][before]),
                                  name(new_side, parent_[new_side][id])});
      }
    }
    return out;
  }

 private:
  [[nodiscard]] std::string name(std::size_t side, NodeId node) const {
    return node == no_id ? "" : versions_.rig(side).nodes[node].name;
  }

  void find_packaging(std::size_t side, const std::vector<bool>& moves_unmatched) {
    const RigFacts& facts = versions_.facts(side);
    const std::vector<Node>& nodes = facts.rig().nodes;
    const auto is_inert = [&](NodeId id) {
      return !facts.is_animated(id) && !facts.skins(id) && !facts.is_socket(id);
    };
    // A node that does nothing but hold meshes, all of which the other rig draws too.
    std::vector<bool> is_holder(nodes.size());
    for (const Part& part : facts.rig().parts) is_holder[part.node] = true;
    for (auto id = static_cast<NodeId>(nodes.size()); id-- > 0;) {
      const std::vector<NodeId>& children = facts.children(id);
      is_holder[id] = (is_holder[id] || !children.empty()) && is_inert(id) && !moves_unmatched[id] &&
                      std::ranges::all_of(children, [&](NodeId child) -> bool { return is_holder[child]; });
    }
    std::vector<bool> is_wrapper(nodes.size());  // above all that moves
    is_packaging_[side].resize(nodes.size());
    parent_[side].resize(nodes.size());
    for (NodeId id = 0; id < nodes.size(); ++id) {
      const NodeId parent = nodes[id].parent;
      is_wrapper[id] = is_inert(id) && !facts.children(id).empty() && !facts.holds_geometry(id) &&
                       (parent == no_id || is_wrapper[parent]);
      const bool is_formats_own = is_bone_tip(facts, id) || (is_wrapper[id] && !versions_.share_format());
      is_packaging_[side][id] = is_holder[id] || is_formats_own ||
                                (is_unnamed(nodes[id].name) && is_inert(id) && !moves_unmatched[id]);
      const bool skips_parent =
          parent != no_id && is_packaging_[side][parent] && match_.partner[side][parent] == no_id;
      parent_[side][id] = skips_parent ? parent_[side][parent] : parent;
    }
  }

  [[nodiscard]] bool is_renamed(NodeId before, NodeId after) const {
    const int unnamed =
        (is_unnamed(name(old_side, before)) ? 1 : 0) + (is_unnamed(name(new_side, after)) ? 1 : 0);
    if (same_name(name(old_side, before), name(new_side, after)) || unnamed == 2) return false;
    const bool is_packaging = is_packaging_[old_side][before] || is_packaging_[new_side][after];
    // Formats differ in the punctuation that a name may have.
    return versions_.share_format() ? !(is_packaging && unnamed == 1)
                                    : !(is_packaging || match_.is_by_name[before]);
  }

  [[nodiscard]] bool is_reparented(NodeId before, NodeId after) const {
    const NodeId old_parent = parent_[old_side][before];
    const NodeId new_parent = parent_[new_side][after];
    if (old_parent == no_id ? new_parent == no_id
                            : new_parent != no_id && match_.partner[old_side][old_parent] == new_parent) {
      return false;
    }
    // A skinned mesh follows its bones, wherever its own node hangs.
    return !is_packaging_[new_side][after] || versions_.facts(new_side).moves_geometry(after);
  }

  const Versions& versions_;
  const NodeMatch& match_;
  Both<std::vector<bool>> is_packaging_;
  Both<std::vector<NodeId>> parent_;  // past any packaging that the other rig lacks
};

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

/// With no clip, the rest pose is all that a file draws, so it counts even if nobody chose it.
void compare_rest(const ClipComparer& comparer, bool is_authored, RigDifference& out) {
  const Versions& versions = comparer.versions;
  const bool has_clips = !versions.rig(old_side).clips.empty() || !versions.rig(new_side).clips.empty();
  out.rest_pose_counts = !has_clips || (versions.share_format() && is_authored);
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
  const VertexMatch vertices = match_vertices(versions, nodes, all_poses, options.tolerance);
  const std::vector<JointProbe> joints = joint_probes(versions, nodes, vertices, poses);
  const ClipComparer comparer{versions, nodes, vertices, joints, options.tolerance, options.fps};
  if (!have_something_in_common(comparer)) {
    return {.are_related = false,
            .rest_pose = {.status = ClipStatus::not_compared, .reason = "the rigs have nothing in common"},
            .rest_pose_counts = false};
  }

  RigDifference out{.mesh = vertices.difference,
                    .nodes = NodeLister(versions, nodes, vertices).list(),
                    .clips = clip_differences(clips, comparer, chosen, pool),
                    .notices = notices_on(versions),
                    .old_from_new = versions.to_old(new_side),
                    .new_node_of = nodes.partner[old_side]};
  compare_rest(comparer, options.rest_pose_is_authored, out);
  return out;
}

RigDifference rig_added(const Rig& rig, const CompareOptions& options) {
  return lone_rig(rig, new_side, options);
}

RigDifference rig_removed(const Rig& rig, const CompareOptions& options) {
  return lone_rig(rig, old_side, options);
}

}  // namespace riglint
