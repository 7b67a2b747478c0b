// Exporters reorder, split, merge and round vertices, so an index says nothing. A vertex's partners are those
// of the other rig that lie where it does while both rigs stand alike. Each side looks for its own, so that
// nothing drawn by only one of them goes unnoticed.
#pragma once

#include <span>
#include <vector>

#include "compare/difference.hpp"
#include "compare/match_nodes.hpp"
#include "measure/displacement.hpp"

namespace riglint {

struct VertexMatch {
  /// Each side's parts against the other's vertices. Parts that match vertex for vertex stand only in the
  /// old.
  Both<std::vector<PartMatch>> parts;
  /// For each node of a side, whether it moves a vertex that has no partner.
  Both<std::vector<bool>> moves_unmatched;
  /// The old and the new part of each that is painted in order.
  std::vector<Both<std::uint32_t>> layered;
  MeshDifference difference;
};

/// `tolerance` is the width, as a share of the height, up to which a hole in a surface is none.
VertexMatch match_vertices(const Versions& versions, const NodeMatch& nodes,
                           std::span<const MeetingPose> poses, double tolerance);

/// A part's own name, or else its node's.
const std::string& part_name(const Rig& rig, std::uint32_t part);

}  // namespace riglint
