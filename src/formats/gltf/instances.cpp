// An instance is a node of its own, so that its turn under an uneven scale is shear like any other.

#include "formats/gltf/instances.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/gltf/accessors.hpp"
#include "formats/gltf/extensions.hpp"
#include "support/capacity.hpp"
#include "support/text.hpp"

namespace riglint::gltf {
namespace {

constexpr std::string_view instancing_extension = "EXT_mesh_gpu_instancing";
/// Each is posed on every frame. More than this are a landscape's grass, which is not worth that time.
constexpr capacity::Limit instances_in_a_file{100'000, "instances"};

/// The instances of one part. At least one of the accessors is there.
struct Instances {
  JsonValue attributes;
  std::size_t count = 0;
  std::optional<Accessor> translations;
  std::optional<Accessor> rotations;
  std::optional<Accessor> scales;
};

/// Nothing where no instance has a transform, since all then lie where the node alone would.
std::optional<Instances> open_instances(Buffers& buffers, const JsonValue& node) {
  const std::optional<JsonValue> object = extension(node, instancing_extension);
  if (!object) return std::nullopt;
  const JsonValue attributes = object->object_or_empty("attributes");
  std::optional<std::size_t> count;
  const auto open = [&](std::string_view name, std::string_view type) -> std::optional<Accessor> {
    const std::optional<JsonValue> reference = attributes.find(name);
    if (!reference) return std::nullopt;
    const Accessor accessor = open_accessor(buffers, *reference, type);
    if (count && *count != accessor.elements.count) {
      reference->fail(fmt::format("it has {}, but another attribute has {}",
                                  counted(accessor.elements.count, "instance"), *count));
    }
    count = accessor.elements.count;
    return accessor;
  };
  Instances instances{attributes, 0, open("TRANSLATION", "VEC3"), open("ROTATION", "VEC4"),
                      open("SCALE", "VEC3")};
  if (!count) return std::nullopt;
  instances.count = *count;
  return instances;
}

/// Why the rig cannot hold all of these, or nothing. `instances` has an entry for each part.
std::optional<std::string> excess_of(std::span<const std::optional<Instances>> instances, const Rig& rig) {
  double count = 0;
  double vertices = 0;
  double triangles = 0;
  for (std::size_t i = 0; i < instances.size(); ++i) {
    const double copies = instances[i] ? static_cast<double>(instances[i]->count) : 1;
    const Mesh& mesh = rig.meshes[rig.parts[i].mesh];
    if (instances[i]) count += copies;
    vertices += copies * static_cast<double>(mesh.positions.size());
    triangles += copies * static_cast<double>(mesh.triangles.size());
  }
  for (const auto& [total, limit] :
       {std::pair(count, instances_in_a_file),
        std::pair(count + static_cast<double>(rig.nodes.size()), capacity::nodes),
        std::pair(vertices, capacity::vertices), std::pair(triangles, capacity::triangles)}) {
    if (total > static_cast<double>(limit.most)) {
      return fmt::format("{:.15g} {} is past riglint's limit of {}", total, limit.of, limit.most);
    }
  }
  return std::nullopt;
}

void add_instances(const Part& part, const Instances& instances, std::uint32_t first_file_index,
                   Budget& budget, Rig& rig) {
  const std::string name = rig.nodes[part.node].name;
  // The part will be named after its node.
  budget.spend(
      instances.count,
      sizeof(Node) + sizeof(Part) + 2 * name.size() + sizeof(ParameterId) * part.morph_parameters.size(),
      instances.attributes);
  const auto read = [&](const std::optional<Accessor>& accessor) {
    return accessor ? read_numbers<double>(*accessor, budget) : std::vector<double>{};
  };
  const std::vector<double> t = read(instances.translations);
  const std::vector<double> q = read(instances.rotations);
  const std::vector<double> s = read(instances.scales);
  for (std::size_t i = 0; i < instances.count; ++i) {
    rig.parts.emplace_back(part).node = static_cast<NodeId>(rig.nodes.size());
    Node& node = rig.nodes.emplace_back();
    node.name = fmt::format("{} (instance {})", name, i);
    node.parent = part.node;
    node.place.index = first_file_index + static_cast<std::uint32_t>(i);
    if (!t.empty()) node.rest.translation = {t[3 * i], t[3 * i + 1], t[3 * i + 2]};
    if (!q.empty()) node.rest.rotation = Quat{q[4 * i + 3], q[4 * i], q[4 * i + 1], q[4 * i + 2]};
    if (!s.empty()) node.rest.scale = {s[3 * i], s[3 * i + 1], s[3 * i + 2]};
  }
}

}  // namespace

void read_instances(Buffers& buffers, Rig& rig) {
  const JsonValue nodes = buffers.root().array_or_empty("nodes");
  std::vector<std::optional<Instances>> instances;
  for (std::size_t i = 0; i < rig.parts.size(); ++i) {
    const Part& part = rig.parts[i];
    std::optional<Instances> found = open_instances(buffers, nodes[rig.nodes[part.node].place.index]);
    if (!found) continue;
    if (part.joints.empty()) {
      instances.resize(rig.parts.size());
      instances[i] = found;
    } else {
      leave_out(instancing_extension, rig);  // joints alone place a skinned vertex, so no node could move it
    }
  }
  if (instances.empty()) return;
  if (const std::optional<std::string> excess = excess_of(instances, rig)) {
    leave_out(instancing_extension, rig);
    return rig.notices.push_back("each instanced mesh is drawn once, at its node: " + *excess);
  }
  const std::vector<Part> parts = std::exchange(rig.parts, {});
  auto file_index = static_cast<std::uint32_t>(nodes.size());
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (const std::optional<Instances>& copies = instances[i]) {
      add_instances(parts[i], *copies, file_index, buffers.budget(), rig);
      file_index += static_cast<std::uint32_t>(copies->count);
    } else {
      rig.parts.push_back(parts[i]);
    }
  }
}

}  // namespace riglint::gltf
