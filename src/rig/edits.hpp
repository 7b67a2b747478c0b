// A `Rig` is lossy, so a repair never writes one back out. It says what must change as plain data, and each
// format's editor patches its own document to match.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "rig/clip.hpp"
#include "rig/deformer.hpp"

namespace riglint {

/// Keys for a node's translation, rotation or scale. They take the place of the clip's keys for the same
/// components, if it has any. Where a repair only changes values, the track keeps the components, times and
/// interpolation of the one that was read, so that an editor can leave the other keys as they are written.
struct SetTrack {
  std::size_t clip = 0;
  Track track;
};

/// Takes away all of a clip's keys for a node's property, or for one parameter, which is then at rest.
struct RemoveTrack {
  std::size_t clip = 0;
  Property property = Property::scale;
  std::uint32_t target = 0;  // as in `Track`
};

/// A node's static values. Shear that was baked into its matrix goes.
struct SetRest {
  NodeId node = no_id;
  std::optional<Vec3> translation;
  std::optional<Quat> rotation;
  std::optional<Vec3> scale;
  std::optional<Vec3> euler_deg;   // for a node with an Euler order, in the place of `rotation`
  std::optional<Inherit> inherit;  // only ever `full`, for a node that compensated
};

/// A new last child at its parent's origin, which takes over all that the parent draws: its slot in each
/// skin, its mesh, and the keys of that mesh's morphs. The parent stays a joint, with no weights. Later edits
/// of the same list know the leaves by the ids that follow the rig's own, in the order of their adding.
struct AddLeaf {
  NodeId parent = no_id;
  std::string name;
  Quat rotation{1, 0, 0, 0};
  Vec3 scale{1.0};
  Vec3 scaling_pivot{0.0};  // the origin, unless its parent has `Pivots`
};

/// Premultiplies the inverse bind matrix of a joint, in every skin. A leaf that takes its slot has the
/// result.
struct ChangeInverseBinds {
  NodeId node = no_id;
  Mat3 new_from_old{1.0};
};

struct SetInherit {
  NodeId node = no_id;
  Inherit inherit = Inherit::full;
};

/// A squash that moves to the world stage keeps its node, as the top of what it moves.
struct SetDeformerStage {
  std::uint32_t deformer = 0;
  Deformer::Stage stage = Deformer::Stage::world;
  Vec3 axis{0, 1, 0};  // as in `Deformer`, for the new stage
};

struct SetDeformerPivot {
  std::uint32_t deformer = 0;
  NodePoint pivot;
};

/// Divides each vertex's weights by their sum, in the mesh that a node shows.
struct NormaliseWeights {
  NodeId node = no_id;
};

/// Swaps the rows and columns of every inverse bind matrix, in the skin of the mesh that a node shows.
struct TransposeInverseBinds {
  NodeId node = no_id;
};

/// Moves a sprite's origin, and at rest scale nothing that is drawn. The editor takes `to` from the node's
/// offset and from the position of each child, and adds `shift` to the node's own position: in the saved
/// values, and in every key of those, RESET's included.
struct MoveOrigin {
  NodeId node = no_id;
  Vec3 to{0.0};     // in the node's own space
  Vec3 shift{0.0};  // the same way, in its parent's
};

/// Gives a node's scale or translation a key in the RESET of the player of `clip`, and that player a RESET if
/// it has none.
struct SetResetKey {
  std::size_t clip = 0;
  Property property = Property::scale;
  NodeId target = no_id;
  Vec3 value{0.0};
};

/// Ids are those of the rig as it was read. A list of edits is applied in order, and whole or not at all.
struct Edit {
  /// In the order of `Change`.
  enum class Kind : std::uint8_t {
    set_track,
    remove_track,
    set_rest,
    add_leaf,
    change_inverse_binds,
    set_inherit,
    set_deformer_stage,
    set_deformer_pivot,
    normalise_weights,
    transpose_inverse_binds,
    move_origin,
    set_reset_key,
  };
  using Change =
      std::variant<SetTrack, RemoveTrack, SetRest, AddLeaf, ChangeInverseBinds, SetInherit, SetDeformerStage,
                   SetDeformerPivot, NormaliseWeights, TransposeInverseBinds, MoveOrigin, SetResetKey>;

  Change change;
  std::string text;  // for reports: "key the position of Hips in Land"

  [[nodiscard]] Kind kind() const { return static_cast<Kind>(change.index()); }
};

/// The kinds of edit that a format can take, so that a repair can choose its means.
class EditKinds {
 public:
  constexpr EditKinds() = default;
  constexpr EditKinds(std::initializer_list<Edit::Kind> kinds) {
    for (const Edit::Kind kind : kinds) bits_ |= bit(kind);
  }

  [[nodiscard]] constexpr bool has(Edit::Kind kind) const { return (bits_ & bit(kind)) != 0; }
  [[nodiscard]] constexpr bool empty() const { return bits_ == 0; }

  /// Whether a track has one interpolation throughout. One that is given `Curve::segments` is then written
  /// as a smooth track, in which each step takes the least time that the format can hold.
  [[nodiscard]] constexpr bool ramps_steps() const { return ramps_steps_; }
  [[nodiscard]] constexpr EditKinds with_ramped_steps() const {
    EditKinds kinds = *this;
    kinds.ramps_steps_ = true;
    return kinds;
  }

  /// Whether the file records where any node stood when the skin was bound, and not only its joints.
  [[nodiscard]] constexpr bool has_bind_pose() const { return has_bind_pose_; }
  [[nodiscard]] constexpr EditKinds with_bind_pose() const {
    EditKinds kinds = *this;
    kinds.has_bind_pose_ = true;
    return kinds;
  }

  /// For a file that takes none: a clause for the user.
  std::string_view why_none = "this format is not rewritten";

  /// Whether scripts find the file's nodes by their paths, so that a repair must do with the tree that it
  /// has.
  [[nodiscard]] constexpr bool keeps_tree() const { return keeps_tree_; }
  [[nodiscard]] constexpr EditKinds with_kept_tree() const {
    EditKinds kinds = *this;
    kinds.keeps_tree_ = true;
    return kinds;
  }

 private:
  static constexpr unsigned bit(Edit::Kind kind) { return 1U << static_cast<unsigned>(kind); }

  unsigned bits_ = 0;
  bool ramps_steps_ = false;
  bool has_bind_pose_ = false;
  bool keeps_tree_ = false;
};

}  // namespace riglint
