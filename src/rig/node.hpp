// One kind of node serves every format. What only some have, such as pivots or a way to inherit, has a
// neutral default.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "math/affine.hpp"
#include "math/rotation.hpp"
#include "rig/physics.hpp"
#include "rig/place.hpp"

namespace riglint {

/// An index into `Rig::nodes`.
using NodeId = std::uint32_t;
/// An index into `Rig::parameters`: the numbers, other than a node's transform, that a clip can key.
using ParameterId = std::uint32_t;
/// Stands for no node, parameter or other index.
constexpr std::uint32_t no_id = std::numeric_limits<std::uint32_t>::max();

/// What a node takes from its parent. In every mode the parent's whole matrix places the node's origin.
enum class Inherit : std::uint8_t {
  full,         // the plain product, which turns a parent's uneven scale into shear
  own_axes,     // the parent's scale, applied along the node's own axes
  skip_parent,  // all scale but the parent's own: segment scale compensate
  no_scale,     // the parent's turn and mirror alone
  decompose,    // the plain product, less its shear
  // These four are defined in the xy plane.
  translation_only,
  no_rotation,  // the parent's scale, without its turn or mirror
  heading,      // only where the parent's matrix points the node's x axis, and its mirror
  heading_unmirrored,
};

/// A node's own values. Its axes in its parent's space are rotation * skew * scale.
struct Transform {
  Vec3 translation{0.0};
  Quat rotation{1, 0, 0, 0};  // for a node with no Euler order
  Vec3 euler_deg{0.0};        // for a node with one
  Vec3 scale{1.0};
  Vec2 skew_deg{0.0};  // skew that the artist asked for: see `skewed_axes`
  Inherit inherit = Inherit::full;
};

/// Points other than the origin about which a node turns and scales, and fixed turns around its rotation.
struct Pivots {
  Vec3 rotation_offset{0.0};
  Vec3 rotation_pivot{0.0};
  Vec3 scaling_offset{0.0};
  Vec3 scaling_pivot{0.0};
  Vec3 pre_rotation_deg{0.0};   // xyz order, applied after the node's rotation
  Vec3 post_rotation_deg{0.0};  // xyz order; its inverse is applied before
};

/// A node's part in the avatar of a Unity Humanoid, which keeps only some of its bones' keys.
enum class AvatarRole : std::uint8_t {
  unknown,  // no avatar is listed
  outside,
  turns,  // it loses its scale and position keys
  moves,  // it loses only its scale keys
};

struct Node {
  std::string name;  // `finish_rig` names an unnamed node "#INDEX"
  NodeId parent = no_id;
  Place place;
  /// On the root of a copy of another scene or prefab: that file, in `Rig::documents`. Where that file in
  /// turn inherits from another, it is still the one that was named. 0 on any other node.
  std::uint32_t instance_of = 0;
  Transform rest;  // the values that no clip keys
  std::optional<EulerOrder> euler_order;
  std::uint32_t pivots = no_id;  // into `Rig::pivots`
  /// Unit axes that are not square, between rotation and scale: shear that the file has baked into a matrix.
  std::optional<Mat3> baked_axes;
  /// The scale that counts as unscaled, where the file's static value is only the frame that was on screen.
  std::optional<Vec3> bind_scale;
  /// Likewise its whole turn in its parent's space when the skin was bound, where the file says.
  std::optional<Quat> bind_turn;
  std::uint32_t namesakes_before = 0;  // earlier siblings of the same name; set by `finish_rig`
  AvatarRole avatar_role = AvatarRole::unknown;
  /// In a scene's repaired export: it keeps the skew that a skinned bone brings, and is judged as that bone.
  bool stands_for_skinned_bone = false;
  /// Whether a clip that is `Unkeyed::reset` has a value to give it.
  bool has_reset_scale = false;
  bool has_reset_position = false;
  std::optional<PhysicsBody> body;
  std::vector<Collider> colliders;
  std::vector<std::string> scripts;  // the paths of those that the rig's own file puts on it
  /// `parent` is the node that moves it. Where its file lists it under another, this is that one's path.
  std::string listed_under;

  [[nodiscard]] const Vec3& rest_scale() const { return bind_scale ? *bind_scale : rest.scale; }
};

/// A point that a node carries.
struct NodePoint {
  NodeId node = no_id;  // none for a point fixed in the world
  Vec3 offset{0.0};     // in the node's space
};

}  // namespace riglint
