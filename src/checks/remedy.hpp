// A remedy is data, so that reports can group by it and a repair can act on it. `remedy_words` makes the
// sentence, and schemas/report.schema.json says what each kind means.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "math/affine.hpp"

namespace riglint {

struct Remedy {
  enum class Kind : std::uint8_t {
    // For shear
    scale_a_leaf,
    scale_the_mesh,
    bake_scale,
    split_scale,
    stop_inheriting,
    reparent,
    apply_scale,
    apply_transform,
    scale_evenly,
    squash_last,
    delete_key,
    // For size
    remove_scale,
    remove_deformer,
    remove_shape,
    close_loop,
    reset_scale,
    flatten_tangents,
    match_scale,
    scale_the_skeleton,
    size_a_parent,
    // For contacts
    move_pivot,
    move_deformer_pivot,
    scale_from_contact,
    key_position,
    reshape,
    ease_scale,
    mark_contact,
    // For engines
    import_as_fbx,
    import_as_generic,
    animate_without_scale,
    stop_compensating,
    key_rest_scale,
    end_at_rest_scale,
    key_reset,
    write_defaults,
    scale_the_picture,
    change_import_settings,
    import_first,
    key_turn_and_scale,
    rest_at_full_size,
    key_last_frame,
    key_first_frame,
    bake_keys,
    limit_weights,
    // For accidents
    weight_vertices,
    normalise_weights,
    transpose_binds,
    rebind_skin,
    flip_faces,
    drop_first_frame,
    unwrap_keys,
    start_at_first_key,
    repeat_first_frame,
    // For motion
    match_first_pose,
    plant_foot,
    steady_foot,
    match_stride,
    // For a squash in the game's code
    squash_another,
    squash_a_parent,
    squash_less,
    // For any
    waive,
  };

  Kind kind = Kind::waive;
  std::string node;                 // what to edit: a node, deformer, constraint or morph
  std::vector<std::string> others;  // what needs the same edit
  /// The edit would take movement from these nodes, and from all below them. So their positions must be
  /// baked.
  std::vector<std::string> rebake;
  std::string keeps;           // where the scale stays, if it is applied twice
  std::optional<Vec3> amount;  // a move, in the world
  std::optional<int> frame;
  std::vector<std::string> settings;  // of an importer, as its file has them: "animation/fps=24"
};

/// "move-pivot". The names are public: they are a report's `remedies[].kind`.
std::string_view remedy_name(Remedy::Kind kind);
std::optional<Remedy::Kind> remedy_named(std::string_view name);

/// The same edit on each of these, of which there must be one.
Remedy remedy_for_all(Remedy::Kind kind, std::vector<std::string> names);

}  // namespace riglint
