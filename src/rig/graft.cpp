#include "rig/graft.hpp"

#include <algorithm>
#include <iterator>

#include "support/capacity.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// Renumbers an instance in place.
class Grafter {
 public:
  Grafter(Rig& into, const Rig& instance)
      : nodes_(into.nodes.size()),
        pivots_(into.pivots.size()),
        parameters_(into.parameters.size()),
        meshes_(into.meshes.size()) {
    for (const Document& document : instance.documents) documents_.push_back(add_document(into, document));
  }

  void renumber(Node& node) const {
    shift(node.parent, nodes_);
    shift(node.pivots, pivots_);
    renumber(node.place);
    if (node.instance_of != 0) node.instance_of = documents_[node.instance_of];
  }

  void renumber(Part& part) const {
    shift(part.mesh, meshes_);
    shift(part.node, nodes_);
    for (Joint& joint : part.joints) shift(joint.node, nodes_);
    for (ParameterId& weight : part.morph_parameters) shift(weight, parameters_);
    for_each_showing_parameter(part, [&](ParameterId& id) { shift(id, parameters_); });
  }

  void renumber(Constraint& constraint) const {
    for (NodeId& node : constraint.nodes) shift(node, nodes_);
    shift(constraint.first_parameter, parameters_);
    renumber(constraint.place);
    if (auto* ik = std::get_if<IkConstraint>(&constraint.rule)) shift(ik->target, nodes_);
    if (auto* copy = std::get_if<TransformConstraint>(&constraint.rule)) shift(copy->source, nodes_);
    if (auto* path = std::get_if<PathConstraint>(&constraint.rule); path != nullptr && path->splines) {
      auto splines = std::make_shared<std::vector<Spline>>(*path->splines);
      for (Spline& spline : *splines) renumber(spline.part);
      path->splines = std::move(splines);
    }
  }

  void renumber(Deformer& deformer) const {
    for (NodeId* node : {&deformer.node, &deformer.pivot.node, &deformer.follows.node}) shift(*node, nodes_);
    if (deformer.contact) shift(deformer.contact->node, nodes_);
    // What was a pass over the whole instance must not reach the scene around it.
    if (deformer.node == no_id) deformer.node = static_cast<NodeId>(nodes_);
    shift(deformer.amount, parameters_);
    renumber(deformer.place);
  }

  void renumber(Contact& contact) const { shift(contact.point.node, nodes_); }

  void renumber(Clip& clip) const {
    if (clip.owner == no_id) clip.owner = 0;
    shift(clip.owner, nodes_);
    renumber(clip.place);
    for_each_track_list(clip, [&](std::vector<Track>& tracks) {
      for (Track& track : tracks) {
        shift(track.target, track.property == Property::parameter ? parameters_ : nodes_);
      }
    });
  }

 private:
  static void shift(std::uint32_t& index, std::size_t by) {
    if (index != no_id) index += static_cast<std::uint32_t>(by);
  }
  void renumber(Place& place) const { place.document = documents_[place.document]; }

  std::size_t nodes_;
  std::size_t pivots_;
  std::size_t parameters_;
  std::size_t meshes_;
  std::vector<std::uint32_t> documents_;
};

}  // namespace

NodeId graft(Rig& into, Rig instance, NodeId under) {
  if (instance.nodes.empty()) return no_id;
  capacity::require(static_cast<double>(into.nodes.size() + instance.nodes.size()), capacity::nodes,
                    instance.documents.front().path);
  const auto first = static_cast<NodeId>(into.nodes.size());
  const Grafter grafter(into, instance);
  const auto append = [](auto& to, auto& from) { std::ranges::move(from, std::back_inserter(to)); };
  const auto add = [&](auto& to, auto& from) {
    for (auto& each : from) grafter.renumber(each);
    append(to, from);
  };
  add(into.nodes, instance.nodes);
  add(into.parts, instance.parts);
  add(into.constraints, instance.constraints);
  add(into.deformers, instance.deformers);
  add(into.contacts, instance.contacts);
  add(into.clips, instance.clips);
  append(into.pivots, instance.pivots);
  append(into.parameters, instance.parameters);
  append(into.meshes, instance.meshes);
  for (auto node = into.nodes.begin() + first; node != into.nodes.end(); ++node) {
    if (node->parent != no_id) continue;
    const auto is_namesake = [&](const Node& other) {
      return other.parent == under && other.name == node->name;
    };
    node->namesakes_before = static_cast<std::uint32_t>(std::count_if(into.nodes.begin(), node, is_namesake));
    node->parent = under;
  }
  add_missing(into.unsimulated, instance.unsimulated);
  add_missing(into.notices, instance.notices);
  into.has_unread_vertices |= instance.has_unread_vertices;
  return first;
}

}  // namespace riglint
