// A pose is the rig at one moment. Posing the same moment again, with some scale sources held at rest, shows
// what those sources do.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

#include "rig/rig.hpp"
#include "simulate/pose_rules.hpp"

namespace riglint {

/// Something that makes scale, and so can be the cause of a finding.
struct ScaleSource {
  enum class Type : std::uint8_t { node, deformer, constraint, morph };
  Type type = Type::node;
  std::uint32_t index = no_id;  // into the rig's nodes, deformers, constraints or parameters
  auto operator<=>(const ScaleSource&) const = default;
};

const std::string& source_name(const Rig& rig, ScaleSource source);

template <typename IsWanted>
std::vector<ScaleSource> deformers_where(const Rig& rig, IsWanted is_wanted) {
  std::vector<ScaleSource> sources;
  for (std::uint32_t i = 0; i < rig.deformers.size(); ++i) {
    if (is_wanted(rig.deformers[i])) sources.push_back({ScaleSource::Type::deformer, i});
  }
  return sources;
}

struct Channels;

/// The scale sources that a pose keeps at rest: a node has its rest scale, mirrored as its keys say, a
/// deformer is off, and a constraint moves and turns its nodes without scaling them. Most morphs are
/// drawing and not scale, so one is held only where it is named.
class FrozenScales {
 public:
  static FrozenScales nothing() { return {}; }
  static FrozenScales everything();

  /// Takes sources in any order.
  static FrozenScales only(std::vector<ScaleSource> sources);
  static FrozenScales all_but(std::vector<ScaleSource> sources, std::vector<ParameterId> morphs_held = {});
  /// Holds nodes and morphs at these values, which must outlive it, and not at rest.
  static FrozenScales as_in(const Channels& values, std::vector<ScaleSource> sources);

  [[nodiscard]] bool holds(ScaleSource source) const;
  [[nodiscard]] bool holds_nothing() const { return !inverted_ && sorted_.empty(); }
  [[nodiscard]] const std::vector<ParameterId>& morphs() const { return morphs_; }
  /// Null where they are held at rest.
  [[nodiscard]] const Channels* values() const { return values_; }

 private:
  std::vector<ScaleSource> sorted_;
  bool inverted_ = false;
  std::vector<ParameterId> morphs_;
  const Channels* values_ = nullptr;
};

/// Every value that a clip can key.
struct Channels {
  std::vector<Transform> nodes;
  std::vector<Pivots> pivots;
  std::vector<double> parameters;
};

struct NodePose {
  Affine world;                 // its linear part is `unscaled` * diag(`total_scale`)
  Mat3 unscaled{1.0};           // the node's axes in the world, before its total scale
  Vec3 received_scale{1.0};     // from ancestors, along the node's own axes
  Vec3 total_scale{1.0};        // received times its own
  Mat3 local_turn{1.0};         // its rotation in its parent's space
  Mat3 turn{1.0};               // its axes in the world, were every scale 1 or -1 and nothing skewed
  NodeId scale_parent = no_id;  // the nearest ancestor whose scale reaches it
  /// What last set the node's own scale: its keys, or a deformer or constraint that changed it.
  ScaleSource scaled_by;
};

/// A deformer applied to finished vertices.
struct WorldPass {
  std::uint32_t deformer = 0;
  Affine after_from_before;
};

/// What one deformer is doing, in either stage. A spring sets only `active`.
struct DeformerPose {
  bool active = false;  // neither frozen nor kept to other clips. It may still be at rest, with amount 1.
  Vec3 axis{0, 1, 0};   // a unit vector in the world; its sign means nothing
  double amount = 1;    // the scale along `axis`
  double across = 1;    // the scale at right angles to it
  Vec3 velocity{0.0};   // of `Deformer::follows`, in the world, in units a second; zero for a keyed squash
  double landing_speed = 0;  // above 0 during a landing squash: the incoming speed that set its depth

  [[nodiscard]] double speed() const { return glm::length(velocity); }
};

/// The rig at one moment. Reuse one from frame to frame, and posing allocates nothing.
struct Pose {
  Channels values;                    // after keys, layers, node deformers and constraints
  ShearRule shear = ShearRule::kept;  // by which `nodes` are placed
  std::vector<NodePose> nodes;
  std::vector<DeformerPose> deformers;  // one for each of the rig's
  std::vector<WorldPass> passes;
  std::vector<Affine> after_passes;  // each node's world matrix after `passes`; empty where there are none

  /// The matrix that places a node's vertices.
  [[nodiscard]] const Affine& drawn(NodeId node) const {
    return passes.empty() ? nodes[node].world : after_passes[node];
  }
  [[nodiscard]] Vec3 drawn(const NodePoint& point) const {
    return point.node == no_id ? point.offset : drawn(point.node) * point.offset;
  }
};

}  // namespace riglint
