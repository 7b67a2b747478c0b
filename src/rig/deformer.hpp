// Squash that the game's code adds at run time, which no key shows. It is described here, so that it can be
// played like keys.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "rig/node.hpp"

namespace riglint {

/// A stretch by less than this share is not seen, so its axis may point anywhere.
constexpr double least_seen_stretch = 0.05;

/// How speed, in the rig's units a second, becomes stretch: 1 + clamp(speed * gain, 0, max).
struct SpeedStretch {
  double gain = 0;
  double max = 0;
  double min_speed = 0;  // below it, the last good axis is kept
};

/// A squash to 1 - clamp(incoming speed * gain, 0, max), which has recovered after `frames` of the clip.
struct LandingSquash {
  double gain = 0;
  double max = 0;
  double frames = 2;
};

/// A sprite's extra skew in the direction of its travel along x.
struct Lean {
  double gain_deg = 0;
  double max_deg = 0;
};

struct Smear {
  double threshold = 1;          // the travel in one drawing at which it starts, in the part's own lengths
  double trail = 1;              // what it adds to the length, as a share of that travel
  std::optional<double> length;  // else measured on the geometry, along the motion
};

/// a = -omega^2 (x_tip - x_base) - 2 damping omega v_tip.
struct Spring {
  double omega_per_s = 0;
  double damping = 0;
  std::optional<Vec3> tip;  // in the node's space. With one the node turns to follow it; without, it shifts.
};

/// Something that an engine does to a rig as it plays. All but a spring stretch by some amount along an axis,
/// and scale the other axis by 1/amount^exponent in 2D, or the other two by 1/amount^(exponent/2) in 3D.
/// `Pose::deformers` says what each is doing at one moment.
struct Deformer {
  enum class Type : std::uint8_t {
    squash,    // by a keyed amount, along a fixed axis
    velocity,  // along the velocity, and a squash on landing
    sprite,    // the same, made of a scale in x, a scale in y and a skew, which is intended
    smear,     // a world pass that lengthens a fast part, and is not meant to keep its area
    spring,    // follow-through
  };
  enum class Stage : std::uint8_t {
    node,    // multiplied into the node's scale, where children inherit it
    world,   // one pass over the finished vertices
    motion,  // moves or turns the node, and scales nothing: a spring
  };

  std::string name;
  Place place;
  Type type = Type::squash;
  Stage stage = Stage::world;
  /// It stands for a tween in the game's code, which may come on any frame, and so is held through them all.
  bool is_code_squash = false;
  /// The node that is scaled. For a world pass, the top of what it moves, or none for the whole rig: see
  /// `is_within`.
  NodeId node = no_id;
  /// A squash's axis, a unit vector: in world space for a world pass, else one of the node's own axes.
  Vec3 axis{0, 1, 0};
  double exponent = 1;
  /// A squash's amount. For the other types, their strength from 0 to 1.
  ParameterId amount = no_id;
  NodePoint pivot;
  std::optional<NodePoint> contact;  // a point that the squash must not move
  std::vector<std::string> clips;    // names or globs of the clips in which it runs; empty for all

  NodePoint follows;  // velocity, sprite and smear: the point whose motion drives it
  SpeedStretch stretch;
  LandingSquash landing;
  Lean lean;
  Smear smear;
  Spring spring;

  [[nodiscard]] bool is_smear() const { return type == Type::smear; }
  /// Whether motion, and not keys, sets its axis and amount.
  [[nodiscard]] bool follows_motion() const { return type != Type::squash && type != Type::spring; }
};

}  // namespace riglint
