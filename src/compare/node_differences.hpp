#pragma once

#include "compare/difference.hpp"
#include "compare/match_vertices.hpp"

namespace riglint {

NodeDifferences node_differences(const Versions& versions, const NodeMatch& nodes,
                                 const VertexMatch& vertices);

}  // namespace riglint
