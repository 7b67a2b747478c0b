// Two exports of one rig may differ in units and axes. So everything is brought into the old rig's world, and
// each move is a share of the height that its figure has there.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

#include "measure/rig_facts.hpp"

namespace riglint {

/// Indices into a `Both`.
constexpr std::size_t old_side = 0;
constexpr std::size_t new_side = 1;
constexpr std::array<std::size_t, 2> both_sides{old_side, new_side};
constexpr std::size_t other_side(std::size_t side) { return 1 - side; }

/// One thing for the old rig, and one for the new.
template <typename Value>
using Both = std::array<Value, 2>;

/// Two versions of a rig, and how their worlds lie to each other. Lengths are compared in the old one's.
class Versions {
 public:
  Versions(const RigFacts& old_facts, const RigFacts& new_facts);

  [[nodiscard]] const RigFacts& facts(std::size_t side) const { return *facts_[side]; }
  [[nodiscard]] const Rig& rig(std::size_t side) const { return facts_[side]->rig(); }
  /// Turns a side's units and axes into the old rig's.
  [[nodiscard]] const Mat3& to_old(std::size_t side) const { return to_old_[side]; }
  [[nodiscard]] double height() const { return facts(old_side).height(); }
  /// That of the figure which an old node or part belongs to, so that a tree beside it hides no change.
  [[nodiscard]] double height_at_node(NodeId node) const;
  [[nodiscard]] double height_at_part(std::uint32_t part) const;
  [[nodiscard]] bool share_format() const {
    return rig(old_side).origin().format == rig(new_side).origin().format;
  }

  /// A node's matrix, in the old rig's world.
  [[nodiscard]] Affine placed(std::size_t side, const Pose& pose, NodeId node) const {
    return Affine{to_old_[side]} * pose.drawn(node);
  }

 private:
  Both<const RigFacts*> facts_;
  Both<Mat3> to_old_;
};

/// Whether a node or a clip has only the "#INDEX" that stands in for a name.
bool is_unnamed(std::string_view name);

/// A format with no bone lengths ends each chain with a node named after its parent: "Hand_end".
bool is_bone_tip(const RigFacts& facts, NodeId node);

}  // namespace riglint
