// A node is skewed where it turns under an ancestor's uneven scale. Several ancestors may be uneven, so each
// is asked how far it would skew the node if all the others were even.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "measure/rig_facts.hpp"

namespace riglint {

enum class SkewKind : std::uint8_t {
  inherited,    // a turn under an ancestor's uneven scale
  baked,        // shear stored in a node's matrix
  authored,     // keyed as skew
  directional,  // turn, scale, turn back: a stretch along a diagonal
};

inline bool is_meant(SkewKind kind) { return kind == SkewKind::authored || kind == SkewKind::directional; }

/// Angles this near are the same.
constexpr double skew_noise_deg = 0.01;

/// One node's skew, or part of it, and the ancestor that brings it.
struct Blame {
  NodeId node;
  NodeId culprit;  // whose own values bring the skew in
  SkewKind kind;
  double skew_deg;  // what is put down to the culprit: for the main one, the whole
  double whole_deg;
  double alone_deg;  // if every other scale were even
};

/// Finds the skewed nodes of a pose, and why each is skewed, in one pass down the hierarchy. Each node
/// carries a short list of suspects, so the cost stays linear on a long chain of scaled bones.
class SkewBlamer {
 public:
  explicit SkewBlamer(const RigFacts& facts) : facts_(facts), rig_(facts.rig()) {}

  /// For each visible node skewed by more than `least_deg`: its main cause with the whole skew, and any other
  /// ancestor that would pass that limit alone.
  std::span<const Blame> blame(const Pose& pose, double least_deg);

  /// Of the last pose: the worst skew on a visible node that moves geometry.
  [[nodiscard]] double worst_deg() const { return worst_deg_; }

 private:
  struct Suspect {
    NodeId node;  // along whose axes the scale acts
    NodeId culprit;
    SkewKind kind;
    double strength;
  };
  struct Suspects {
    std::array<Suspect, 4> items;
    std::size_t count = 0;
    void add(const Suspect& suspect);
  };
  struct Trace {
    Suspects of_axes;    // all that can skew the node itself
    Suspects of_matrix;  // those and its own scale, for children that inherit the whole matrix
    NodeId uneven_from;  // the nearest node whose own uneven scale is part of this one's total scale
  };

  void trace(const Pose& pose, NodeId id);
  [[nodiscard]] bool turns_back(const Pose& pose, NodeId id) const;
  [[nodiscard]] double skew_alone_deg(const Pose& pose, const Suspect& suspect, NodeId id) const;
  void blame_node(const Pose& pose, NodeId id, double least_deg);

  const RigFacts& facts_;
  const Rig& rig_;
  std::vector<double> skews_deg_;
  std::vector<std::uint8_t> hidden_;
  std::vector<Trace> traces_;
  std::vector<Blame> blames_;
  double worst_deg_ = 0;
};

}  // namespace riglint
