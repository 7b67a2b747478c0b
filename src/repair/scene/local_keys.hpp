// From matrices to a node's own values, and from those to keys, for a node that turns by quaternions or by
// Euler angles.
#pragma once

#include <span>
#include <vector>

#include "repair/scene/follow_scene.hpp"

namespace riglint {

/// A node's place in its parent: translation, turn, `axes` and scale, from the outside in.
struct LocalValues {
  Vec3 translation{0.0};
  Mat3 turn{1.0};
  Vec3 scale{1.0};
  Mat3 axes{1.0};  // as `Node::baked_axes`
};

/// When each of the clip's frames is played.
std::vector<double> frame_times_s(const Rig& rig, const ShownClip& clip, double fps);

/// `Property::rotation` stands for Euler angles too. The track has one key where the values never change.
Track local_track(const Rig& rig, NodeId node, Property property, std::span<const double> times_s,
                  std::span<const LocalValues> values);

Edit local_rest(const Rig& rig, NodeId node, const LocalValues& values);

}  // namespace riglint
