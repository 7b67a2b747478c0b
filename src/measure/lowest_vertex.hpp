// Where nobody has declared a contact, a figure's lowest vertex stands in for one. Its level at rest scale,
// frame by frame, is the path that the animator keyed. The figure is in contact where that path comes to the
// floor and stays or turns back. A path that only passes through, or only leaves, makes no contact.
#pragma once

#include "measure/anchors.hpp"

namespace riglint {

/// It gives way on any frame on which one of `declared` holds. It looks at other frames through `lookahead`,
/// which all figures share, so that a crowd is posed once for them all.
std::unique_ptr<Anchor> lowest_vertex_anchor(const ClipRun& run, const ScaledFigure& scaled,
                                             std::vector<Anchor*> declared, std::shared_ptr<Frame> lookahead);

}  // namespace riglint
