#include "rig/subset.hpp"

namespace riglint {
namespace {

Part cut_part(Part part, const RigSubset& kept) {
  part.mesh = kept.meshes.in_cut(part.mesh);
  part.node = kept.nodes.in_cut(part.node);
  for (ParameterId& weight : part.morph_parameters) weight = kept.parameters.in_cut(weight);
  part.shown_by = kept.parameters.in_cut(part.shown_by);
  part.faded_by = kept.parameters.in_cut(part.faded_by);
  for (Joint& joint : part.joints) joint.node = kept.nodes.in_cut(joint.node);
  // Influences count joints by place, so one that is left out keeps its place, as a copy of another.
  const auto first_kept =
      std::ranges::find_if(part.joints, [](const Joint& joint) { return joint.node != no_id; });
  const Joint stand_in = first_kept == part.joints.end() ? Joint{part.node} : *first_kept;
  std::ranges::replace_if(
      part.joints, [](const Joint& joint) { return joint.node == no_id; }, stand_in);
  return part;
}

}  // namespace

Rig cut_rig(const Rig& whole, const RigSubset& kept) {
  Rig rig{.origin = whole.origin,
          .dimensions = whole.dimensions,
          .up = whole.up,
          .front = whole.front,
          .floor_height = whole.floor_height,
          .metres_per_unit = whole.metres_per_unit,
          .skin = whole.skin,
          .scene = whole.scene};
  const auto renumber = [&](NodeId& node) { node = kept.nodes.in_cut(node); };
  for (const NodeId id : kept.nodes) {
    Node& node = rig.nodes.emplace_back(whole.nodes[id]);
    renumber(node.parent);
    if (node.pivots == no_id) continue;
    rig.pivots.push_back(whole.pivots[node.pivots]);
    node.pivots = static_cast<std::uint32_t>(rig.pivots.size() - 1);
  }
  for (const ParameterId id : kept.parameters) rig.parameters.push_back(whole.parameters[id]);
  for (const std::uint32_t id : kept.meshes) rig.meshes.push_back(whole.meshes[id]);
  for (const std::uint32_t id : kept.parts) rig.parts.push_back(cut_part(whole.parts[id], kept));
  for (const std::uint32_t id : kept.deformers) {
    Deformer& deformer = rig.deformers.emplace_back(whole.deformers[id]);
    deformer.amount = kept.parameters.in_cut(deformer.amount);
    renumber(deformer.node);
    renumber(deformer.pivot.node);
    renumber(deformer.follows.node);
    if (deformer.contact) renumber(deformer.contact->node);
  }
  for (const std::uint32_t id : kept.contacts) {
    renumber(rig.contacts.emplace_back(whole.contacts[id]).point.node);
  }
  return rig;
}

}  // namespace riglint
