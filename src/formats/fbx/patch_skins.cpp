#include "formats/fbx/patch_skins.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "formats/fbx/import.hpp"

namespace riglint::fbx {
namespace {

/// Those of the skin that the reader plays: the first.
std::vector<const Object*> clusters_of(const Object& model) {
  std::vector<const Object*> holders = model.sources("Geometry");
  holders.push_back(&model);
  for (const Object* holder : holders) {
    const std::vector<const Object*> skins = holder->sources("Deformer", "Skin");
    if (!skins.empty()) return skins.front()->sources("Deformer", "Cluster");
  }
  throw CannotPatch(fmt::format("{} has no skin in this file", model.name));
}

/// Reads row by row where it must, and only a matrix whose bottom row shows that it was written so.
std::optional<Affine> matrix_in(const Record& record, bool may_be_transposed, bool always = false) {
  const std::vector<double> m = record.numbers();
  if (m.size() != 16 || !may_be_transposed || (!always && !odd_bind_row(0, m.data()))) {
    return read_matrix(record);
  }
  return Affine{{{m[0], m[4], m[8]}, {m[1], m[5], m[9]}, {m[2], m[6], m[10]}}, {m[3], m[7], m[11]}};
}

/// 1 for a turn with an even scale.
double unevenness(const Mat3& axes) {
  const Vec3 radii = principal_stretch(axes).factors;
  return largest(radii) / smallest_size(radii, 3);
}

}  // namespace

void SkinPatch::add_leaf(const Object& parent, ObjectId leaf, const Affine& parent_from_leaf) {
  leaves_[&parent] = {leaf, parent_from_leaf};
}

void SkinPatch::change_inverse_binds(const Object& model, const Mat3& new_from_old) {
  Mat3& so_far = new_from_old_.try_emplace(&model, 1.0).first->second;
  so_far = new_from_old * so_far;
}

void SkinPatch::transpose_inverse_binds(const Object& model) {
  const std::vector<const Object*> clusters = clusters_of(model);
  transposed_.insert(clusters.begin(), clusters.end());
}

void SkinPatch::normalise_weights(const Object& model) {
  const std::vector<const Object*> clusters = clusters_of(model);
  const auto for_each_weight = [](const Object& cluster, auto visit) {
    const std::vector<std::int64_t> vertices = (*cluster.record)["Indexes"].integers();
    std::vector<double> weights = (*cluster.record)["Weights"].numbers();
    for (std::size_t i = 0; i < std::min(vertices.size(), weights.size()); ++i) {
      if (weights[i] > 0 && std::isfinite(weights[i])) visit(vertices[i], weights[i]);
    }
    return weights;
  };
  std::map<std::int64_t, double> sums;
  for (const Object* cluster : clusters) {
    for_each_weight(*cluster, [&](std::int64_t vertex, double weight) { sums[vertex] += weight; });
  }
  for (const Object* cluster : clusters) {
    bool changes = false;
    std::vector<double> weights = for_each_weight(*cluster, [&](std::int64_t vertex, double& weight) {
      if (!WeightSum{.sum = static_cast<float>(std::min(sums[vertex], 1e30))}.is_odd()) return;
      weight /= sums[vertex];
      changes = true;
    });
    if (changes) patch_.set_child(*cluster->record, {"Weights", {std::move(weights)}});
  }
}

Affine SkinPatch::old_from_new(const Object* model) const {
  const auto found = new_from_old_.find(model);
  if (found == new_from_old_.end()) return {};
  return inverse(about(model->properties.vector("RotationPivot", 0), found->second)).value_or(Affine{});
}

/// A scale that came after the binding is not in the matrix. Taking it out would leave shear there, which the
/// SDK cannot hold.
Affine SkinPatch::with_scale_applied(const Object* model, const Affine& world_from_model) const {
  const Affine applied = world_from_model * old_from_new(model);
  return unevenness(applied.linear) < unevenness(world_from_model.linear) ? applied : world_from_model;
}

/// A leaf is bound where its parent was. If that was stretched, as the leaf now is, the parent no longer is.
Affine SkinPatch::parent_from_bound_leaf(const Object* parent, const Affine& world_from_leaf) const {
  const Affine& at_rest = leaves_.at(parent).parent_from_leaf;
  const std::optional<Affine> leaf_from_parent = inverse(at_rest);
  const bool was_stretched = leaf_from_parent && unevenness((world_from_leaf * *leaf_from_parent).linear) <
                                                     unevenness(world_from_leaf.linear) - 1e-6;
  return was_stretched ? at_rest : Affine{};
}

/// Blender writes the armature's bind matrix into each cluster, with no link to it.
const Object* SkinPatch::armature_of(const Object& joint) const {
  const Object* model = program_ == Program::blender ? &joint : nullptr;
  while (model != nullptr && model->is_joint()) model = parent_of(*model);
  return model;
}

void SkinPatch::write_cluster(const Object& cluster) {
  const auto link = std::ranges::find_if(
      cluster.inputs, [](const Link& each) { return each.property.empty() && each.source->type == "Model"; });
  if (link == cluster.inputs.end()) return;
  const Object* joint = link->source;
  const bool is_transposed = transposed_.contains(&cluster);
  const bool is_rebound = is_transposed || new_from_old_.contains(joint);
  const bool moves_armature = new_from_old_.contains(armature_of(*joint));
  if (!is_rebound && !moves_armature && !leaves_.contains(joint)) return;

  const Record& record = *cluster.record;
  const Affine old_world = matrix_in(record["TransformLink"], is_transposed).value_or(Affine{});
  const Affine world_from_joint = with_scale_applied(joint, old_world);
  const Affine joint_from_mesh =
      inverse(old_from_new(joint)).value_or(Affine{}) *
      matrix_in(record["Transform"], is_transposed, true).value_or(inverse(old_world).value_or(Affine{}));
  if (is_rebound) {
    patch_.set_child(record, matrix_record("Transform", joint_from_mesh));
    patch_.set_child(record, matrix_record("TransformLink", world_from_joint));
  }
  std::optional<Affine> armature = read_matrix(record["TransformAssociateModel"]);
  if (armature && moves_armature) {
    armature = with_scale_applied(armature_of(*joint), *armature);
    patch_.set_child(record, matrix_record("TransformAssociateModel", *armature));
  }
  const auto leaf = leaves_.find(joint);
  if (leaf == leaves_.end() || record["Weights"].numbers().empty()) return;
  patch_.reconnect(*link, leaf->second.id, cluster.id());
  const Affine parent_from_leaf = parent_from_bound_leaf(joint, world_from_joint);
  add_empty_cluster(cluster, *joint, parent_from_leaf * joint_from_mesh,
                    world_from_joint * inverse(parent_from_leaf).value_or(Affine{}), armature);
}

/// Importers take a skeleton's rest pose from the clusters, so a joint that gives up its weights keeps one.
void SkinPatch::add_empty_cluster(const Object& cluster, const Object& joint, const Affine& joint_from_mesh,
                                  const Affine& world_from_joint, const std::optional<Affine>& armature) {
  std::vector<NewRecord> children{{"Version", {std::int32_t{100}}},
                                  {"UserData", {std::string(), std::string()}}};
  if (const Record& mode = (*cluster.record)["Mode"]; mode.exists()) children.push_back({.copy_of = &mode});
  children.push_back(matrix_record("Transform", joint_from_mesh));
  children.push_back(matrix_record("TransformLink", world_from_joint));
  if (armature) children.push_back(matrix_record("TransformAssociateModel", *armature));
  const ObjectId id = patch_.new_id();
  patch_.add_object(id, "Deformer", {"SubDeformer", joint.name}, "Cluster", std::move(children));
  for (const Link& link : cluster.outputs) {
    if (link.destination->subtype == "Skin") patch_.connect(id, link.destination->id());
  }
  patch_.connect(joint.id(), id);
}

void SkinPatch::write_pose(const Record& pose) {
  std::int32_t count = 0;
  bool has_grown = false;
  for (const Record& entry : pose.children) {
    if (entry.name != "PoseNode") continue;
    ++count;
    const Object* model = patch_.scene.find(entry["Node"].value());
    const auto leaf = leaves_.find(model);
    if (leaf == leaves_.end() && !new_from_old_.contains(model)) continue;
    const std::optional<Affine> old = read_matrix(entry["Matrix"]);
    if (!old) continue;
    Affine world = with_scale_applied(model, *old);
    if (leaf != leaves_.end()) {
      patch_.add_child(pose, {"PoseNode", {}, {{"Node", {leaf->second.id}}, matrix_record("Matrix", world)}});
      ++count;
      has_grown = true;
      world = world * inverse(parent_from_bound_leaf(model, world)).value_or(Affine{});
    }
    if (world != *old) patch_.set_child(entry, matrix_record("Matrix", world));
  }
  if (has_grown) patch_.set_child(pose, {"NbPoseNodes", {count}});
}

void SkinPatch::finish() {
  for (const Object& object : patch_.scene.objects()) {
    if (object.type == "Deformer" && object.subtype == "Cluster") write_cluster(object);
    if (object.type == "Pose" && object.subtype == "BindPose") write_pose(*object.record);
  }
}

}  // namespace riglint::fbx
