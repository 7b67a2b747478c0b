#include "simulate/dual_quaternion.hpp"

#include <glm/ext/quaternion_common.hpp>

#include <algorithm>
#include <cmath>

#include "support/thread_scratch.hpp"

namespace riglint {
namespace {

/// A rigid motion, and the scale that comes before it, which a dual quaternion cannot hold.
struct ScaledMotion {
  Quat real{0, 0, 0, 0};
  Quat dual{0, 0, 0, 0};
  Vec3 scale{0.0};
};

ScaledMotion split(const Affine& matrix) {
  Vec3 scale = column_lengths(matrix.linear);
  if (glm::determinant(matrix.linear) < 0) scale.x = -scale.x;
  Mat3 turn{1.0};
  for (int axis = 0; axis < 3; ++axis) {
    if (scale[axis] != 0) turn[axis] = matrix.linear[axis] / scale[axis];
  }
  const Quat real = glm::normalize(quat_from_rotation(turn));
  return {real, Quat(0, matrix.translation) * real * 0.5, scale};
}

}  // namespace

void mix_in_dual_quaternions(const WeldedMesh& mesh, std::span<const Affine> world_from_mesh,
                             std::span<const Float4> positions, Float4* out) {
  auto& motions = thread_scratch<std::vector<ScaledMotion>>();
  motions.resize(world_from_mesh.size());
  motions[0] = split(world_from_mesh[0]);
  for (const std::uint32_t joint : mesh.used_joints) motions[joint] = split(world_from_mesh[joint]);
  for (std::size_t v = 0; v < mesh.vertex_count; ++v) {
    const float share = mesh.dual_quaternion_shares[v];
    if (share == 0) continue;
    const std::span<const Influence> influences(mesh.influences.data() + mesh.influence_starts[v],
                                                mesh.influences.data() + mesh.influence_starts[v + 1]);
    const Quat& heaviest = motions[std::ranges::max(influences, {}, &Influence::weight).joint].real;
    ScaledMotion blend;
    for (const Influence& influence : influences) {
      const ScaledMotion& motion = motions[influence.joint];
      const double weight = influence.weight;
      const double signed_weight = glm::dot(motion.real, heaviest) < 0 ? -weight : weight;
      blend.real += motion.real * signed_weight;
      blend.dual += motion.dual * signed_weight;
      blend.scale += motion.scale * weight;
    }
    const double length2 = glm::dot(blend.real, blend.real);
    if (!std::isnormal(length2)) continue;
    const Quat shift = blend.dual * glm::conjugate(blend.real) * (2 / length2);
    const Vec3 position{positions[v][0], positions[v][1], positions[v][2]};
    const Vec3f moved = glm::clamp(
        rotation_from_quat(blend.real) * (blend.scale * position) + Vec3{shift.x, shift.y, shift.z}, -1e30,
        1e30);
    out[v] += (Float4{moved.x, moved.y, moved.z, 1} - out[v]) * share;
  }
}

}  // namespace riglint
