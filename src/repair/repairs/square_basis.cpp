#include "repair/repairs/square_basis.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "repair/repairs/clip_keys.hpp"

namespace riglint {
namespace {

/// An axis points at a child that lies within about 8 degrees of it.
constexpr double least_pointing_cosine = 0.99;
/// Most programs lay a bone along y, so of equals that comes first.
constexpr std::array axes_by_preference{1, 0, 2};

int largest_axis(const Vec3& v) {
  constexpr double noise = 1e-4;
  const double least = largest(v) * (1 - noise);
  const auto found = std::ranges::find_if(axes_by_preference, [&](int axis) { return v[axis] >= least; });
  return found == axes_by_preference.end() ? axes_by_preference[0] : *found;
}

}  // namespace

int bone_axis(const RigFacts& facts, NodeId node) {
  const Rig& rig = facts.rig();
  Vec3 cosines{0.0};
  for (const NodeId child : facts.children(node)) {
    const Vec3 way = rest_local(rig, child).matrix() * joint_point(rig, child) - joint_point(rig, node);
    if (glm::length(way) > 0) cosines = glm::max(cosines, glm::abs(glm::normalize(way)));
  }
  if (largest(cosines) >= least_pointing_cosine) return largest_axis(cosines);
  if (!facts.holds_rigidly(node)) return axes_by_preference[0];

  Vec3 low{HUGE_VAL};
  Vec3 high{-HUGE_VAL};
  for (const Part& part : rig.parts) {
    if (part.node != node || !part.joints.empty()) continue;
    for (const Vec3f& position : rig.meshes[part.mesh].positions) {
      const Vec3 point = part.node_from_mesh * Vec3{position};
      low = glm::min(low, point);
      high = glm::max(high, point);
    }
  }
  return largest_axis((high - low) * glm::abs(rig.nodes[node].rest_scale()));
}

Mat3 square_basis(const Mat3& basis, int kept_axis) {
  const int second = (kept_axis + 1) % 3;
  const int third = (kept_axis + 2) % 3;
  const double hand = glm::determinant(basis) < 0 ? -1 : 1;
  Mat3 square{1.0};
  const Vec3 along = square[kept_axis] = glm::normalize(basis[kept_axis]);
  // The polar factor in a plane: the direction of one column plus the other, turned back by a quarter.
  square[second] = glm::normalize(basis[second] - along * glm::dot(along, basis[second]) +
                                  hand * glm::cross(basis[third], along));
  square[third] = hand * glm::cross(along, square[second]);
  return square;
}

bool is_same_basis(const Mat3& a, const Mat3& b) {
  constexpr double float_noise = 2e-6;
  const Vec3 errors = column_lengths(a - b) - float_noise * column_lengths(a);
  return largest(errors) <= 0;
}

bool is_skinned_mesh(const RigFacts& facts, NodeId node) {
  return facts.children(node).empty() && !facts.holds_geometry(node) &&
         std::ranges::count(facts.rig().parts, node, &Part::node) > 0;
}

}  // namespace riglint
