#include "formats/gltf/nodes.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "rig/finish.hpp"
#include "support/text.hpp"

namespace riglint::gltf {
namespace {

/// Matrices are written with six or seven digits; less lean than this is their rounding.
constexpr double rounding_shear = 1e-5;

std::string label_of(const JsonValue& nodes, std::size_t index) {
  const std::string_view name = name_of(nodes[index]);
  return name.empty() ? fmt::format("#{}", index) : std::string(name);
}

std::vector<std::uint32_t> read_parents(const JsonValue& nodes) {
  std::vector<std::uint32_t> parents(nodes.size(), no_id);
  for (std::uint32_t parent = 0; parent < parents.size(); ++parent) {
    for (const JsonValue reference : nodes[parent].array_or_empty("children")) {
      const std::size_t child = reference.index(parents.size(), "node");
      if (parents[child] != no_id && parents[child] != parent) {
        reference.fail(fmt::format("node \"{}\" has two parents, \"{}\" and \"{}\"", label_of(nodes, child),
                                   label_of(nodes, parents[child]), label_of(nodes, parent)));
      }
      parents[child] = parent;
    }
  }
  return parents;
}

/// By index. Names need not be there, nor differ.
std::vector<std::string> scene_names(const JsonValue& scenes) {
  std::vector<std::string> names;
  std::set<std::string_view> taken;
  for (const JsonValue scene : scenes) {
    const std::string_view name = name_of(scene);
    const bool is_own = !name.empty() && !name.starts_with('#') && taken.insert(name).second;
    names.push_back(is_own ? std::string(name) : fmt::format("#{}", names.size()));
  }
  return names;
}

/// Marks the nodes that the chosen scene lists, or all where there is no scene to choose.
void mark_scene_roots(const JsonValue& root, const ReadOptions& options, std::vector<NodeLink>& links,
                      Rig& rig) {
  const JsonValue scenes = root.array_or_empty("scenes");
  if (scenes.size() == 0 || options.extent == Extent::stored) {
    for (NodeLink& link : links) link.in_scene = true;
    return;
  }
  const std::vector<std::string> names = scene_names(scenes);
  const std::optional<JsonValue> named = root.find("scene");
  const std::size_t usual = named ? named->index(scenes.size(), "scene") : 0;
  const std::size_t chosen =
      options.variant ? std::ranges::find(names, *options.variant) - names.begin() : usual;
  if (chosen == names.size()) fail(ErrorCode::usage, "no scene named \"{}\"", options.variant.value_or(""));
  for (const JsonValue reference : scenes[chosen].array_or_empty("nodes")) {
    links[reference.index(links.size(), "node")].in_scene = true;
  }
  for (std::size_t i = 0; i < scenes.size(); ++i) {
    if (i == usual || scenes[i].array_or_empty("nodes").size() > 0) {
      rig.variants.push_back({Variant::Kind::scene, names[i]});
    }
  }
  if (rig.variants.size() < 2) return rig.variants.clear();
  rig.variant = {Variant::Kind::scene, names[chosen]};
}

/// The scene's nodes, the joints of its skins, and the ancestors of both.
std::vector<bool> needed_nodes(const JsonValue& root, std::span<const NodeLink> links,
                               std::span<const std::uint32_t> parents) {
  std::vector<bool> needed(links.size());
  const auto need = [&](std::size_t node) {
    for (; node != no_id && !needed[node]; node = parents[node]) needed[node] = true;
  };
  const JsonValue nodes = root.array_or_empty("nodes");
  const JsonValue skins = root.array_or_empty("skins");
  std::vector<bool> skin_seen(skins.size());
  for (std::size_t node = 0; node < links.size(); ++node) {
    if (!links[node].in_scene) continue;
    need(node);
    const std::optional<JsonValue> reference = nodes[node].find("skin");
    if (!reference || !nodes[node].find("mesh")) continue;
    const std::size_t skin = reference->index(skins.size(), "skin");
    if (skin_seen[skin]) continue;
    skin_seen[skin] = true;
    for (const JsonValue joint : skins[skin].at("joints")) need(joint.index(links.size(), "node"));
  }
  return needed;
}

/// The columns at unit length. One of no length takes a direction square to the others.
Mat3 unit_axes(const Mat3& linear, const Vec3& lengths) {
  Mat3 axes{0.0};
  for (int i = 0; i < 3; ++i) {
    if (lengths[i] > 0) axes[i] = linear[i] / lengths[i];
  }
  for (int i = 0; i < 3; ++i) {
    if (lengths[i] > 0) continue;
    const Vec3 next = axes[(i + 1) % 3];
    const Vec3 last = axes[(i + 2) % 3];
    Vec3 axis = glm::cross(next, last);
    const Vec3 known = glm::length(next) > 0 ? next : last;
    for (int tried = 0; glm::length(axis) < 1e-6; ++tried) {
      const Vec3 guess = Mat3{1.0}[(i + tried) % 3];
      axis = guess - known * glm::dot(guess, known);
    }
    axes[i] = glm::normalize(axis);
  }
  return axes;
}

/// Splits a matrix into translation, rotation and scale, and keeps what those cannot hold.
void set_matrix(const Affine& matrix, Node& node) {
  node.rest.translation = matrix.translation;
  node.rest.scale = column_lengths(matrix.linear);
  if (!is_finite(node.rest.scale)) return;  // `finish_rig` reports it
  Mat3 axes = unit_axes(matrix.linear, node.rest.scale);
  if (glm::determinant(axes) < 0) {
    axes[0] = -axes[0];
    node.rest.scale.x = -node.rest.scale.x;
  }
  node.rest.rotation = quat_from_rotation(polar_turn(axes).value_or(Mat3{1.0}));
  const Mat3 left_over = glm::transpose(rotation_from_quat(node.rest.rotation)) * axes;
  if (glm::length(column_lengths(left_over - Mat3{1.0})) > rounding_shear) node.baked_axes = left_over;
}

Vec3 vector_or(const JsonValue& object, std::string_view key, const Vec3& absent) {
  const std::optional<JsonValue> value = object.find(key);
  if (!value) return absent;
  const std::vector<double> v = value->numbers(3);
  return {v[0], v[1], v[2]};
}

void read_transform(const JsonValue& json, Node& node) {
  if (const std::optional<JsonValue> numbers = json.find("matrix")) {
    const Affine matrix = affine_from_matrix(numbers->numbers(16).data());
    // Some exporters write an identity matrix beside the real values.
    if (matrix.linear != Mat3{1.0} || matrix.translation != Vec3{0.0}) return set_matrix(matrix, node);
  }
  node.rest.translation = vector_or(json, "translation", Vec3{0.0});
  node.rest.scale = vector_or(json, "scale", Vec3{1.0});
  if (const std::optional<JsonValue> numbers = json.find("rotation")) {
    const std::vector<double> q = numbers->numbers(4);
    node.rest.rotation = Quat{q[3], q[0], q[1], q[2]};
  }
}

}  // namespace

std::string_view name_of(const JsonValue& object, std::string_view key) {
  const std::optional<JsonValue> name = object.find(key);
  return name && name->is_string() ? name->string() : std::string_view{};
}

Affine affine_from_matrix(const double* numbers) {
  const auto column = [&](int i) { return Vec3{numbers[4 * i], numbers[4 * i + 1], numbers[4 * i + 2]}; };
  return {{column(0), column(1), column(2)}, column(3)};
}

std::vector<NodeLink> read_nodes(const JsonValue& root, const ReadOptions& options, Rig& rig) {
  const JsonValue nodes = root.array_or_empty("nodes");
  require_capacity(static_cast<double>(nodes.size()), capacity::nodes, nodes);
  const std::vector<std::uint32_t> parents = read_parents(nodes);
  const std::vector<std::uint32_t> order =
      parents_first(parents, [&](std::uint32_t index) { return label_of(nodes, index); });

  std::vector<NodeLink> links(nodes.size());
  mark_scene_roots(root, options, links, rig);
  for (const std::uint32_t index : order) {
    if (parents[index] != no_id && links[parents[index]].in_scene) links[index].in_scene = true;
  }
  const std::vector<bool> needed = needed_nodes(root, links, parents);
  for (const std::uint32_t index : order) {
    if (!needed[index]) continue;
    links[index].id = static_cast<NodeId>(rig.nodes.size());
    Node& node = rig.nodes.emplace_back();
    node.name = label_of(nodes, index);
    node.parent = parents[index] == no_id ? no_id : links[parents[index]].id;
    node.place.index = index;
    read_transform(nodes[index], node);
  }
  if (rig.nodes.empty() && !links.empty()) {
    rig.notices.push_back(fmt::format("the default scene is empty, which leaves out the file's {}",
                                      counted(links.size(), "node")));
  }
  return links;
}

void add_weights(Rig& rig, NodeLink& link, std::size_t count, Budget& budget, const JsonValue& where) {
  budget.spend(count, sizeof(Parameter) + rig.nodes[link.id].name.size(), where);
  link.first_weight = static_cast<ParameterId>(rig.parameters.size());
  link.weight_count = count;
  for (std::size_t i = 0; i < count; ++i) add_parameter(rig, {rig.nodes[link.id].name, std::to_string(i)});
}

}  // namespace riglint::gltf
