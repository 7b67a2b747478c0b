// An angle or a ratio does not say whether a fault can be seen. Displacement does: the farthest that any
// drawn vertex lies from its place in another pose, as a share of its figure's height.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "measure/snapshot.hpp"

namespace riglint {

struct Displacement {
  double share_of_height = 0;
  NodeId node = no_id;  // that moves the farthest vertex most
  Vec3 in_a{0.0};       // where that vertex is, in the world of the first pose
  Vec3 in_b{0.0};
  /// A part that has vertices in one pose which the other does not draw. They have no distance to count.
  std::uint32_t only_in_a = no_id;
  std::uint32_t only_in_b = no_id;
};

/// A vertex of a part's `WeldedMesh`.
struct VertexId {
  std::uint32_t part = 0;
  std::uint32_t index = 0;
};

/// Which vertices of another rig stand for those of one part.
struct PartMatch {
  std::uint32_t part = 0;
  std::uint32_t in_order_with = no_id;  // a part that has the same vertices in the same order
  /// Or else, each vertex's range in `partners`. Of several, the nearest counts; with none it is left out.
  std::vector<std::uint32_t> starts;
  std::vector<VertexId> partners;
  std::optional<double> height;  // of its own figure, in its rig's units

  [[nodiscard]] std::span<const VertexId> partners_of(std::size_t vertex) const {
    return std::span(partners).subspan(starts[vertex], starts[vertex + 1] - starts[vertex]);
  }
};

/// Between two poses of one rig, over one figure. A vertex counts if both draw its part, and either shows it.
Displacement displacement(Snapshot& a, Snapshot& b, const Figure& figure);

/// The largest over all figures but scenery. Nothing where the rig has no mesh.
std::optional<Displacement> displacement(Snapshot& a, Snapshot& b);

/// Between poses of two rigs, over the first one's matched parts. `height` is in its units, and serves for
/// each match that has none of its own.
Displacement displacement(Snapshot& a, Snapshot& b, std::span<const PartMatch> matches, const Mat3& a_from_b,
                          double height);

}  // namespace riglint
