// Edits as changes to an FBX 7.x file. Models keep their ids, names, pivots and rotation orders, and leaves
// go at the end. This file turns a rig's ids into the file's, and edits the models; keys and skins have their
// own.
#include "formats/editor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "formats/fbx/binary.hpp"
#include "formats/fbx/import.hpp"
#include "formats/fbx/invariants.hpp"
#include "formats/fbx/patch_keys.hpp"
#include "formats/fbx/patch_skins.hpp"

namespace riglint {
namespace fbx {
namespace {

constexpr std::array<std::string_view, 3> geometric_properties{"GeometricTranslation", "GeometricRotation",
                                                               "GeometricScaling"};

NewRecord plain_inherit_property() {
  return property_record("InheritType", "enum", "", "", {std::int32_t{1}});
}

class SceneEditor {
 public:
  SceneEditor(const Scene& scene, const Rig& rig)
      : rig_(rig),
        import_{scene, find_authoring_program(scene.root())},
        patch_(scene),
        keys_(patch_, rig.clips),
        skins_(patch_, import_.program) {
    read_nodes(import_);
    for (const Node& node : rig.nodes) rests_.push_back(node.rest);
  }

  void operator()(const SetTrack& edit) {
    const Track& track = edit.track;
    keys_.set_keys(edit.clip, animatable(track.target, track.property), track.first_component, track.curve);
  }

  /// The curves stay, and hold the rest value: the static one may be a frame in mid-squash.
  void operator()(const RemoveTrack& edit) {
    const bool is_amount = edit.property == Property::parameter;
    const Animatable target = is_amount ? amount_of(edit.target) : animatable(edit.target, edit.property);
    std::vector<double> rest = target.unkeyed;
    if (edit.property == Property::scale && edit.target < rig_.nodes.size()) {
      if (const std::optional<Vec3>& bound = rig_.nodes[edit.target].bind_scale) {
        rest = {bound->x, bound->y, bound->z};
      }
    }
    if (keys_.has_keys(edit.clip, target)) keys_.set_keys(edit.clip, target, 0, constant_curve(rest));
  }

  void operator()(const SetRest& edit) {
    const Object& model = model_of(edit.node);
    if (edit.rotation && !edit.euler_deg) throw CannotPatch("FBX turns a node by Euler angles only");
    const auto set = [&](std::string_view name, const std::optional<Vec3>& wanted, Vec3& value) {
      if (wanted && *wanted != value) patch_.set_property(model, transform_property(name, value = *wanted));
    };
    Transform& rest = rests_[edit.node];
    set("Lcl Translation", edit.translation, rest.translation);
    set("Lcl Rotation", edit.euler_deg, rest.euler_deg);
    set("Lcl Scaling", edit.scale, rest.scale);
    if (edit.inherit && rest.inherit != Inherit::full) patch_.set_property(model, plain_inherit_property());
  }

  void operator()(const AddLeaf& edit) {
    const Object& parent = model_of(edit.parent);
    const ObjectId id = patch_.new_id();
    const Mat3 turn = rotation_from_quat(edit.rotation);
    const Transform rest{.euler_deg = euler_deg_from_rotation(turn, EulerOrder::xyz) + 0.0,
                         .scale = edit.scale};
    NewRecord properties{"Properties70"};
    for (const std::string_view name : {"RotationPivot", "ScalingPivot"}) {
      const Vec3& pivot = edit.scaling_pivot;
      if (pivot == Vec3{0.0}) break;
      properties.children.push_back(
          property_record(name, "Vector3D", "Vector", "", {pivot.x, pivot.y, pivot.z}));
    }
    properties.children.insert(
        properties.children.end(),
        {plain_inherit_property(),
         property_record("DefaultAttributeIndex", "int", "Integer", "", {std::int32_t{0}}),
         transform_property("Lcl Translation", rest.translation),
         transform_property("Lcl Rotation", rest.euler_deg), transform_property("Lcl Scaling", rest.scale)});

    // A second leaf finds that its parent draws nothing.
    const bool is_first = leaf_parents_.insert(edit.parent).second;
    if (is_first) skins_.add_leaf(parent, id, about(edit.scaling_pivot, scale_columns(turn, edit.scale)));
    const bool takes_mesh = is_first && shows_rigid_mesh(edit.parent);
    const std::string_view subtype = takes_mesh                                      ? "Mesh"
                                     : parent.is_joint() || parent.subtype == "Root" ? "LimbNode"
                                                                                     : "Null";
    if (takes_mesh) {
      move_mesh(parent, id, properties);
    } else {
      add_attribute(id, subtype, parent);
    }
    patch_.add_object(id, "Model", {"Model", edit.name}, subtype,
                      {{"Version", {std::int32_t{232}}},
                       std::move(properties),
                       {"Shading", {takes_mesh ? 'T' : 'Y'}},
                       {"Culling", {std::string("CullingOff")}}});
    patch_.connect(id, parent.id());
    leaves_.emplace_back(id, edit.name);
    rests_.push_back(rest);
  }

  void operator()(const ChangeInverseBinds& edit) {
    skins_.change_inverse_binds(model_of(edit.node), edit.new_from_old);
  }
  void operator()(const NormaliseWeights& edit) { skins_.normalise_weights(model_of(edit.node)); }
  void operator()(const TransposeInverseBinds& edit) { skins_.transpose_inverse_binds(model_of(edit.node)); }

  template <typename Other>
  void operator()(const Other& /*edit*/) {
    throw CannotPatch("FBX has no way to say this");
  }

  RecordChanges finish() && {
    skins_.finish();
    keys_.finish();
    return std::move(patch_).finish();
  }

 private:
  [[nodiscard]] const Object& model_of(NodeId node) const {
    if (node >= import_.models.size()) throw CannotPatch("a new leaf can only be keyed");
    return *import_.models[node];
  }

  [[nodiscard]] Animatable animatable(NodeId node, Property property) const {
    if (property != Property::translation && property != Property::euler_deg && property != Property::scale) {
      throw CannotPatch("FBX keys only a node's position, Euler angles and scale");
    }
    const Transform& rest = rests_.at(node);
    const auto [name, value] = property == Property::translation
                                   ? std::pair("Lcl Translation", rest.translation)
                               : property == Property::scale ? std::pair("Lcl Scaling", rest.scale)
                                                             : std::pair("Lcl Rotation", rest.euler_deg);
    const auto [id, owner] = node < rig_.nodes.size() ? std::pair(model_of(node).id(), rig_.nodes[node].name)
                                                      : leaves_[node - rig_.nodes.size()];
    return {id, name, {value.x, value.y, value.z}, owner};
  }

  /// Of a blend shape, in percent.
  Animatable amount_of(ParameterId parameter) {
    if (import_.rig.meshes.empty()) read_meshes(import_);
    for (const auto& [holder, id] : import_.amounts) {
      if (id != parameter) continue;
      return {holder.first->id(), holder.second, {100 * rig_.parameters[id].rest}, rig_.parameters[id].name};
    }
    throw CannotPatch("the weight belongs to no mesh of this file");
  }

  [[nodiscard]] bool shows_rigid_mesh(NodeId node) const {
    return std::ranges::any_of(rig_.parts,
                               [&](const Part& part) { return part.node == node && part.joints.empty(); });
  }

  /// A joint is drawn as large as its parent.
  void add_attribute(ObjectId model, std::string_view subtype, const Object& like) {
    const bool is_joint = subtype == "LimbNode";
    std::vector<NewRecord> children;
    const std::vector<const Object*> attributes = like.sources("NodeAttribute", subtype);
    if (!attributes.empty() && (*attributes.front()->record)["Properties70"].exists()) {
      children.push_back({.copy_of = &(*attributes.front()->record)["Properties70"]});
    }
    children.push_back({"TypeFlags", {std::string(is_joint ? "Skeleton" : "Null")}});
    const ObjectId id = patch_.new_id();
    patch_.add_object(id, "NodeAttribute", {"NodeAttribute", ""}, subtype, std::move(children));
    patch_.connect(id, model);
  }

  /// With its materials and its geometric transform. Blend shapes hang on the geometry, and come along.
  void move_mesh(const Object& from, ObjectId leaf, NewRecord& properties) {
    for (const Link& link : from.inputs) {
      const std::string_view type = link.source->type;
      if (link.property.empty() &&
          (type == "Geometry" || type == "Material" || type == "Texture" || type == "Deformer")) {
        patch_.reconnect(link, link.source->id(), leaf);
      }
    }
    for (const std::string_view name : geometric_properties) {
      const Record* own = from.properties.own(name);
      if (own == nullptr) continue;
      properties.children.push_back({.copy_of = own});
      patch_.remove(*own);
    }
    for (const std::string_view name : {"Show", "Visibility"}) {
      // A keyed visibility reaches the leaf from its parent, and a copy of one frame's would override it.
      const Record* own = from.properties.own(name);
      if (own != nullptr && std::ranges::count(from.inputs, name, &Link::property) == 0) {
        properties.children.push_back({.copy_of = own});
      }
    }
    if (!from.sources("NodeAttribute").empty()) return;
    patch_.set_subtype(from, "Null");
    add_attribute(from.id(), "Null", from);
  }

  const Rig& rig_;
  Import import_;
  ScenePatch patch_;
  KeyPatch keys_;
  SkinPatch skins_;
  std::vector<Transform> rests_;  // as edited so far, the leaves' too
  std::vector<std::pair<ObjectId, std::string>> leaves_;
  std::set<NodeId> leaf_parents_;
};

EditResult apply_edits(const Source& source, const Rig& rig, std::span<const Edit> edits) try {
  const std::string bytes = source.file.read();
  std::optional<TextPatch> text;
  if (!starts_as_binary(bytes)) text.emplace(bytes);
  const Document document(text ? text->text() : std::string_view(bytes));
  const Scene scene(document);
  SceneEditor editor(scene, rig);
  for (const Edit& edit : edits) std::visit(editor, edit.change);
  const RecordChanges changes = std::move(editor).finish();
  if (changes.empty()) return {};

  std::string patched = text ? patched_ascii(document, changes, *text) : patched_binary(document, changes);
  const std::string decoded = text ? decode_text(patched) : "";
  if (const auto rule = newly_broken_rule(document, Document(text ? std::string_view(decoded) : patched))) {
    throw CannotPatch(fmt::format("Autodesk's SDK might misread the result, since {}", *rule));
  }
  return std::vector<EditedFile>{{source.path, std::move(patched)}};
} catch (const CannotPatch& refusal) {
  return EditRefusal{EditRefusal::Kind::storage, refusal.what()};
}

}  // namespace
}  // namespace fbx

extern const Editor fbx_editor{
    .kinds = EditKinds{Edit::Kind::set_track, Edit::Kind::remove_track, Edit::Kind::set_rest,
                       Edit::Kind::add_leaf, Edit::Kind::change_inverse_binds, Edit::Kind::normalise_weights,
                       Edit::Kind::transpose_inverse_binds}
                 .with_bind_pose(),
    .apply = fbx::apply_edits};

}  // namespace riglint
