#include "checks/engine/root_scale.hpp"

#include <fmt/format.h>

#include <cmath>

#include "checks/describe.hpp"
#include "checks/remedy_words.hpp"
#include "measure/frame.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

double mean_rest_scale(const Rig& rig, NodeId id) {
  const Vec3 scale = glm::abs(rig.nodes[id].rest_scale());
  return rig.dimensions == 3 ? std::cbrt(scale.x * scale.y * scale.z) : std::sqrt(scale.x * scale.y);
}

/// The importer folds the nodes above a root into it.
double root_scale_of(const Rig& rig, NodeId root) {
  double scale = 1;
  for (NodeId id = root; id != no_id; id = rig.nodes[id].parent) scale *= mean_rest_scale(rig, id);
  return scale;
}

/// The marked nodes that have no marked one above them.
std::vector<NodeId> topmost_of(const Rig& rig, const std::vector<bool>& marked) {
  std::vector<bool> within = marked;
  mark_descendants(rig, within);
  std::vector<NodeId> tops;
  for (NodeId id = 0; id < marked.size(); ++id) {
    const NodeId parent = rig.nodes[id].parent;
    if (marked[id] && (parent == no_id || !within[parent])) tops.push_back(id);
  }
  return tops;
}

/// Outside any skin, a bone is a node that clips turn, and that has meshes under it but is none itself.
std::vector<NodeId> skeleton_roots(const RigFacts& facts) {
  const Rig& rig = facts.rig();
  std::vector<bool> in_skin = skin_joints(rig);
  std::vector<NodeId> roots = topmost_of(rig, in_skin);
  mark_descendants(rig, in_skin);
  std::vector<bool> rigid_bones(rig.nodes.size());
  for (NodeId id = 0; id < rigid_bones.size(); ++id) {
    rigid_bones[id] =
        !in_skin[id] && facts.is_turned(id) && facts.moves_geometry(id) && !facts.holds_rigidly(id);
  }
  for (const NodeId id : topmost_of(rig, rigid_bones)) roots.push_back(id);
  return roots;
}

}  // namespace

std::optional<Finding> find_root_scale(const ClipRun& run, double limit) {
  constexpr double rounding = 1e-5;          // a file holds 0.1 as a float
  constexpr double least_unit_scale = 1e-5;  // a smaller one switches the skeleton off
  const Rig& rig = run.rig;
  const auto off_one = [](double scale) { return magnitude("ratio", scale); };
  NodeId root = no_id;
  double scale = 1;
  for (const NodeId id : skeleton_roots(run.facts)) {
    const double its_scale = root_scale_of(rig, id);
    if (its_scale < least_unit_scale || !std::isfinite(its_scale) || off_one(its_scale) <= off_one(scale)) {
      continue;
    }
    root = id;
    scale = its_scale;
  }
  if (root == no_id || off_one(scale) + rounding < std::log(limit)) return std::nullopt;
  NodeId cause = root;
  for (NodeId id = root; id != no_id; id = rig.nodes[id].parent) {
    if (off_one(mean_rest_scale(rig, id) / scale) < off_one(mean_rest_scale(rig, cause) / scale)) cause = id;
  }
  Finding finding = new_finding(run, "root-scale", {ScaleSource::Type::node, cause}, root);
  finding.severity = Severity::warning;
  finding.value = scale;
  finding.limit = scale > 1 ? limit : 1 / limit;
  finding.unit = "ratio";
  finding.headline =
      fmt::format("{} puts the skeleton's root at {} times its size", cause_text(finding), rounded(scale));
  finding.add(Detail::Kind::consequence, "root motion and physics bodies go wrong in Unreal");
  set_remedies(finding, rig, {{Remedy::Kind::apply_scale, finding.cause}});
  return finding;
}

Gauge root_scale_gauge(const ClipRun& run, const Limits& /*limits*/, const Finding& finding) {
  return {fmt::format("Rest scale of the root, {}", finding.node),
          [scale = root_scale_of(run.rig, finding.node_id)](Frame& /*frame*/) { return scale; }};
}

}  // namespace riglint
