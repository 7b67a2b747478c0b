// Edits as changes to a glTF document. Nodes keep their names and indices, and leaves go at the end. This
// file turns a rig's ids into the file's, and edits the nodes; `patch.hpp` has the rest.
#include <fmt/format.h>

#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "formats/editor.hpp"
#include "formats/gltf/extensions.hpp"
#include "formats/gltf/patch.hpp"

namespace riglint {
namespace gltf {
namespace {

PatchJson json_of(const Vec3& v) { return {v.x, v.y, v.z}; }

PatchJson json_of(const Quat& rotation) {
  const Quat q = glm::normalize(rotation);
  return {q.x, q.y, q.z, q.w};
}

Curve held_at(const Transform& rest, Property property) {
  const PatchJson value = property == Property::rotation ? json_of(rest.rotation)
                          : property == Property::scale  ? json_of(rest.scale)
                                                         : json_of(rest.translation);
  return constant_curve(value.get<std::vector<double>>());
}

class DocumentEditor {
 public:
  DocumentEditor(const Source& source, const Rig& rig)
      : rig_(rig),
        patch_(source),
        animations_(patch_),
        skins_(patch_),
        old_nodes_(patch_.old().root().array_or_empty("nodes")) {
    for (const Node& node : rig.nodes) rests_.push_back(node.rest);
    for (const Part& part : rig.parts) {
      for (std::size_t weight = 0; weight < part.morph_parameters.size(); ++weight) {
        weights_.try_emplace(part.morph_parameters[weight], part.node, weight);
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
    split_matrix(track.target);
    removed_.erase({edit.clip, track.target, track.property});
    animations_.set_keys(own_clip(edit.clip), index_of(track.target), track.property, track.curve);
  }

  void operator()(const RemoveTrack& edit) {
    if (edit.property == Property::parameter) return hold_weight(edit);
    if (!animations_.has_keys(own_clip(edit.clip), index_of(edit.target), edit.property)) return;
    split_matrix(edit.target);
    removed_.emplace(edit.clip, edit.target, edit.property);
  }

  void operator()(const SetRest& edit) {
    squared_.insert(edit.node);
    split_matrix(edit.node);
    const auto set = [&](const char* key, const auto& wanted, auto& value) {
      if (wanted && *wanted != value) node_json(edit.node)[key] = json_of(value = *wanted);
    };
    Transform& rest = rests_.at(edit.node);
    set("translation", edit.translation, rest.translation);
    set("rotation", edit.rotation, rest.rotation);
    set("scale", edit.scale, rest.scale);
  }

  void operator()(const AddLeaf& edit) {
    const std::size_t parent = index_of(edit.parent);
    if (edit.parent >= rig_.nodes.size()) throw CannotPatch("a new leaf cannot have a leaf of its own");
    const std::size_t index = patch_.json()["nodes"].size();
    PatchJson leaf = {{"name", edit.name}};
    if (edit.rotation != Quat{1, 0, 0, 0}) leaf["rotation"] = json_of(edit.rotation);
    if (edit.scale != Vec3{1.0}) leaf["scale"] = json_of(edit.scale);
    // A second leaf finds that its parent draws nothing.
    if (leaf_parents_.insert(parent).second) {
      skins_.add_leaf(parent, index);
      if (old_nodes_[parent].find("mesh") && !old_nodes_[parent].find("skin")) {
        move_mesh(edit.parent, leaf);
        animations_.move_weights(parent, index);
      }
    }
    node_json(edit.parent)["children"].push_back(index);
    patch_.json()["nodes"].push_back(std::move(leaf));
    leaves_.push_back(index);
    rests_.push_back({.rotation = edit.rotation, .scale = edit.scale});
  }

  void operator()(const ChangeInverseBinds& edit) {
    skins_.change_inverse_binds(index_of(edit.node), edit.new_from_old);
  }

  void operator()(const NormaliseWeights& edit) {
    skins_.normalise_weights(old_nodes_[index_of(edit.node)].at("mesh").count());
  }

  void operator()(const TransposeInverseBinds& edit) {
    skins_.transpose_inverse_binds(old_nodes_[index_of(edit.node)].at("skin").count());
  }

  void operator()(const MoveOrigin& /*edit*/) { throw CannotPatch("glTF has no sprites"); }
  void operator()(const SetResetKey& /*edit*/) { throw CannotPatch("glTF has no RESET"); }
  void operator()(const SetInherit& /*edit*/) { throw CannotPatch("glTF has no inherit modes"); }
  void operator()(const SetDeformerStage& /*edit*/) { throw CannotPatch("glTF has no deformers"); }
  void operator()(const SetDeformerPivot& /*edit*/) { throw CannotPatch("glTF has no deformers"); }

  EditedFile finish(const Path& path) {
    // The channel of a removed track stays, and holds the rest value, which is only now known.
    for (const auto& [clip, node, property] : removed_) {
      animations_.set_keys(clip, index_of(node), property, held_at(rests_[node], property));
    }
    animations_.finish();
    std::vector<std::string> notices = skins_.finish(animations_);
    return {path, patch_.finish(), std::move(notices)};
  }

 private:
  [[nodiscard]] std::size_t index_of(NodeId node) const {
    if (node >= rig_.nodes.size()) return leaves_.at(node - rig_.nodes.size());
    if (rig_.nodes[node].place.index >= old_nodes_.size()) {
      throw CannotPatch(
          fmt::format("{} is drawn by GPU instancing, and has no node to edit", rig_.nodes[node].name));
    }
    return rig_.nodes[node].place.index;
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
    if (id >= rig_.nodes.size()) return;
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
    const auto found = weights_.find(edit.target);
    if (found == weights_.end()) throw CannotPatch("the weight belongs to no mesh of this file");
    const auto [node, weight] = found->second;
    animations_.hold_weight(own_clip(edit.clip), index_of(node), weight, rig_.parameters[edit.target].rest);
  }

  const Rig& rig_;
  Patch patch_;
  AnimationPatch animations_;
  SkinPatch skins_;
  JsonValue old_nodes_;
  std::map<std::uint32_t, std::pair<NodeId, std::size_t>> weights_;  // by parameter: the node, and which
  std::vector<Transform> rests_;                                     // as edited so far, the leaves' too
  std::vector<std::size_t> leaves_;                                  // their indices in the file
  std::set<std::size_t> leaf_parents_;
  std::set<NodeId> squared_;
  std::set<std::tuple<std::size_t, NodeId, Property>> removed_;  // tracks, by clip first
};

EditResult apply_edits(const Source& source, const Rig& rig, std::span<const Edit> edits) try {
  DocumentEditor editor(source, rig);
  for (const Edit& edit : edits) std::visit(editor, edit.change);
  return std::vector<EditedFile>{editor.finish(source.path)};
} catch (const CannotPatch& refusal) {
  return EditRefusal{EditRefusal::Kind::storage, refusal.what()};
} catch (const PatchJson::exception&) {
  // The reader takes null for an absent value, and passes over what lies outside the scene.
  return EditRefusal{EditRefusal::Kind::storage, "its JSON has a value of the wrong type; export it again"};
}

}  // namespace
}  // namespace gltf

extern const Editor gltf_editor{
    .kinds = EditKinds{Edit::Kind::set_track, Edit::Kind::remove_track, Edit::Kind::set_rest,
                       Edit::Kind::add_leaf, Edit::Kind::change_inverse_binds, Edit::Kind::normalise_weights,
                       Edit::Kind::transpose_inverse_binds}
                 .with_ramped_steps(),
    .apply = gltf::apply_edits};

}  // namespace riglint
