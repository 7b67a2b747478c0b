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
  /// Per vertex, how far from linear blending (0) to dual quaternions (1). Empty for linear.
  std::vector<float> dual_quaternion_shares;
  std::vector<Morph> morphs;
  /// Whether each vertex is pinned to a place in a picture by its order, so that a turn shows however
  /// symmetric the mesh is.
  bool is_sprite = false;

  [[nodiscard]] bool draws() const { return !triangles.empty() || !loose_vertices.empty(); }

  [[nodiscard]] std::size_t vertex_count() const {
    return position_per_influence ? influence_starts.size() - 1 : positions.size();
  }
};

struct Joint {
  NodeId node = no_id;
  Affine node_from_mesh;
};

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
  /// The part's opacity is `opacity`, times this parameter if there is one.
  ParameterId faded_by = no_id;
  double opacity = 1;
  std::optional<Outline> outline;
  std::string image;            // a sprite's, by name
  std::uint32_t layer = no_id;  // where parts are painted in order: a later layer covers an earlier
};

}  // namespace riglint
