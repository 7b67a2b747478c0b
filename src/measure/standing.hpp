// In an engine's scene a level of 0 means nothing, and most figures stand on nothing: pickups, effects, and
// all of a game that is seen from above. One stands where gravity pulls its body, and its picture ends at the
// bottom of that body's colliders. Only then is a contact inferred.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "measure/anchors.hpp"
#include "measure/rest_bounds.hpp"

namespace riglint {

/// The physics bodies of a scene, at rest.
class SceneBodies {
 public:
  SceneBodies(const RigFacts& facts, RestBounds& bounds);

  /// Whether a part that this body carries is no part of its figure.
  [[nodiscard]] bool hangs_below(NodeId body, std::uint32_t part);
  /// Gives a figure its colliders and its floor. `box` is round it at rest.
  void stand(Figure& figure, const Box& box) const;

 private:
  struct Body {
    std::vector<NodeId> collider_nodes;
    double bottom = 0;
    bool has_shadow = false;
  };

  const Rig& rig_;
  RestBounds& bounds_;
  std::map<NodeId, Body> bodies_;  // those that have a collider
};

/// Whether the figure has a floor, and may be on it in this clip.
bool may_touch_floor(const Rig& rig, const Figure& figure, const Clip& clip);

/// The feet of a figure that stands on its collider. It gives way on any frame on which one of `declared`
/// holds.
std::unique_ptr<Anchor> standing_anchor(const ClipRun& run, const ScaledFigure& scaled,
                                        std::vector<Anchor*> declared);

}  // namespace riglint
