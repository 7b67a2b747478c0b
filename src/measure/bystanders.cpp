#include "measure/bystanders.hpp"

#include <algorithm>

#include "measure/find_cause.hpp"

namespace riglint {
namespace {

void mark_ancestors(const Rig& rig, std::vector<bool>& marked) {
  for (auto id = static_cast<NodeId>(rig.nodes.size()); id-- > 0;) {
    if (rig.nodes[id].parent != no_id && marked[id]) marked[rig.nodes[id].parent] = true;
  }
}

}  // namespace

Bystanders find_bystanders(const Rig& rig, std::span<const ScaleSource> sources) {
  if (sources.empty()) return {};
  std::vector<bool> is_reached(rig.nodes.size());
  for (const ScaleSource source : sources) {
    const NodeId node = scaled_node(rig, source);
    if (node == no_id) return {};
    is_reached[node] = true;
  }
  // A constraint may carry a scale over from its target.
  for (const Constraint& constraint : rig.constraints) {
    for (const NodeId node : constraint.nodes) is_reached[node] = true;
  }
  std::vector<bool> is_in_scaled_object = is_reached;
  mark_descendants(rig, is_reached);
  mark_ancestors(rig, is_in_scaled_object);
  mark_descendants(rig, is_in_scaled_object);

  Bystanders found;
  for (const Part& part : rig.parts) {
    const auto belongs = [&](const Joint& joint) -> bool { return is_in_scaled_object[joint.node]; };
    const bool is_apart = !is_in_scaled_object[part.node] && std::ranges::none_of(part.joints, belongs);
    found.apart.push_back(is_apart);
    found.unreached.push_back(is_apart || (part.joints.empty() && !is_reached[part.node]));
  }
  const auto apart_count = static_cast<std::size_t>(std::count(found.apart.begin(), found.apart.end(), true));
  // Scale on a light or an empty moves no geometry, and leaves no object to single out.
  if (apart_count == rig.parts.size()) return {};
  if (found.unreached == found.apart) found.unreached.clear();
  if (apart_count == 0) found.apart.clear();
  return found;
}

}  // namespace riglint
