// Any matrix is a turn, a scale and a turn. So two leaves in a row give a square node's geometry any skew:
// NAME_skew turns and scales, and NAME_scale below it turns back.
#pragma once

#include <span>

#include "repair/scene/follow_scene.hpp"

namespace riglint {

/// `rebaked` is `exported` with `nodes` square, and still holding their geometry. Ids are those of
/// `exported`.
Rig keep_skew(const Rig& exported, const Rig& rebaked, std::span<const NodeId> nodes, const ShownPoses& shown,
              const EditAndRead& edit);

}  // namespace riglint
