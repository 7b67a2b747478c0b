#include "formats/native/nodes.hpp"

#include <unordered_map>

#include "formats/native/fields.hpp"
#include "formats/native/node_names.hpp"
#include "rig/finish.hpp"
#include "support/capacity.hpp"

namespace riglint::native {
namespace {

constexpr Choices<EulerOrder, 6> euler_orders{{{"xyz", EulerOrder::xyz},
                                               {"xzy", EulerOrder::xzy},
                                               {"yzx", EulerOrder::yzx},
                                               {"yxz", EulerOrder::yxz},
                                               {"zxy", EulerOrder::zxy},
                                               {"zyx", EulerOrder::zyx}}};

Node read_node(JsonValue json, int dimensions) {
  expect_keys(json, {"name", "parent", "position", "rotation", "rotation_order", "scale", "skew",
                     "inherit_scale", "shape", "shapes"});
  Node node{
      .name = read_name(json.at("name")), .place = {.line = json.line()}, .euler_order = EulerOrder::xyz};
  Transform& rest = node.rest;
  rest.translation = point_or_origin(json, "position", dimensions);
  if (const auto rotation = json.find("rotation")) rest.euler_deg = read_rotation_deg(*rotation, dimensions);
  if (const auto scale = json.find("scale")) rest.scale = read_scale(*scale, dimensions);
  if (const auto skew = json.find("skew")) rest.skew_deg = Vec2(read_vector(*skew, 2));
  if (const auto mode = json.find("inherit_scale")) rest.inherit = read_choice(*mode, inherit_modes);
  if (const auto order = json.find("rotation_order")) {
    if (dimensions == 2) order->fail("a 2D rotation is one angle, and has no order");
    node.euler_order = read_choice(*order, euler_orders);
  }
  return node;
}

/// Each node's parent, as a position in the file.
std::vector<std::uint32_t> read_parents(JsonValue list, const std::vector<Node>& nodes) {
  std::unordered_map<std::string_view, std::uint32_t> positions;
  for (const Node& node : nodes) {
    const auto [earlier, is_new] = positions.emplace(node.name, node.place.index);
    if (is_new) continue;
    list[node.place.index].at("name").fail(
        fmt::format("the name \"{}\" is taken by the node at {}", node.name, list[earlier->second].place()));
  }
  std::vector<std::uint32_t> parents(nodes.size(), no_id);
  for (const Node& node : nodes) {
    const auto parent = list[node.place.index].find("parent");
    if (!parent) continue;
    const auto found = positions.find(parent->string());
    if (found == positions.end()) fail_unknown_node(nodes, parent->string(), *parent);
    parents[node.place.index] = found->second;
  }
  return parents;
}

}  // namespace

void read_nodes(JsonValue list, Rig& rig) {
  capacity::require(static_cast<double>(list_of(list, 1, "node").size()), capacity::nodes, "the rig");
  std::vector<Node> nodes;
  for (const JsonValue json : list) {
    nodes.push_back(read_node(json, rig.dimensions));
    nodes.back().place.index = static_cast<std::uint32_t>(nodes.size() - 1);
  }
  const std::vector<std::uint32_t> parents = read_parents(list, nodes);
  std::vector<NodeId> ids(nodes.size());
  for (const std::uint32_t at : parents_first(parents, [&](std::uint32_t i) { return nodes[i].name; })) {
    ids[at] = static_cast<NodeId>(rig.nodes.size());
    if (parents[at] != no_id) nodes[at].parent = ids[parents[at]];
    rig.nodes.push_back(std::move(nodes[at]));
  }
}

}  // namespace riglint::native
