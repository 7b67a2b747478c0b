#include "measure/scaled_figures.hpp"

#include <algorithm>
#include <map>

#include "measure/scale_sources.hpp"

namespace riglint {

std::vector<ScaledFigure> find_scaled_figures(const RigFacts& facts, std::span<const ScaleSource> sources) {
  if (sources.empty() || !facts.has_geometry()) return {};
  const Rig& rig = facts.rig();
  std::multimap<NodeId, ScaleSource> by_node;
  for (const ScaleSource source : sources) by_node.emplace(scaled_node(facts, source), source);

  // Each node's nearest source node, itself included, so that a walk upwards skips all the others.
  std::vector<NodeId> nearest(rig.nodes.size());
  const auto nearest_above = [&](NodeId node) {
    return rig.nodes[node].parent == no_id ? no_id : nearest[rig.nodes[node].parent];
  };
  for (NodeId id = 0; id < rig.nodes.size(); ++id) {
    nearest[id] = by_node.contains(id) ? id : nearest_above(id);
  }
  std::vector<bool> is_constrained(rig.nodes.size());
  for (const Constraint& constraint : rig.constraints) {
    for (const NodeId node : constraint.nodes) is_constrained[node] = true;
  }
  mark_descendants(rig, is_constrained);

  std::vector<ScaledFigure> found;
  std::vector<const Figure*> last_visitor(rig.nodes.size());
  for (const Figure& figure : facts.figures().all) {
    ScaledFigure scaled{&figure};
    const auto add_sources_at = [&](NodeId node) {
      for (auto [at, end] = by_node.equal_range(node); at != end; ++at) scaled.sources.push_back(at->second);
    };
    add_sources_at(no_id);
    for (const NodeId start : figure.nodes) {
      for (NodeId node = nearest[start]; node != no_id && last_visitor[node] != &figure;
           node = nearest_above(node)) {
        last_visitor[node] = &figure;
        add_sources_at(node);
      }
    }
    // A constraint may carry any scale over from its target.
    if (std::ranges::any_of(figure.nodes, [&](NodeId node) -> bool { return is_constrained[node]; })) {
      scaled.sources.assign(sources.begin(), sources.end());
    }
    if (scaled.sources.empty()) continue;
    std::ranges::sort(scaled.sources);
    std::ranges::copy_if(figure.parts, std::back_inserter(scaled.scaled_parts), [&](std::uint32_t index) {
      const Part& part = rig.parts[index];
      return !part.joints.empty() || nearest[part.node] != no_id || is_constrained[part.node];
    });
    if (by_node.contains(no_id) || scaled.scaled_parts.size() == figure.parts.size()) {
      scaled.scaled_parts.clear();
    }
    found.push_back(std::move(scaled));
  }
  return found;
}

}  // namespace riglint
