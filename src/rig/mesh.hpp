// A mesh is shared geometry, and a part is one showing of it. Only what decides where vertices go is kept.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "math/triangulate.hpp"
#include "rig/node.hpp"

namespace riglint {

struct Influence {
  std::uint32_t joint = 0;  // into the `Part::joints` of each part that shows the mesh
  float weight = 0;         // used as it is: readers normalise where their format does
};

/// Offsets added to a mesh's positions before skinning.
struct Morph {
  std::vector<std::uint32_t> indices;  // into `Mesh::positions`
  std::vector<Vec3f> offsets;
  /// Turns the morph's parameter (x, rising) into its weight (y), in straight pieces that run on past both
  /// ends. Empty where the parameter is the weight. This is how in-between shapes share one parameter.
  std::vector<Vec2> response;
};

/// What a vertex's weights add up to in its file.
struct WeightSum {
  std::uint32_t vertex = 0;
  float sum = 0;  // 0 for a vertex with no weight; not finite where a weight is not

  /// Whether it differs from 1 by more than floats do.
  [[nodiscard]] bool is_odd() const { return !(sum > 0.9999F && sum < 1.0001F); }
};

/// Where a sprite's pixels come from. The mesh lies in the xy plane.
struct SpriteSource {
  std::string path;    // of the image, as it was opened
  Vec2 first_px{0.0};  // the top left of its rectangle, from the image's top left
  Vec2 size_px{0.0};
  Affine mesh_from_px;  // from the image's top left, with y down
  /// For a mesh that the image is stretched over, in place of `mesh_from_px`: where each vertex lies in it.
  std::vector<Vec2> vertex_px;
  std::uint64_t pixels_digest = 0;  // of its rectangle; 0 until the image is decoded
};

struct Mesh {
  /// One per vertex; or, with `position_per_influence`, one per influence, each in the space of its own
  /// joint.
  std::vector<Vec3f> positions;
  bool position_per_influence = false;
  std::vector<Triangle> triangles;
  std::vector<std::uint32_t> loose_vertices;  // drawn as lines or points
  /// Vertex v has the influences from `influence_starts[v]` up to `influence_starts[v + 1]`. Empty for a
  /// rigid mesh. A vertex with no influence follows the part's node.
  std::vector<std::uint32_t> influence_starts;
  std::vector<Influence> influences;
  std::vector<WeightSum> odd_sums;  // by rising vertex
  /// Per vertex, how far from linear blending (0) to dual quaternions (1). Empty for linear.
  std::vector<float> dual_quaternion_shares;
  std::vector<Morph> morphs;
  /// Whether each vertex is pinned to a place in a picture by its order, so that a turn shows however
  /// symmetric the mesh is.
  bool is_sprite = false;
  bool is_one_sided = false;  // a triangle is drawn only from where it runs counter-clockwise
  std::optional<SpriteSource> sprite_source;

  [[nodiscard]] bool draws() const { return !triangles.empty() || !loose_vertices.empty(); }

  [[nodiscard]] std::size_t vertex_count() const {
    return position_per_influence ? influence_starts.size() - 1 : positions.size();
  }
};

struct Joint {
  NodeId node = no_id;
  Affine node_from_mesh;
};

/// The bottom row of a joint's matrix, where the file does not have 0, 0, 0, 1. Posing leaves it out.
struct BindRow {
  std::uint32_t joint = 0;  // into `Part::joints`
  Vec3 start{0.0};
  double corner = 1;
};

/// From 16 numbers, column by column. Nothing where the row is right, but for the noise of an inversion.
inline std::optional<BindRow> odd_bind_row(std::uint32_t joint, const double* matrix) {
  const BindRow row{joint, {matrix[3], matrix[7], matrix[11]}, matrix[15]};
  if (glm::length(row.start) + glm::abs(row.corner - 1) < 1e-5) return std::nullopt;
  return row;
}

/// A stroke drawn round a part. It is no part of the silhouette.
struct Outline {
  double width = 0;    // in the space of the part's node if it scales, else in the world
  bool scales = true;  // with `Pose::drawn` of the part's node, as it does when it is part of the drawing
};

/// One showing of a mesh.
struct Part {
  std::string name;
  std::uint32_t mesh = 0;
  NodeId node = no_id;
  Affine node_from_mesh;      // for vertices that follow `node`
  std::vector<Joint> joints;  // empty where the part is rigid, even if its mesh has influences
  std::vector<ParameterId> morph_parameters;  // one per morph of the mesh; `no_id` for one that stays off
  /// A part that can be swapped for others is there only while this parameter equals `shown_at`.
  ParameterId shown_by = no_id;
  double shown_at = 0;
  std::vector<ParameterId> switched_by;  // and only while each of these is over a half
  std::vector<ParameterId> faded_by;     // its opacity is `opacity`, times each of these
  double opacity = 1;
  Vec3f tint{1.0F};  // red, green and blue, by which a sprite's pixels are multiplied at rest
  std::optional<Outline> outline;
  std::string image;            // a sprite's, by name
  std::uint32_t layer = no_id;  // where parts are painted in order: a later layer covers an earlier
  std::vector<BindRow> odd_bind_rows;
};

/// Calls `visit` with each parameter that shows or hides a part.
template <typename AnyPart, typename Visit>
void for_each_showing_parameter(AnyPart& part, Visit visit) {
  if (part.shown_by != no_id) visit(part.shown_by);
  for (auto& parameter : part.switched_by) visit(parameter);
  for (auto& parameter : part.faded_by) visit(parameter);
}

}  // namespace riglint
