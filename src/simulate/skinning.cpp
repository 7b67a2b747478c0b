#include "simulate/skinning.hpp"
#include "simulate/surface.hpp"
#include "support/thread_scratch.hpp"

#include <algorithm>
#include <cmath>
#include <glm/ext/quaternion_common.hpp>
#include <limits>
#include <span>

namespace riglint {
namespace {

// Blending matrices thins a twisted joint, and blending dual quaternions does not. They hold no scale, so
// that is blended apart and applied first.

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

/// Moves each linearly skinned point in `out` towards its dual-quaternion place, by the vertex's share.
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

using JointMatrix = PosedMesh::JointMatrix;

/// Past this a float's square would overflow, so such a point counts as not finite.
constexpr float farthest = 1e18F;

Float4 to_float4(const Vec3& v, float w) {
  const Vec3f narrow = glm::clamp(v, -1e30, 1e30);
  return Float4{narrow.x, narrow.y, narrow.z, w};
}

JointMatrix to_floats(const Affine& a) {
  return {{to_float4(a.linear[0], 0), to_float4(a.linear[1], 0), to_float4(a.linear[2], 0),
           to_float4(a.translation, 1)}};
}

inline Float4 transformed(const JointMatrix& m, Float4 p) {
  return (m.columns[0] * p[0] + m.columns[2] * p[2]) + (m.columns[1] * p[1] + m.columns[3]);
}

RIGLINT_CPU_DISPATCH void skin_rigid(const JointMatrix& matrix, std::span<const Float4> positions,
                                     Float4* out) {
  const JointMatrix m = matrix;
  for (const Float4 position : positions) *out++ = transformed(m, position);
}

RIGLINT_CPU_DISPATCH void skin_blended(const WeldedMesh& mesh, const JointMatrix* palette,
                                       const Float4* positions, Float4* out) {
  const Influence* const first = mesh.influences.data();
  const Influence* influence = first;
  for (const std::uint32_t end : std::span(mesh.influence_starts).subspan(1)) {
    const Float4 position = *positions++;
    Float4 sum{};
    do {
      sum += transformed(palette[influence->joint], position) * influence->weight;
    } while (++influence != first + end);
    *out++ = sum;
  }
}

void skin_per_influence(const WeldedMesh& mesh, const JointMatrix* palette, const Float4* positions,
                        Float4 origin, Float4* out) {
  for (std::size_t v = 0; v < mesh.vertex_count; ++v) {
    Float4 sum{};
    for (std::uint32_t i = mesh.influence_starts[v]; i < mesh.influence_starts[v + 1]; ++i) {
      sum += transformed(palette[mesh.influences[i].joint], positions[i]) * mesh.influences[i].weight;
    }
    // The last lane holds the weights' sum. Where that is not 1, the origin was taken out that many times.
    out[v] = sum + origin * (sum[3] - 1);
  }
}

}  // namespace

double morph_weight(const Morph& morph, double amount) {
  const std::vector<Vec2>& points = morph.response;
  if (points.empty()) return amount;
  std::size_t i = 1;
  while (i + 1 < points.size() && points[i].x < amount) ++i;
  const Vec2 step = points[i] - points[i - 1];
  return step.x > 0 ? points[i - 1].y + step.y * (amount - points[i - 1].x) / step.x : points[i].y;
}

bool is_shown(const Part& part, const Pose& pose, Opacity opacity) {
  constexpr double invisible = 0.01;
  const std::vector<double>& parameters = pose.values.parameters;
  if (opacity == Opacity::even_swapped_out) return true;
  if (part.shown_by != no_id && parameters[part.shown_by] != part.shown_at) return false;
  if (std::ranges::any_of(part.switched_by, [&](ParameterId id) { return parameters[id] <= 0.5; })) {
    return false;
  }
  double alpha = part.opacity;
  for (const ParameterId id : part.faded_by) alpha *= parameters[id];
  return opacity == Opacity::any || alpha > invisible;
}

void PosedMesh::skin(const Surface& surface, const Pose& pose, Opacity opacity) {
  skin(surface, pose, surface.drawn_parts, opacity);
}

void PosedMesh::skin(const Surface& surface, const Pose& pose, const PartList& parts, Opacity opacity) {
  pieces_.clear();
  std::size_t count = 0;
  for (const std::uint32_t index : parts) {
    const Part& part = surface.rig.parts[index];
    const WeldedMesh& mesh = surface.meshes[part.mesh];
    if (mesh.vertex_count == 0 || !is_shown(part, pose, opacity)) continue;
    pieces_.push_back({&part, &mesh, count, index});
    count += mesh.vertex_count;
  }
  if (points_.size() < count) points_.resize(count);
  origin_ = Vec3{0.0};
  if (!pieces_.empty()) {
    for_each_influence(*pieces_[0].part, *pieces_[0].mesh, 0, [&](NodeId node, double /*weight*/) {
      if (is_finite(pose.drawn(node).translation)) origin_ = pose.drawn(node).translation;
    });
  }
  for (const Piece& piece : pieces_) skin_piece(piece, pose);
  find_bounds(count);
}

std::span<const Float4> PosedMesh::morphed_positions(const Piece& piece, const Pose& pose) {
  std::span<const Float4> positions = piece.mesh->positions;
  for (std::size_t m = 0; m < piece.mesh->morphs.size(); ++m) {
    const Morph& morph = piece.mesh->morphs[m];
    const ParameterId parameter = piece.part->morph_parameters[m];
    const double weight = parameter == no_id ? 0 : morph_weight(morph, pose.values.parameters[parameter]);
    if (weight == 0) continue;
    if (positions.data() != morphed_.data()) morphed_.assign(positions.begin(), positions.end());
    positions = morphed_;
    const auto narrow = static_cast<float>(std::clamp(weight, -1e30, 1e30));
    for (std::size_t i = 0; i < morph.indices.size(); ++i) {
      const Vec3f& offset = morph.offsets[i];
      morphed_[morph.indices[i]] += Float4{offset.x, offset.y, offset.z, 0} * narrow;
    }
  }
  return positions;
}

void PosedMesh::skin_piece(const Piece& piece, const Pose& pose) {
  const Part& part = *piece.part;
  const WeldedMesh& mesh = *piece.mesh;
  const bool rigid = mesh.influences.empty() || (part.joints.empty() && !mesh.position_per_influence);
  const auto place = [&](std::size_t slot, NodeId node, const Affine& node_from_mesh) {
    Affine& matrix = world_from_mesh_[slot] = pose.drawn(node) * node_from_mesh;
    matrix.translation -= origin_;
    palette_[slot] = to_floats(matrix);
  };
  if (palette_.size() <= part.joints.size()) {
    world_from_mesh_.resize(part.joints.size() + 1);
    palette_.resize(part.joints.size() + 1);
  }
  place(0, part.node, part.node_from_mesh);
  // The many parts of one character each list the whole skeleton, and use little of it.
  for (const std::uint32_t slot : rigid ? std::span<const std::uint32_t>{} : mesh.used_joints) {
    place(slot, part.joints[slot - 1].node, part.joints[slot - 1].node_from_mesh);
  }

  const std::span<const Float4> positions = morphed_positions(piece, pose);
  Float4* out = points_.data() + piece.first_point;
  if (rigid) return skin_rigid(palette_[0], positions, out);
  if (mesh.position_per_influence) {
    return skin_per_influence(mesh, palette_.data(), positions.data(), to_float4(origin_, 0), out);
  }
  skin_blended(mesh, palette_.data(), positions.data(), out);
  if (!mesh.dual_quaternion_shares.empty()) mix_in_dual_quaternions(mesh, world_from_mesh_, positions, out);
}

void PosedMesh::find_bounds(std::size_t count) {
  const std::span<const Float4> all(points_.data(), count);
  const Float4 far = Float4{} + farthest;
  Float4 low = far;
  Float4 high = -far;
  Int4 finite = Int4{} - 1;
  for (const Float4 p : all) {
    low = p < low ? p : low;
    high = p > high ? p : high;
    finite &= (p < far) & (p > -far);
  }
  all_finite_ = lane_bits(finite) == 15;
  if (!all_finite_) {
    low = far;
    high = -far;
    for (std::size_t i = 0; i < count; ++i) {
      Float4& p = points_[i];
      if (lane_bits((p < far) & (p > -far)) != 15) p = Float4{} + std::numeric_limits<float>::quiet_NaN();
      low = p < low ? p : low;
      high = p > high ? p : high;
    }
  }
  const bool any = low[0] <= high[0];
  low_ = any ? origin_ + Vec3{low[0], low[1], low[2]} : Vec3{1.0};
  high_ = any ? origin_ + Vec3{high[0], high[1], high[2]} : Vec3{0.0};
}

}  // namespace riglint
