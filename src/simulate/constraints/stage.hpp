// Solvers think in the world, and nodes keep values of their own. The stage keeps the two in step.
#pragma once

#include <cstdint>
#include <vector>

#include "rig/rig.hpp"
#include "simulate/constraints/planar.hpp"
#include "simulate/pose.hpp"

namespace riglint {

/// The pose as the running constraint sees and changes it.
///
/// A node that is moved in world space needs new values of its own, for later constraints to read. Under an
/// unevenly scaled parent these hold scale and skew that nobody asked for: a mere turn yields both. So the
/// stage keeps such *working* values to itself, and leaves in `Pose::values` only the scale and skew that
/// keys and constraints did ask for. That is what lets a check tell a cause from its effect.
class ConstraintStage {
 public:
  struct NodeState {
    std::uint32_t moved_in = no_id;  // the last constraint to move it, or an ancestor
    bool constrained = false;
    bool has_working = false;
    bool world_is_set = false;  // by the running constraint
    Transform keyed;            // where `constrained`
    Transform working;          // where `has_working`
    ScaleSource keyed_scale_source;
    Vec3 growth{1.0};  // of its world axes, by the constraint that it was `moved_in`
  };

  /// `states` is working memory, which the caller keeps so that posing allocates nothing.
  ConstraintStage(const Rig& rig, const FrozenScales& frozen, Pose& pose, std::vector<NodeState>& states);

  void begin(std::uint32_t constraint_index);
  /// Places the nodes that the constraint changed, and their descendants.
  void end();

  [[nodiscard]] const Constraint& constraint() const { return rig_.constraints[index_]; }
  [[nodiscard]] const Pose& pose() const { return pose_; }
  [[nodiscard]] double setting(std::uint32_t offset) const {
    return pose_.values.parameters[constraint().first_parameter + offset];
  }
  /// False while the constraint is held.
  [[nodiscard]] bool may_scale() const { return may_scale_; }

  [[nodiscard]] const Transform& local(NodeId id) const {
    return states_[id].has_working ? states_[id].working : pose_.values.nodes[id];
  }
  [[nodiscard]] planar::Frame world(NodeId id) const { return planar::flatten(pose_.nodes[id].world); }
  [[nodiscard]] planar::Frame parent_world(NodeId id) const;

  /// Both setters ignore a result that is not finite, as a degenerate pose can give.
  void set_local(NodeId id, const Transform& values);
  /// `added_skew_deg` is how far the constraint turned the y axis alone, counter-clockwise in the world.
  void set_world(NodeId id, const planar::Frame& frame, double added_skew_deg = 0);

 private:
  void touch(NodeId id);
  void set_asked_scale(NodeId id, const Vec3& scale);
  void undo_constraints(NodeId id);
  void place(NodeId id);
  [[nodiscard]] Vec3 own_growth(NodeId id) const;
  void recover_working_values(NodeId id);
  void explain_world(NodeId id);

  const Rig& rig_;
  const FrozenScales& frozen_;
  Pose& pose_;
  std::vector<NodeState>& states_;
  std::uint32_t index_ = 0;
  bool may_scale_ = true;
  bool any_grew_ = false;  // in world space, by the running constraint
  NodeId first_moved_ = no_id;
};

}  // namespace riglint
