#include "checks/area/ignored_scale.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "checks/describe.hpp"
#include "checks/mitigation.hpp"
#include "checks/remedy_words.hpp"
#include "measure/displacement.hpp"
#include "simulate/hierarchy.hpp"

namespace riglint {
namespace {

/// Sizes within this share of each other are the same: nobody resizes a rig by less.
constexpr double same_size_share = 0.02;

bool is_same_size(const Vec3& a, const Vec3& b, int dimensions) {
  return largest_size(share_of_rest(a, b) - 1.0, dimensions) <= same_size_share;
}

Finding ignored_finding(const ClipRun& run, NodeId cause, NodeId node, std::string_view how,
                        std::string why) {
  const Vec3& scale = run.rig.nodes[cause].rest_scale();
  const double most = largest_size(scale, run.rig.dimensions);
  const double least = smallest_size(scale, run.rig.dimensions);
  Finding finding = new_finding(run, "ignored-scale", {ScaleSource::Type::node, cause}, node);
  finding.severity = Severity::note;
  finding.frames = {{0, 0}};
  finding.value = most * least >= 1 ? most : least;
  finding.limit = finding.value > 1 ? 1 + same_size_share : 1 - same_size_share;
  finding.unit = "ratio";
  finding.headline = fmt::format("{} {}", cause_text(finding), how);
  finding.add(Detail::Kind::scale, vector_text(run.rig, scale));
  finding.add(Detail::Kind::reason, std::move(why));
  return finding;
}

/// Where the joints' bind matrices have the scale in them, the mesh has the size that its node says, and all
/// is well. It is ignored where the mesh has the size that the node's parent gives.
std::optional<Finding> on_skinned_node(const ClipRun& run, Snapshot& rest, std::uint32_t part_index,
                                       NodeId scaled) {
  const Rig& rig = run.rig;
  const Part& part = rig.parts[part_index];
  const NodePose& placed = rest.pose().nodes[scaled];
  const Joint& joint = part.joints.front();
  if (!is_same_size(column_lengths(rest.pose().drawn(joint.node).linear * joint.node_from_mesh.linear),
                    column_lengths(placed.unscaled * part.node_from_mesh.linear), rig.dimensions) ||
      std::ranges::any_of(part.joints,
                          [&](const Joint& each) { return is_within(rig, each.node, scaled); })) {
    return std::nullopt;
  }
  Finding finding =
      ignored_finding(run, scaled, part.node, "does nothing", "a skinned mesh follows only its joints");
  const Figure& figure = run.facts.figures().all[run.facts.figures().by_part[part_index]];
  const Affine applied =
      about(placed.world.translation,
            scale_columns(placed.turn, glm::abs(placed.total_scale)) * glm::transpose(placed.turn));
  const PosedMesh& posed = rest.mesh(figure.parts);
  double farthest = 0;
  for (const PosedMesh::Piece& piece : posed.pieces()) {
    for (std::size_t v = 0; piece.part == &part && v < piece.mesh->vertex_count; ++v) {
      farthest = std::max(farthest, glm::distance(applied * posed.point(piece, v), posed.point(piece, v)));
    }
  }
  finding.displacement = farthest / figure.height;
  set_remedies(finding, rig, {{Remedy::Kind::scale_the_skeleton, finding.cause}});
  return finding;
}

/// The nodes that inherit nothing from a resized top-level node, and have not been given its scale by hand.
std::map<NodeId, std::vector<NodeId>> missed_by_roots(const RigFacts& facts, const Pose& rest) {
  const Rig& rig = facts.rig();
  std::map<NodeId, std::vector<NodeId>> missed;
  std::vector<NodeId> root(rig.nodes.size());
  for (NodeId id = 0; id < rig.nodes.size(); ++id) {
    const NodeId parent = rig.nodes[id].parent;
    root[id] = parent == no_id ? id : root[parent];
    const Vec3& scale = rig.nodes[root[id]].rest_scale();
    if (parent != no_id && rest.nodes[id].scale_parent == no_id &&
        !compensates_scale(rig.nodes[id].rest.inherit) && facts.moves_geometry(id) &&
        !facts.moves_only_scenery(id) && !facts.is_hidden_by(root[id], scale) &&
        !is_same_size(scale, Vec3{1.0}, rig.dimensions) &&
        is_same_size(scale, Vec3{scale.x}, rig.dimensions) &&
        is_same_size(rig.nodes[id].rest_scale(), Vec3{1.0}, rig.dimensions)) {
      missed[root[id]].push_back(id);
    }
  }
  return missed;
}

Finding on_missed_nodes(const ClipRun& run, Snapshot& rest, NodeId root, std::span<const NodeId> missed) {
  const Rig& rig = run.rig;
  Finding finding =
      ignored_finding(run, root, missed.front(), "does not reach " + rig.nodes[missed.front()].name,
                      rig.nodes[missed.front()].name + " inherits no scale");
  Pose pose = rest.pose();
  for (const NodeId node : missed) {
    pose.values.nodes[node].scale *= glm::abs(rig.nodes[root].rest_scale());
    if (node != missed.front()) finding.affected.push_back(rig.nodes[node].name);
  }
  place_all_nodes(rig, pose);
  Snapshot resized = run.snapshot();
  resized.take(pose);
  if (const auto moved = displacement(rest, resized)) finding.displacement = moved->share_of_height;
  set_remedies(finding, rig,
               {{.kind = Remedy::Kind::match_scale,
                 .node = finding.node,
                 .others = finding.affected,
                 .keeps = finding.cause},
                {Remedy::Kind::waive, finding.cause}});
  return finding;
}

}  // namespace

std::vector<Finding> find_ignored_scales(const ClipRun& run) {
  const Rig& rig = run.rig;
  Snapshot rest = run.snapshot();
  rest.take(0, run.as_played());
  std::vector<Finding> found;
  for (const std::uint32_t index : run.facts.drawn_parts()) {
    const Part& part = rig.parts[index];
    if (part.joints.empty() || rig.meshes[part.mesh].position_per_influence) continue;
    NodeId scaled = part.node;
    while (scaled != no_id && is_same_size(rig.nodes[scaled].rest_scale(), Vec3{1.0}, rig.dimensions)) {
      scaled = rig.nodes[scaled].parent;
    }
    if (scaled == no_id) continue;
    if (auto finding = on_skinned_node(run, rest, index, scaled)) found.push_back(std::move(*finding));
  }
  for (const auto& [root, missed] : missed_by_roots(run.facts, rest.pose())) {
    found.push_back(on_missed_nodes(run, rest, root, missed));
  }
  for (Finding& finding : found) {
    if (by_sight(finding.displacement).at_most == Severity::note) mitigate(finding, no_fault);
  }
  return found;
}

}  // namespace riglint
