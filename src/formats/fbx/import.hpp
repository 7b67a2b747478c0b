#pragma once

#include <map>
#include <unordered_map>

#include "formats/fbx/scene.hpp"

#include "rig/rig.hpp"

namespace riglint::fbx {

/// A rig in the making, and which of its pieces each object became.
struct Import {
  const Scene& scene;
  Program program = Program::unknown;
  Rig rig;
  std::vector<const Object*> models;  // one per node of the rig
  std::unordered_map<const Object*, NodeId> nodes;
  /// The amounts of blend shapes, by the object and the property that hold them.
  std::map<std::pair<const Object*, std::string_view>, ParameterId> amounts;
  /// Where each skinned mesh's node stood in the world when it was bound.
  std::map<NodeId, Affine> skins_bound_at;
  /// What was left out, and from which objects.
  std::map<std::string, std::vector<std::string>> omissions;
  double steps = 0;

  /// Objects can be shared at every level, so a small file could multiply the links that we follow.
  void count_steps(std::size_t count) {
    capacity::require(steps += static_cast<double>(count), {20'000'000, "links to follow"}, "the scene");
  }
  void leave_out(std::string_view feature, const std::string& object_name) {
    omissions[std::string(feature)].push_back(object_name);
  }
};

/// The steps, in their order.
void read_nodes(Import& import);
void read_meshes(Import& import);
void read_takes(Import& import, double fps);
void note_moved_skins(Import& import);
void find_bind_scales(Import& import);

/// Whether a model's pre-rotation, post-rotation and rotation order count.
bool uses_rotation_space(const Object& model);

/// Nothing unless the record holds 16 numbers.
std::optional<Affine> read_matrix(const Record& record);

Program find_authoring_program(const Record& root);

}  // namespace riglint::fbx
