// Edits as changes to a glTF document. Nodes keep their names and indices, and a leaf takes its parent's
// place in each skin's list of joints, so that no vertex is touched.
#include "formats/gltf/editor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "formats/gltf/accessors.hpp"
#include "formats/gltf/extensions.hpp"
#include "formats/gltf/patch_animations.hpp"

namespace riglint {
namespace gltf {
namespace {

PatchJson json_of(const Vec3& v) { return {v.x, v.y, v.z}; }

PatchJson json_of(const Quat& rotation) {
  const Quat q = glm::normalize(rotation);
  return {q.x, q.y, q.z, q.w};
}

/// A skin that has changed. It gets inverse binds of its own, since skins may share them.
struct EditedSkin {
  std::vector<double> inverse_binds;
  std::vector<std::size_t> copied_slots;  // for each joint that was added at the end, the slot that it had
};

class DocumentEditor {
 public:
  DocumentEditor(const Source& source, const Rig& rig)
      : rig_(rig),
        patch_(source),
        animations_(patch_),
        old_nodes_(patch_.old().root().array_or_empty("nodes")) {
    const JsonValue skins = patch_.old().root().array_or_empty("skins");
    for (std::size_t skin = 0; skin < skins.size(); ++skin) {
      const JsonValue joints = skins[skin].array_or_empty("joints");
      for (std::size_t slot = 0; slot < joints.size(); ++slot) {
        slots_[joints[slot].count()].emplace_back(skin, slot);
      }
    }
  }

  void operator()(const SetTrack& edit) {
    const Track& track = edit.track;
    const bool is_rotation = track.property == Property::rotation;
    if ((!is_rotation && track.property != Property::translation && track.property != Property::scale) ||
        track.curve.width != (is_rotation ? 4U : 3U)) {
      throw CannotPatch("glTF keys only whole translations, quaternions and scales");
    }
    if (track.target < rig_.nodes.size()) split_matrix(track.target);
    animations_.set_keys(own_clip(edit.clip), index_of(track.target), track.property, track.curve);
  }

  /// The channel stays, and holds the rest value.
  void operator()(const RemoveTrack& edit) {
    if (edit.property == Property::parameter) return hold_weight(edit);
    const Transform& rest = rig_.nodes.at(edit.target).rest;
    const PatchJson value = edit.property == Property::rotation ? json_of(rest.rotation)
                            : edit.property == Property::scale  ? json_of(rest.scale)
                                                                : json_of(rest.translation);
    (*this)(SetTrack{edit.clip,
                     {edit.property, edit.target, 0, constant_curve(value.get<std::vector<double>>())}});
  }

  void operator()(const SetRest& edit) {
    squared_.insert(edit.node);
    split_matrix(edit.node);
    PatchJson& node = node_json(edit.node);
    const Transform& old = rig_.nodes[edit.node].rest;
    if (edit.translation && edit.translation != old.translation) {
      node["translation"] = json_of(*edit.translation);
    }
    if (edit.rotation && edit.rotation != old.rotation) node["rotation"] = json_of(*edit.rotation);
    if (edit.scale && edit.scale != old.scale) node["scale"] = json_of(*edit.scale);
  }

  void operator()(const AddLeaf& edit) {
    const std::size_t parent = index_of(edit.parent);
    const std::size_t index = patch_.json()["nodes"].size();
    PatchJson leaf = {{"name", edit.name}};
    if (edit.rotation != Quat{1, 0, 0, 0}) leaf["rotation"] = json_of(edit.rotation);
    if (edit.scale != Vec3{1.0}) leaf["scale"] = json_of(edit.scale);
    if (old_nodes_[parent].find("mesh") && !old_nodes_[parent].find("skin")) {
      move_mesh(edit.parent, leaf);
      animations_.move_weights(parent, index);
    }
    node_json(edit.parent)["children"].push_back(index);
    patch_.json()["nodes"].push_back(std::move(leaf));
    leaves_.push_back(index);
    for (const auto& [skin, slot] : slots_[parent]) {
      edited_skin(skin).copied_slots.push_back(slot);
      PatchJson& joints = patch_.json()["skins"][skin]["joints"];
      joints[slot] = index;
      joints.push_back(parent);
    }
  }

  void operator()(const ChangeInverseBinds& edit) {
    for (const auto& [skin, slot] : slots_[index_of(edit.node)]) {
      double* matrix = &edited_skin(skin).inverse_binds[16 * slot];
      for (double* column = matrix; column < matrix + 16; column += 4) {
        const Vec3 changed = edit.new_from_old * Vec3{column[0], column[1], column[2]};
        for (int row = 0; row < 3; ++row) column[row] = changed[row];
      }
    }
  }

  void operator()(const SetInherit& /*edit*/) { throw CannotPatch("glTF has no inherit modes"); }
  void operator()(const SetDeformerStage& /*edit*/) { throw CannotPatch("glTF has no deformers"); }
  void operator()(const SetDeformerPivot& /*edit*/) { throw CannotPatch("glTF has no deformers"); }

  std::string finish() {
    for (auto& [index, skin] : skins_) {
      for (const std::size_t slot : skin.copied_slots) {
        for (std::size_t i = 0; i < 16; ++i) skin.inverse_binds.push_back(skin.inverse_binds[16 * slot + i]);
      }
      const std::size_t accessor = patch_.add_accessor(skin.inverse_binds, 16);
      patch_.json()["skins"][index]["inverseBindMatrices"] = accessor;
    }
    return patch_.finish();
  }

 private:
  [[nodiscard]] std::size_t index_of(NodeId node) const {
    if (node >= rig_.nodes.size()) return leaves_.at(node - rig_.nodes.size());
    if (rig_.nodes[node].file_index >= old_nodes_.size()) {
      throw CannotPatch(
          fmt::format("{} is drawn by GPU instancing, and has no node to edit", rig_.nodes[node].name));
    }
    return rig_.nodes[node].file_index;
  }

  std::size_t own_clip(std::size_t clip) {
    if (clip >= patch_.old().root().array_or_empty("animations").size()) {
      throw CannotPatch(fmt::format("the clip {} is not in this file", rig_.clips.at(clip).name));
    }
    return clip;
  }

  PatchJson& node_json(NodeId node) { return patch_.json()["nodes"][index_of(node)]; }

  /// A node with a matrix may not be animated.
  void split_matrix(NodeId id) {
    const Node& node = rig_.nodes[id];
    if (node.baked_axes && !squared_.contains(id)) {
      throw CannotPatch(fmt::format("{} cannot be keyed while its matrix holds shear", node.name));
    }
    PatchJson& json = node_json(id);
    if (json.erase("matrix") == 0) return;
    json["translation"] = json_of(node.rest.translation);
    json["rotation"] = json_of(node.rest.rotation);
    json["scale"] = json_of(node.rest.scale);
  }

  void move_mesh(NodeId from, PatchJson& leaf) {
    const JsonValue old = old_nodes_[index_of(from)];
    const auto refuse_for = [&](const JsonValue& owner, std::string_view name) {
      if (extension(owner, name)) {
        throw CannotPatch(fmt::format("{} ties the mesh of {} to its node", name, rig_.nodes[from].name));
      }
    };
    refuse_for(old, "EXT_mesh_gpu_instancing");
    refuse_for(old, "MSFT_lod");
    refuse_for(patch_.old().root(), "VRMC_vrm");
    PatchJson& node = node_json(from);
    for (const char* key : {"mesh", "weights"}) {
      if (node.contains(key)) leaf[key] = node[key];
      node.erase(key);
    }
  }

  void hold_weight(const RemoveTrack& edit) {
    for (const Part& part : rig_.parts) {
      const auto found = std::ranges::find(part.morph_parameters, edit.target);
      if (found == part.morph_parameters.end()) continue;
      return animations_.hold_weight(own_clip(edit.clip), index_of(part.node),
                                     static_cast<std::size_t>(found - part.morph_parameters.begin()),
                                     rig_.parameters[edit.target].rest);
    }
    throw CannotPatch("the weight belongs to no mesh of this file");
  }

  EditedSkin& edited_skin(std::size_t index) {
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

  const Rig& rig_;
  Patch patch_;
  AnimationPatch animations_;
  JsonValue old_nodes_;
  std::map<std::size_t, std::vector<std::pair<std::size_t, std::size_t>>> slots_;  // by node: skin and slot
  std::map<std::size_t, EditedSkin> skins_;
  std::vector<std::size_t> leaves_;  // their indices in the file
  std::set<NodeId> squared_;
};

EditResult apply_edits(const Source& source, const Rig& rig, std::span<const Edit> edits) try {
  DocumentEditor editor(source, rig);
  for (const Edit& edit : edits) std::visit(editor, edit.change);
  return std::vector<EditedFile>{{source.path, editor.finish()}};
} catch (const CannotPatch& refusal) {
  return EditRefusal{EditRefusal::Kind::storage, refusal.what()};
} catch (const PatchJson::exception&) {
  // The reader takes null for an absent value, and passes over what lies outside the scene.
  return EditRefusal{EditRefusal::Kind::storage, "its JSON has a value of the wrong type; export it again"};
}

}  // namespace
}  // namespace gltf

const Editor gltf_editor{.kinds = {Edit::Kind::set_track, Edit::Kind::remove_track, Edit::Kind::set_rest,
                                   Edit::Kind::add_leaf, Edit::Kind::change_inverse_binds},
                         .apply = gltf::apply_edits};

}  // namespace riglint
