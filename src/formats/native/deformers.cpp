#include "formats/native/deformers.hpp"

#include <algorithm>

#include "formats/native/fields.hpp"
#include "support/capacity.hpp"

namespace riglint::native {
namespace {

/// Each pass visits every node on every frame.
constexpr capacity::Limit deformers_in_a_rig{10'000, "deformers"};

constexpr Choices<Deformer::Stage, 2> stages{
    {{"world", Deformer::Stage::world}, {"node", Deformer::Stage::node}}};

/// What sets one "type" of deformer apart. To add one, add a row to `types` and a definition to the schema.
struct Type {
  std::vector<std::string_view> own_keys;
  /// Called once the keys that all types share have been read.
  void (*read)(JsonValue json, Rig& rig, Deformer& deformer);
};

Vec3 read_axis(JsonValue json, const Rig& rig, Deformer::Stage stage) {
  if (json.is_string()) return read_axis_name(json, rig.dimensions);
  const Vec3 given = read_point(json, rig.dimensions);
  const Vec3 sizes = glm::abs(given);
  const double largest = std::max({sizes.x, sizes.y, sizes.z});
  if (largest == 0) json.fail("an axis cannot be zero");
  if (stage == Deformer::Stage::node && sizes.x + sizes.y + sizes.z > largest * (1 + 1e-9)) {
    json.fail(
        R"(a node can be scaled only along its own axes; for a slanted squash, set "apply" to "world")");
  }
  return glm::normalize(given / largest);
}

void read_squash(JsonValue json, Rig& rig, Deformer& deformer) {
  const auto axis = json.find("axis");
  deformer.axis = axis ? read_axis(*axis, rig, deformer.stage) : rig.up;
  if (const auto exponent = json.find("exponent")) deformer.exponent = read_number(*exponent, 0, 10);
  const auto amount = json.find("amount");
  deformer.amount = add_parameter(rig, {deformer.name, "amount", amount ? read_positive(*amount) : 1});
}

Type read_type(JsonValue json) {
  static const Choices<Type, 1> types{{
      {"squash", {{"axis", "exponent", "amount"}, read_squash}},
  }};
  return read_choice(json, types);
}

NodeId only_root(const Rig& rig) {
  const auto roots = std::ranges::count(rig.nodes, no_id, &Node::parent);
  return roots == 1 ? 0 : no_id;
}

/// A node's name, or a node and an offset. The node is `home` unless given.
NodePoint read_node_point(JsonValue json, const NodeNames& names, NodeId home, int dimensions) {
  if (json.is_string()) return {names.at(json)};
  if (!json.is_object()) json.fail(R"(expected a node's name, or {"node": NAME, "offset": [...]})");
  expect_keys(json, {"node", "offset"});
  const auto node = json.find("node");
  if (!node && home == no_id) json.fail("\"node\" is missing");
  return {node ? names.at(*node) : home, point_or_origin(json, "offset", dimensions)};
}

NodePoint read_pivot(JsonValue json, const NodeNames& names, NodeId home, int dimensions) {
  if (!json.is_object() || !json.find("world")) return read_node_point(json, names, home, dimensions);
  if (json.find("node") || json.find("offset")) json.fail("a pivot is either in the world or on a node");
  expect_keys(json, {"world"});
  return {no_id, read_point(json.at("world"), dimensions)};
}

void read_placement(JsonValue json, const NodeNames& names, const Rig& rig, Deformer& deformer) {
  if (const auto stage = json.find("apply")) deformer.stage = read_choice(*stage, stages);
  if (const auto node = json.find("node")) deformer.node = names.at(*node);
  const NodeId home = deformer.node != no_id ? deformer.node : only_root(rig);
  const auto pivot = json.find("pivot");
  deformer.pivot = pivot ? read_pivot(*pivot, names, home, rig.dimensions) : NodePoint{home};
  if (const auto contact = json.find("contact")) {
    deformer.contact = read_node_point(*contact, names, home, rig.dimensions);
  }
  if (deformer.stage != Deformer::Stage::node || deformer.node != no_id) return;
  deformer.node = deformer.pivot.node;
  if (deformer.node == no_id) json.fail(R"("node" is missing: say which node's scale takes the squash)");
}

}  // namespace

void read_deformer(JsonValue json, const NodeNames& names, Rig& rig) {
  capacity::require(static_cast<double>(rig.deformers.size() + 1), deformers_in_a_rig, "the rig");
  const Type type = read_type(json.at("type"));
  std::vector<std::string_view> keys{"name", "type", "apply", "node", "pivot", "contact"};
  keys.insert(keys.end(), type.own_keys.begin(), type.own_keys.end());
  expect_keys(json, keys);

  Deformer deformer{.name = read_name(json.at("name")), .line = json.line()};
  if (std::ranges::find(rig.deformers, deformer.name, &Deformer::name) != rig.deformers.end()) {
    json.at("name").fail(fmt::format("the name \"{}\" is taken by another deformer", deformer.name));
  }
  read_placement(json, names, rig, deformer);
  type.read(json, rig, deformer);
  rig.deformers.push_back(std::move(deformer));
}

}  // namespace riglint::native
