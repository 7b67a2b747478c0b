// A skin's clusters and the bind poses both say where each joint stood when it was bound. Autodesk's SDK goes
// by one matrix and Blender by another, so they all change together.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "formats/fbx/scene_patch.hpp"
#include "rig/origin.hpp"

namespace riglint::fbx {

class SkinPatch {
 public:
  SkinPatch(ScenePatch& patch, Program program) : patch_(patch), program_(program) {}

  /// The leaf takes its parent's weights in every skin.
  void add_leaf(const Object& parent, ObjectId leaf, const Affine& parent_from_leaf);
  /// About the model's rotation pivot.
  void change_inverse_binds(const Object& model, const Mat3& new_from_old);
  /// These two are for the mesh that a model shows.
  void transpose_inverse_binds(const Object& model);
  void normalise_weights(const Object& model);

  void finish();

 private:
  struct BoundLeaf {
    ObjectId id = 0;
    Affine parent_from_leaf;
  };

  [[nodiscard]] Affine old_from_new(const Object* model) const;
  [[nodiscard]] Affine with_scale_applied(const Object* model, const Affine& world_from_model) const;
  [[nodiscard]] Affine parent_from_bound_leaf(const Object* parent, const Affine& world_from_leaf) const;
  [[nodiscard]] const Object* armature_of(const Object& joint) const;
  void write_cluster(const Object& cluster);
  void add_empty_cluster(const Object& cluster, const Object& joint, const Affine& joint_from_mesh,
                         const Affine& world_from_joint, const std::optional<Affine>& armature);
  void write_pose(const Record& pose);

  ScenePatch& patch_;
  Program program_;
  std::map<const Object*, BoundLeaf> leaves_;  // by parent
  std::map<const Object*, Mat3> new_from_old_;
  std::set<const Object*> transposed_;  // clusters
};

}  // namespace riglint::fbx
