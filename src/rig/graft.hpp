// A scene that instances another is one rig. All of the instance is renumbered to follow what the scene has,
// and keeps its places, so each node and clip still knows its own file.
#pragma once

#include "rig/rig.hpp"

namespace riglint {

/// Hangs the instance's top nodes under a node, or with none, beside the rig's own. Both rigs are finished,
/// and have the same units and axes. Returns the instance's first node, which owns its clips.
NodeId graft(Rig& into, Rig instance, NodeId under);

}  // namespace riglint
