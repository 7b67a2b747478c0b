#include "formats/native/deformers.hpp"

#include <algorithm>

#include "formats/native/deformer_types.hpp"
#include "formats/native/fields.hpp"
#include "support/capacity.hpp"

namespace riglint::native {
namespace {

/// Each pass visits every node on every frame.
constexpr capacity::Limit deformers_in_a_rig{10'000, "deformers"};

constexpr Choices<Deformer::Stage, 2> stages{
    {{"world", Deformer::Stage::world}, {"node", Deformer::Stage::node}}};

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

NodePoint read_follows(JsonValue json, const NodeNames& names, const Rig& rig, const Deformer& deformer) {
  const NodeId home = deformer.node != no_id         ? deformer.node
                      : deformer.pivot.node != no_id ? deformer.pivot.node
                                                     : only_root(rig);
  if (const auto follows = json.find("follows")) {
    return read_node_point(*follows, names, home, rig.dimensions);
  }
  if (home == no_id) json.fail(R"("follows" is missing: say which node's motion drives this deformer)");
  return {home};
}

/// One name or glob, or a list.
std::vector<std::string> read_clip_patterns(JsonValue json) {
  if (json.is_string()) return {read_name(json)};
  std::vector<std::string> patterns;
  for (const JsonValue clip : list_of(json, 1, "clip name")) patterns.push_back(read_name(clip));
  return patterns;
}

}  // namespace

void read_deformer(JsonValue json, const NodeNames& names, Rig& rig,
                   std::vector<std::string_view> other_keys) {
  capacity::require(static_cast<double>(rig.deformers.size() + 1), deformers_in_a_rig, "the rig");
  const DeformerType type = read_deformer_type(json.at("type"));
  other_keys.insert(other_keys.end(), {"name", "type", "node", "clips"});
  other_keys.insert(other_keys.end(), type.keys.begin(), type.keys.end());
  expect_keys(json, std::move(other_keys));

  Deformer deformer{.name = read_name(json.at("name")), .place = {.line = json.line()}, .type = type.type};
  if (std::ranges::find(rig.deformers, deformer.name, &Deformer::name) != rig.deformers.end()) {
    json.at("name").fail(fmt::format("the name \"{}\" is taken by another deformer", deformer.name));
  }
  read_placement(json, names, rig, deformer);
  if (deformer.follows_motion()) deformer.follows = read_follows(json, names, rig, deformer);
  if (const auto clips = json.find("clips")) deformer.clips = read_clip_patterns(*clips);
  type.read(json, rig, deformer);
  const std::string property = type.type == Deformer::Type::squash ? "amount" : "strength";
  const auto rest = json.find(property);
  deformer.amount =
      add_parameter(rig, {deformer.name, property, rest ? deformer_value_form(property).read(*rest).x : 1});
  rig.deformers.push_back(std::move(deformer));
}

ValueForm deformer_value_form(std::string_view property) {
  if (property == "amount") return {1, [](JsonValue json) { return Vec3{read_positive(json)}; }};
  return {1, [](JsonValue json) { return Vec3{read_number(json, 0, 1)}; }};
}

std::vector<JsonValue> nodes_named_by(JsonValue deformer) {
  std::vector<JsonValue> names;
  for (const std::string_view key : {"node", "pivot", "contact", "follows"}) {
    std::optional<JsonValue> name = deformer.find(key);
    if (name && name->is_object()) name = name->find("node");
    if (name && name->is_string()) names.push_back(*name);
  }
  return names;
}

}  // namespace riglint::native
