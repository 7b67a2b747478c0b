// Some players, raylib among them, pose a skin's joints in the order of its list. So where parents came
// before their children, a leaf goes at the end, and its vertices get new JOINTS_n data that says so. In any
// other skin, and where that data is compressed, the leaf takes its parent's slot and no vertex is touched.
#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <limits>
#include <numeric>
#include <set>
#include <utility>

#include "formats/gltf/accessors.hpp"
#include "formats/gltf/extensions.hpp"
#include "formats/gltf/patch.hpp"

namespace riglint::gltf {
namespace {

/// For each old slot of a skin, the one that its weights now belong to. Empty where none moves.
using SlotMap = std::vector<std::uint32_t>;

/// A JOINTS_n attribute of one of a mesh's primitives, and its WEIGHTS_n.
struct JointSet {
  std::size_t primitive = 0;
  JsonValue joints;
  std::optional<JsonValue> weights;
};

std::vector<JointSet> joint_sets(const JsonValue& mesh) {
  constexpr std::string_view prefix = "JOINTS_";
  std::vector<JointSet> sets;
  const JsonValue primitives = mesh.array_or_empty("primitives");
  for (std::size_t index = 0; index < primitives.size(); ++index) {
    const JsonValue attributes = primitives[index].object_or_empty("attributes");
    for (const JsonValue joints : attributes) {
      if (!joints.key().starts_with(prefix) || joints.is_null()) continue;
      sets.push_back(
          {index, joints, attributes.find(fmt::format("WEIGHTS_{}", joints.key().substr(prefix.size())))});
    }
  }
  return sets;
}

bool has_compressed_joints(const JsonValue& root, const JsonValue& mesh) {
  const auto is_packed = [&](const JsonValue& reference) {
    const auto view = item_of(root.array_or_empty("accessors"), reference, "accessor").find("bufferView");
    return view && meshopt_extension(item_of(root.array_or_empty("bufferViews"), *view, "buffer view"));
  };
  return std::ranges::any_of(joint_sets(mesh), [&](const JointSet& set) {
    return extension(mesh.at("primitives")[set.primitive], "KHR_draco_mesh_compression") ||
           is_packed(set.joints) || (set.weights && is_packed(*set.weights));
  });
}

bool lists_parents_first(const JsonValue& nodes, const JsonValue& joints) {
  std::set<std::size_t> earlier;
  for (const JsonValue joint : joints) {
    if (!earlier.insert(joint.count()).second) continue;
    for (const JsonValue child : item_of(nodes, joint, "node").array_or_empty("children")) {
      if (earlier.contains(child.count())) return false;
    }
  }
  return true;
}

/// Points meshes at the slots that their weights have moved to.
class JointWriter {
 public:
  JointWriter(Patch& patch, AnimationPatch& animations) : patch_(patch), animations_(animations) {}

  /// `users` has each skinned node that shows the mesh. Those that come to need other data get a copy of it.
  void write(std::size_t mesh, const std::map<const SlotMap*, std::vector<std::size_t>>& users) {
    const std::vector<JointSet> sets = joint_sets(patch_.old().root().at("meshes")[mesh]);
    // In the order of the nodes, and not of addresses, so that equal input gives equal bytes.
    std::map<std::size_t, const SlotMap*> maps;
    for (const auto& [map, nodes] : users) maps[nodes.front()] = map;
    std::map<std::vector<std::size_t>, std::vector<std::size_t>> nodes_by_accessors;
    for (const auto& [first_node, map] : maps) {
      std::vector<std::size_t> accessors;
      accessors.reserve(sets.size());
      for (const JointSet& set : sets) accessors.push_back(accessor_for(set, *map));
      std::ranges::copy(users.at(map), std::back_inserter(nodes_by_accessors[accessors]));
    }
    // Old accessors sort first, so nodes that need no change keep the mesh.
    bool is_first = true;
    for (const auto& [accessors, nodes] : nodes_by_accessors) {
      const std::size_t index = std::exchange(is_first, false) ? mesh : copy_mesh(mesh);
      for (std::size_t i = 0; i < sets.size(); ++i) {
        PatchJson& primitive = patch_.json()["meshes"][index]["primitives"][sets[i].primitive];
        primitive["attributes"][std::string(sets[i].joints.key())] = accessors[i];
      }
      for (const std::size_t node : nodes) patch_.json()["nodes"][node]["mesh"] = index;
    }
  }

 private:
  std::size_t copy_mesh(std::size_t mesh) {
    if (extension(patch_.old().root(), "VRM")) {
      throw CannotPatch("two skins share a mesh, and VRM would not know of a copy of it");
    }
    PatchJson& meshes = patch_.json()["meshes"];
    meshes.push_back(PatchJson(meshes[mesh]));
    animations_.copy_weights(mesh, meshes.size() - 1);
    return meshes.size() - 1;
  }

  std::size_t accessor_for(const JointSet& set, const SlotMap& map) {
    if (map.empty()) return set.joints.count();
    const auto [entry, is_new] =
        accessors_.try_emplace({set.joints.count(), set.weights ? set.weights->count() : no_id, &map});
    if (is_new) entry->second = moved_joints(set, map);
    return entry->second;
  }

  /// The old accessor, where no weight of it moves.
  std::size_t moved_joints(const JointSet& set, const SlotMap& map) {
    Buffers& old = patch_.old();
    const Accessor joints = open_accessor(old, set.joints, "VEC4");
    std::vector<std::uint32_t> slots = read_numbers<std::uint32_t>(joints, old.budget());
    std::vector<float> weights;
    if (set.weights) weights = read_numbers<float>(open_accessor(old, *set.weights, "VEC4"), old.budget());
    weights.resize(slots.size(), 1);
    bool has_moved = false;
    for (std::size_t i = 0; i < slots.size(); ++i) {
      // glTF wants 0 beside a weight of 0. But a vertex with no weight at all follows its first joint.
      const bool is_fallback =
          i % 4 == 0 && set.joints.key() == "JOINTS_0" && std::count(&weights[i], &weights[i] + 4, 0.0F) == 4;
      if (weights[i] == 0 && !is_fallback) {
        slots[i] = 0;
      } else if (slots[i] < map.size() && map[slots[i]] != slots[i]) {
        slots[i] = map[slots[i]];
        has_moved = true;
      }
    }
    if (!has_moved) return set.joints.count();
    const std::uint32_t last = std::ranges::max(slots);
    if (last > std::numeric_limits<std::uint16_t>::max()) {
      throw CannotPatch("a skin would have more joints than glTF can number");
    }
    const bool fits_bytes =
        joints.elements.component == Component::uint8 && last <= std::numeric_limits<std::uint8_t>::max();
    return patch_.add_joints(slots, fits_bytes ? 1 : 2);
  }

  Patch& patch_;
  AnimationPatch& animations_;
  std::map<std::tuple<std::size_t, std::size_t, const SlotMap*>, std::size_t> accessors_;
};

/// A node that shows a mesh with a skin, in any scene or in none.
struct SkinnedNode {
  std::size_t node = 0;
  std::size_t mesh = 0;
  std::size_t skin = 0;
};

std::vector<SkinnedNode> skinned_nodes(const JsonValue& root) {
  std::vector<SkinnedNode> skinned;
  const JsonValue nodes = root.array_or_empty("nodes");
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    const std::optional<JsonValue> mesh = nodes[node].find("mesh");
    const std::optional<JsonValue> skin = nodes[node].find("skin");
    if (!mesh || !skin) continue;
    skinned.push_back({node, mesh->index(root.array_or_empty("meshes").size(), "mesh"), skin->count()});
  }
  return skinned;
}

std::set<std::size_t> compressed_skins(const JsonValue& root, std::span<const SkinnedNode> nodes) {
  std::map<std::size_t, bool> by_mesh;
  std::set<std::size_t> skins;
  for (const SkinnedNode& node : nodes) {
    const auto [entry, is_new] = by_mesh.try_emplace(node.mesh);
    if (is_new) entry->second = has_compressed_joints(root, root.at("meshes")[node.mesh]);
    if (entry->second) skins.insert(node.skin);
  }
  return skins;
}

void write_joints(Patch& patch, AnimationPatch& animations, std::span<const SkinnedNode> nodes,
                  const std::map<std::size_t, SlotMap>& maps_by_skin) {
  // Equal maps become one, which is then known by its address.
  std::set<SlotMap> distinct;
  const SlotMap* unmoved = &*distinct.emplace().first;
  std::map<std::size_t, const SlotMap*> maps;
  for (const auto& [skin, map] : maps_by_skin) maps[skin] = &*distinct.insert(map).first;
  std::map<std::size_t, std::map<const SlotMap*, std::vector<std::size_t>>> users_by_mesh;
  for (const SkinnedNode& node : nodes) {
    users_by_mesh[node.mesh][maps.try_emplace(node.skin, unmoved).first->second].push_back(node.node);
  }
  JointWriter writer(patch, animations);
  for (const auto& [mesh, users] : users_by_mesh) writer.write(mesh, users);
}

}  // namespace

SkinPatch::SkinPatch(Patch& patch) : patch_(patch) {
  const JsonValue skins = patch.old().root().array_or_empty("skins");
  for (std::size_t skin = 0; skin < skins.size(); ++skin) {
    const JsonValue joints = skins[skin].array_or_empty("joints");
    for (std::size_t slot = 0; slot < joints.size(); ++slot) {
      slots_[joints[slot].count()].emplace_back(skin, slot);
    }
  }
}

void SkinPatch::add_leaf(std::size_t parent, std::size_t leaf) {
  for (const auto& [skin, slot] : slots_[parent]) edited_skin(skin).leaves[slot] = leaf;
  slots_[leaf] = slots_[parent];
}

void SkinPatch::change_inverse_binds(std::size_t node, const Mat3& new_from_old) {
  for (const auto& [skin, slot] : slots_[node]) {
    double* matrix = &edited_skin(skin).inverse_binds[16 * slot];
    for (double* column = matrix; column < matrix + 16; column += 4) {
      const Vec3 changed = new_from_old * Vec3{column[0], column[1], column[2]};
      for (int row = 0; row < 3; ++row) column[row] = changed[row];
    }
  }
}

void SkinPatch::transpose_inverse_binds(std::size_t skin) {
  EditedSkin& edited = edited_skin(skin);
  if (std::exchange(edited.is_transposed, true)) return;  // for another mesh that has this skin
  for (std::size_t at = 0; at < edited.inverse_binds.size(); at += 16) {
    double* matrix = &edited.inverse_binds[at];
    for (std::size_t row = 0; row < 4; ++row) {
      for (std::size_t column = 0; column < row; ++column) {
        std::swap(matrix[4 * column + row], matrix[4 * row + column]);
      }
    }
  }
}

void SkinPatch::normalise_weights(std::size_t mesh) {
  Buffers& old = patch_.old();
  const JsonValue json = old.root().at("meshes")[mesh];
  if (has_compressed_joints(old.root(), json)) {
    throw CannotPatch("its weights are compressed; repair the file before compressing it");
  }
  std::map<std::size_t, std::map<std::string, std::vector<double>>> by_primitive;
  for (const JointSet& set : joint_sets(json)) {
    if (!set.weights) continue;
    by_primitive[set.primitive][std::string(set.weights->key())] =
        read_numbers<double>(open_accessor(old, *set.weights, "VEC4"), old.budget());
  }
  for (auto& [primitive, sets] : by_primitive) {
    std::vector<double> sums;
    for (const auto& [name, weights] : sets) {
      sums.resize(std::max(sums.size(), weights.size() / 4));
      for (std::size_t i = 0; i < weights.size(); ++i) sums[i / 4] += weights[i];
    }
    const auto is_odd = [](double sum) { return sum > 0 && WeightSum{0, static_cast<float>(sum)}.is_odd(); };
    if (std::ranges::none_of(sums, is_odd)) continue;
    for (auto& [name, weights] : sets) {
      for (std::size_t i = 0; i < weights.size(); ++i) weights[i] /= is_odd(sums[i / 4]) ? sums[i / 4] : 1;
      const std::size_t accessor = patch_.add_floats(Patch::Use::weights, weights, 4);
      patch_.json()["meshes"][mesh]["primitives"][primitive]["attributes"][name] = accessor;
    }
  }
}

SkinPatch::EditedSkin& SkinPatch::edited_skin(std::size_t index) {
  const auto [entry, is_new] = skins_.try_emplace(index);
  if (!is_new) return entry->second;
  Buffers& old = patch_.old();
  const JsonValue skin = old.root().at("skins")[index];
  const std::size_t count = skin.at("joints").size();
  std::vector<double>& matrices = entry->second.inverse_binds;
  if (const std::optional<JsonValue> reference = skin.find("inverseBindMatrices")) {
    matrices = read_numbers<double>(open_accessor(old, *reference, "MAT4"), old.budget(), Range{0, count});
  }
  while (matrices.size() < 16 * count) {
    matrices.insert(matrices.end(), {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1});
  }
  return entry->second;
}

std::vector<std::string> SkinPatch::finish(AnimationPatch& animations) {
  if (skins_.empty()) return {};
  const JsonValue& root = patch_.old().root();
  const std::vector<SkinnedNode> nodes = skinned_nodes(root);
  const std::set<std::size_t> compressed = compressed_skins(root, nodes);
  std::map<std::size_t, SlotMap> maps;
  bool has_lost_order = false;
  for (auto& [index, skin] : skins_) {
    if (skin.leaves.empty()) continue;
    const bool is_ordered = lists_parents_first(root.at("nodes"), root.at("skins")[index].at("joints"));
    const bool appends = is_ordered && !compressed.contains(index);
    has_lost_order |= is_ordered && !appends;
    PatchJson& joints = patch_.json()["skins"][index]["joints"];
    SlotMap map(joints.size());
    std::iota(map.begin(), map.end(), 0);
    for (const auto& [slot, leaf] : skin.leaves) {
      for (std::size_t i = 0; i < 16; ++i) skin.inverse_binds.push_back(skin.inverse_binds[16 * slot + i]);
      map[slot] = static_cast<std::uint32_t>(joints.size());
      joints.push_back(leaf);
      if (!appends) std::swap(joints[slot], joints.back());
    }
    if (appends) maps[index] = std::move(map);
  }
  if (!maps.empty()) write_joints(patch_, animations, nodes, maps);
  for (const auto& [index, skin] : skins_) {
    const std::size_t accessor = patch_.add_floats(Patch::Use::inverse_binds, skin.inverse_binds, 16);
    patch_.json()["skins"][index]["inverseBindMatrices"] = accessor;
  }
  if (!has_lost_order) return {};
  return {
      "its meshes are compressed, so a skin now lists children before their parents, which players such as "
      "raylib pose wrongly; to keep the order, repair the file before compressing it"};
}

}  // namespace riglint::gltf
