// Constraints work in the xy plane, on nodes with Euler angles. Where players of the same data disagree, a
// flag says which way to go; every flag is off for the plain, exact behaviour.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "rig/mesh.hpp"
#include "rig/node.hpp"

namespace riglint {

/// Points one node at a target, or bends a node and its child so that the child's tip reaches it.
struct IkConstraint {
  /// Parameters, counted from `Constraint::first_parameter`. The last three are 0 or 1.
  enum Setting : std::uint8_t { mix, softness, bends_positive, compresses, stretches, setting_count };
  /// What a change of length does to the node's width.
  enum class Width : std::uint8_t { kept, uniform, volume };

  NodeId target = no_id;
  Width width = Width::kept;
  bool needs_full_inherit = false;   // a pair with another inherit mode is left alone
  bool clears_upper_skew = false;    // of a pair
  bool stretch_straightens = false;  // a pair that may stretch has its joint put on the upper node's x axis
};

/// Reads values from a source node, and writes them to its own nodes.
struct TransformConstraint {
  /// Also its parameters, counted from `Constraint::first_parameter`: the mix of each value written.
  enum Value : std::uint8_t { rotation, x, y, scale_x, scale_y, skew_y, value_count };

  /// Writes to_offset + gain * (the value read - from_offset).
  struct Link {
    Value from = rotation;
    Value to = rotation;
    double from_offset = 0;
    double to_offset = 0;
    double gain = 1;
    double limit = 1;  // with `clamps`, what is written stays between `to_offset` and this
  };

  NodeId source = no_id;
  std::array<double, value_count> offsets{};  // added as the source is read
  std::vector<Link> links;                    // applied in order
  bool reads_local = false;
  bool writes_local = false;
  bool adds = false;
  bool clamps = false;

  bool reads_positive_angle = false;    // a world rotation is read as 0 to 360
  bool offsets_skew_on_write = false;   // and world skew is wrapped, and needs a mix above 0
  bool turns_short_way = false;         // for local angles
  bool divides_local_scale = false;     // by the value that it replaces
  bool needs_positive_scaling = false;  // a world scale's mix, and a local scale itself, must be above 0
};

/// A chain of cubic curves that nodes carry. Its vertices come in threes: handle in, knot, handle out.
struct Spline {
  Mesh mesh;  // with no triangles
  Part part;  // what moves the vertices, and when the spline is there; its `mesh` is unused
  bool closed = false;
  bool constant_speed = true;
  std::vector<double> stored_lengths;  // running totals, one per curve, measured in the rest pose

  [[nodiscard]] std::size_t curve_count() const { return mesh.vertex_count() / 3 - (closed ? 0 : 1); }
};

/// Lays nodes along a spline.
struct PathConstraint {
  /// Parameters, counted from `Constraint::first_parameter`.
  enum Setting : std::uint8_t { position, spacing, mix_rotation, mix_x, mix_y, setting_count };
  enum class Spacing : std::uint8_t {
    length,        // the node's length, plus the spacing
    fixed,         // the spacing alone
    share,         // of the spline's length
    proportional,  // that share, divided among the nodes by their lengths
  };
  enum class Turn : std::uint8_t {
    tangent,      // along the spline
    chain,        // towards the next node
    chain_scale,  // and stretched to reach it
  };

  /// It follows the one that is shown, if any. Constraints on the same splines share them.
  std::shared_ptr<const std::vector<Spline>> splines;
  bool position_is_share = true;
  Spacing spacing_mode = Spacing::length;
  Turn turn = Turn::tangent;
  double turn_offset_deg = 0;

  bool position_follows_length = false;  // a fixed position grows as a constant-speed spline does
  bool packs_lengthless_nodes = false;   // a node of no length leaves no gap
};

/// What later constraints see of a node that this one has moved.
struct WriteBackRules {
  /// How a node's own skew is worked out from a world matrix. The rough ways are exact only without skew.
  enum class Skew : std::uint8_t { exact, rough, rough_negated };

  Skew skew = Skew::exact;
  bool assumes_full_inherit = false;  // in working out the node's own values
  bool undoes_earlier = false;        // descendants go back to their keys, and lose earlier constraints
};

/// A stage that moves nodes after their keys. Constraints run in the order of `Rig::constraints`. Their
/// reader checks every index in them.
struct Constraint {
  std::string name;
  std::vector<NodeId> nodes;  // those it moves: at least one, and none twice
  bool can_scale = false;     // whether any clip could make it change their scale
  Place place;
  std::vector<double> lengths;  // of each of `nodes`, along its own x axis
  ParameterId first_parameter = no_id;
  std::variant<IkConstraint, TransformConstraint, PathConstraint> rule;
  WriteBackRules write_back;
};

}  // namespace riglint
