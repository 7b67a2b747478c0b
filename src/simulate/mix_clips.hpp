// A game seldom plays one clip alone: it lays an aim or a wave over a run. Two clips that are each sound can
// make a fault together, so their mix is made into a clip, and linted as any other.
#pragma once

#include "rig/rig.hpp"

namespace riglint {

/// `base`, with the keys of `over` in place of its own wherever `over` has some: on `from` and below, or with
/// no such node, anywhere. They start together, on the timeline of `base`, and last as long as the longer.
Clip mix_clips(const Rig& rig, const Clip& base, const Clip& over, NodeId from = no_id);

/// Whether `over` keys anything on that node or below.
bool keys_anything_from(const Rig& rig, const Clip& over, NodeId from);

}  // namespace riglint
