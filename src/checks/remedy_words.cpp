// The one table of wording. A program that has no words of its own for a remedy takes the plain ones.
#include "checks/remedy_words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/text.hpp"

namespace riglint {
namespace {

/// `{node}` stands for all that the remedy edits, and `{move}` for "down by 0.4".
struct Wording {
  Remedy::Kind kind;
  Program program;
  std::string_view words;
};

constexpr auto make_wordings() {
  using enum Remedy::Kind;
  using enum Program;
  return std::to_array<Wording>({
      {scale_a_leaf, blender,
       "move the scale keys of {node} to a new childless bone under it, and give that bone its vertex group "
       "(Inherit Scale is not exported)"},
      {scale_a_leaf, max,
       "move the Scale keys of {node} to a new childless bone linked to it, and put that bone in the Skin "
       "modifier in its place"},
      {scale_a_leaf, motion_builder,
       "move the Scaling (Lcl) keys of {node} to a new childless skeleton node under it that carries its "
       "skin, and plot the take again"},
      {scale_a_leaf, spine,
       "move the Scale keys of {node} to a new childless bone under it, with its slots and weights"},
      {scale_a_leaf, godot,
       "move the scale track of {node} to a new childless bone under it, and give that bone its weights"},
      {scale_a_leaf, unity,
       "move the Scale curves of {node} to a new childless bone under it, and give that bone its skin "
       "weights in the model"},
      {scale_a_leaf, unknown,
       "move the scale keys of {node} to a new childless bone under it, and give that bone its skin "
       "weights"},
      {scale_the_mesh, spine,
       "move the Scale keys of {node} to a new childless bone under it, with its slots"},
      {scale_the_mesh, godot,
       "put the sprite or mesh of {node} on a childless node of its own, beside its other children, and move "
       "the scale track there"},
      {scale_the_mesh, unity,
       "put the renderer of {node} on a childless GameObject of its own, beside its other children, and move "
       "the Scale curves there"},
      {scale_the_mesh, unknown,
       "move the scale keys of {node} to a childless node under it that holds only its mesh"},
      {bake_scale, godot,
       "give each sprite or mesh under {node} a scale track of its own, and delete that of {node}"},
      {bake_scale, unity,
       "give each renderer under {node} Scale curves of its own, and remove those of {node}"},
      {bake_scale, unknown,
       "give each part under {node} its own stretch, on a childless bone, and clear the scale keys of "
       "{node}"},
      {split_scale, unknown,
       "keep an even scale on {node}, so that all below it still appears or vanishes, and move only its "
       "stretch to childless bones that carry the geometry"},
      {stop_inheriting, maya,
       "between joints, turn on Segment Scale Compensate for {node}, if your engine keeps it"},
      {stop_inheriting, spine, "in Setup mode, untick Scale under Inherit for {node}"},
      {stop_inheriting, text_editor, R"(set "inherit_scale" to "none" or "decompose" on {node})"},
      {stop_inheriting, unknown, "stop {node} from inheriting scale"},
      {reparent, maya,
       "take {node} out of the chain, drive it with Constrain > Parent, and export with Bake Animation"},
      {reparent, max, "use Select and Link to link {node} to a bone that is not scaled"},
      {reparent, motion_builder,
       "unparent {node}, attach it with a Parent/Child constraint, and plot the take again"},
      {reparent, godot,
       "reparent {node} to a node that is not scaled, and drive it with a RemoteTransform that has Update > "
       "Scale off"},
      {reparent, unity, "parent {node} to a GameObject that is not scaled"},
      {reparent, unknown, "parent {node} to a bone that is not scaled"},
      {apply_scale, blender,
       "select {node} and use Object > Apply > Scale (for a bone, Pose > Apply > Pose as Rest Pose)"},
      {apply_scale, maya,
       "select {node} and use Modify > Freeze Transformations with Scale ticked (unbind any skin first)"},
      {apply_scale, max,
       "unlink the children of {node}, use Utilities > Reset XForm on it (for a bone, Bone Tools > Reset "
       "Scale), and link them again"},
      {apply_scale, motion_builder, "freeze the scale of {node} in the program that modelled it"},
      {apply_scale, spine,
       "in Setup mode, give {node} the same Scale X and Y, and scale its attachments instead"},
      {apply_scale, text_editor, R"(size the shapes of {node}, and leave its "scale" even)"},
      {apply_scale, godot, "give {node} an even scale, and size its sprite or mesh on a childless node"},
      {apply_scale, unity, "give {node} an even Scale, and size its renderer on a childless GameObject"},
      {apply_scale, unknown, "apply the scale of {node} to what it holds, so that it is 1 on every axis"},
      {apply_transform, unknown,
       "apply the transform of {node}, and the scale of its parent, before export: most engines drop a "
       "matrix's shear"},
      {scale_evenly, spine,
       "stop {node} from stretching one axis: Uniform or no Stretch for IK, Chain in place of Chain Scale "
       "for a path, or a Scale mix of 0"},
      {scale_evenly, unknown, "make {node} scale evenly"},
      {squash_last, unknown,
       R"(make the squash of {node} a final pass: a deformer whose "apply" is "world")"},
      {delete_key, unknown, "if the scale key on frame {frame} is a stray, just delete it"},
      {remove_scale, blender,
       "keep the scale on {keeps} alone: clear the scale keys of {node}, or set its Copy Scale constraint to "
       "World Space"},
      {remove_scale, maya,
       "keep the scale on {keeps} alone: use Break Connections on the scale channels of {node}, or delete "
       "its scale constraint"},
      {remove_scale, max,
       "keep the scale on {keeps} alone: in Track View, delete the Scale keys of {node}, or the wire that "
       "drives them"},
      {remove_scale, motion_builder,
       "keep the scale on {keeps} alone: clear the Scaling (Lcl) keys of {node}, or the constraint that "
       "drives them, and plot the take again"},
      {remove_scale, spine,
       "keep the scale on {keeps} alone: delete the Scale keys of {node} (for a constraint, set its Scale "
       "mix to 0), or untick Scale under Inherit for the lower bone"},
      {remove_scale, text_editor, "keep the squash on {keeps} alone: delete the track that scales {node}"},
      {remove_scale, godot,
       "keep the scale on {keeps} alone: in the AnimationPlayer, delete the scale track of {node}"},
      {remove_scale, unity,
       "keep the scale on {keeps} alone: in the Animation window, use Remove Properties on the Scale of "
       "{node}"},
      {remove_scale, unknown,
       "keep the scale on {keeps} alone: delete the scale keys of {node}, or the constraint that copies "
       "them"},
      {remove_deformer, unknown,
       "keep one of the two: take the scale off {keeps}, or remove the deformer {node}"},
      {remove_shape, unknown,
       "keep one of the two: take the scale off {keeps}, or clear the keys of the shape {node}"},
      {close_loop, blender,
       "copy the first key of {node} to the action's last frame, and ease the keys before it towards that"},
      {close_loop, maya,
       "in the Graph Editor, give the last keys of {node} the values of its first, and ease the keys before "
       "them towards those"},
      {close_loop, max,
       "in Track View, copy the first key of {node} to the last frame, and ease the keys before it towards "
       "that"},
      {close_loop, motion_builder,
       "in the FCurves window, copy the first key of {node} to the take's last frame, and ease the keys "
       "before it towards that"},
      {close_loop, spine,
       "in the Dopesheet, copy the first Scale key of {node} to the animation's last frame, and ease the "
       "keys before it towards that"},
      {close_loop, godot,
       "in the AnimationPlayer, give the last scale key of {node} the value of its first, and ease the keys "
       "before it towards that"},
      {close_loop, unity,
       "in the Animation window, copy the first Scale key of {node} to the clip's last frame, and ease the "
       "keys before it towards that"},
      {close_loop, unknown,
       "give the last key of {node} the same value as its first, and ease the keys before it towards that"},
      {reset_scale, godot, "key the scale track of {node} about the scale that it has in the scene"},
      {reset_scale, unity, "key the Scale curves of {node} about the Scale that its Transform has"},
      {reset_scale, unknown,
       "bring the keys of {node} in this clip back to its rest size; if the clip has a file of its own, "
       "export that in the rig's units"},
      {flatten_tangents, blender, "set the handles of the scale keys of {node} to Auto Clamped"},
      {flatten_tangents, maya, "give the scale keys of {node} Flat or Auto tangents"},
      {flatten_tangents, godot,
       "set the scale track of {node} to Linear interpolation, or flatten its Bezier handles on either side "
       "of frame {frame}"},
      {flatten_tangents, unity,
       "in the Animation window, set the Scale keys of {node} on either side of frame {frame} to Clamped "
       "Auto or Flat"},
      {flatten_tangents, unknown,
       "flatten the tangents of the scale keys of {node} on either side of frame {frame}"},
      {scale_the_skeleton, unknown,
       "set the scale of {node} to 1; to resize the rig, scale a node above its joints"},
      {match_scale, unknown, "give {node} the scale of {keeps} too"},
      {move_pivot, blender, "move the head of {node} (for an object, its origin) {move}, to the contact"},
      {move_pivot, maya,
       "move the scale pivot of {node} (for a joint, the joint itself) {move}, to the contact"},
      {move_pivot, max,
       "with Hierarchy > Pivot > Affect Pivot Only, move the pivot of {node} {move}, to the contact"},
      {move_pivot, motion_builder, "move the scaling pivot of {node} {move}, to the contact"},
      {move_pivot, spine,
       "in Setup mode, with Bones and Images compensation on, move {node} {move}, to the contact"},
      {move_pivot, text_editor,
       R"(move the origin of {node} (its "position", with an "offset" to keep its shapes in place) )"
       "{move}, to the contact"},
      {move_pivot, godot,
       "move the origin of {node} {move}, to the contact: change its position, and keep the picture in place "
       "with its offset"},
      {move_pivot, unity,
       "in the Sprite Editor, put the pivot of {node}'s sprite at the contact, and move {node} {move} "
       "to match"},
      {move_pivot, unknown, "move the origin of {node} {move}, to the contact"},
      {move_deformer_pivot, unknown, R"(move the "pivot" of {node} {move}, to the contact)"},
      {scale_from_contact, godot, "give {node} a parent node at the contact, and move the scale track there"},
      {scale_from_contact, unity,
       "give {node} an empty parent GameObject at the contact, and move the Scale curves there"},
      {scale_from_contact, unknown,
       "move the scale keys of {node} to a root above it that starts at the contact"},
      {key_position, godot,
       "in the AnimationPlayer, key the position of {node} to keep the contact: {move} on frame {frame}"},
      {key_position, unity,
       "in the Animation window, key the Position of {node} to keep the contact: {move} on frame {frame}"},
      {key_position, unknown, "key the position of {node} to keep the contact: {move} on frame {frame}"},
      {reshape, unknown,
       "move all vertices of the shape {node} together, so that the contact stays in place: {move} at its "
       "weight on frame {frame}"},
      {ease_scale, unknown, "ease off the scale of {node} around frame {frame}, while it bears weight"},
      {mark_contact, unknown,
       "none is needed unless the rig stands on what {node} scales; if it does, mark a contact there"},
      {import_as_fbx, unknown, "give Unreal the rig as FBX, whose importer keeps each joint in its place"},
      {import_as_generic, unknown,
       "in the model's import settings, set Rig > Animation Type to Generic, if it shares no clips by "
       "retargeting"},
      {animate_without_scale, blender,
       "turn off the stretch that scales {node} (in Rigify, set IK Stretch to 0) or clear its scale keys, "
       "and pose the clip again without it"},
      {animate_without_scale, unknown,
       "turn off the stretch that scales {node}, or clear its scale keys, and pose the clip again without "
       "it"},
      {stop_compensating, maya,
       "turn off Segment Scale Compensate for {node}, so that Maya shows what the engine will, and pose the "
       "clip again"},
      {stop_compensating, unknown,
       "let {node} inherit scale in full, so that the file shows what the engine will, and pose the clip "
       "again"},
      {key_rest_scale, godot,
       "in the AnimationPlayer, give this animation a scale track for {node}, with one key at rest"},
      {key_rest_scale, unity, "add a Scale curve for {node} to this clip, with one key at rest"},
      {key_rest_scale, unknown,
       "key {node} at rest scale in this clip, and untick Remove Immutable Tracks in Godot's import settings "
       "so that the key is kept"},
      {end_at_rest_scale, unknown, "end the other clip with {node} back at rest scale"},
      {key_reset, unknown, "in the AnimationPlayer, key that value of {node} in the RESET animation"},
      {write_defaults, unknown,
       "in the Animator window, tick Write Defaults on each state that plays this clip"},
      {scale_the_picture, godot,
       "move the scale track of {node} to a child node that has its origin at the feet, and holds the "
       "sprites "
       "or meshes but no collision shape"},
      {scale_the_picture, unknown,
       "move the Scale curves of {node} to a child GameObject that has its origin at the feet, and holds the "
       "renderers but no collider"},
      {size_a_parent, godot,
       "set the scale of {node} to 1, and give its size to a parent node with no tracks"},
      {size_a_parent, unknown,
       "set the Scale of {node} to 1, and give its size to a parent GameObject with no curves"},
      {change_import_settings, unknown,
       "set {settings} in {node}, or in Godot's Import dock and its Advanced settings"},
      {import_first, unknown,
       "open the project in Godot, so that it writes {node}, and then set {settings} there"},
      {key_turn_and_scale, unknown, "in each clip that keys {node}, key both its rotation and its scale"},
      {rest_at_full_size, unknown, "give {node} its full size at rest, and hide it with scale keys"},
      {key_last_frame, unknown, "key {node} on frame {frame}, the clip's last"},
      {key_first_frame, unknown, "key {node} on the first frame that has any key"},
      {bake_keys, blender,
       "export with Always Sample Animations ticked, so that {node} has a key on every frame"},
      {bake_keys, unknown, "bake {node} to a key on every frame, at one rate for all the file's clips"},
      {limit_weights, blender,
       "in {node}, use Weights > Limit Total with a limit of 8, and check the pose again"},
      {limit_weights, maya, "set the Max Influences of the skin of {node} to 8, and check the pose again"},
      {limit_weights, unknown, "limit {node} to 8 weights a vertex, and check the pose again"},
      {weight_vertices, blender,
       "in {node}, use Select > Select All by Trait > Ungrouped Vertices, and weight those to a deform bone"},
      {weight_vertices, unknown, "weight those vertices of {node} to the bones that their neighbours follow"},
      {normalise_weights, blender, "in {node}, use Weights > Normalize All, and export again"},
      {normalise_weights, maya, "select {node}, and use Skin > Normalize Weights"},
      {normalise_weights, unknown, "normalise the weights of {node}, so that each vertex's add up to 1"},
      {transpose_binds, unknown,
       "have the exporter write the inverse bind matrices of {node} column by column"},
      {rebind_skin, unknown, "bind {node} to its skeleton again, and export it"},
      {flip_faces, blender, "in {node}, select all and use Mesh > Normals > Recalculate Outside"},
      {flip_faces, maya, "select those faces of {node}, and use Mesh Display > Reverse"},
      {flip_faces, unknown, "turn those faces of {node} round, or make their material double-sided"},
      {drop_first_frame, unknown,
       "start the clip after frame {frame}, or key that frame in the pose that follows it"},
      {unwrap_keys, blender,
       "select the rotation curves of {node}, and use Discontinuity (Euler) Filter in the Graph Editor"},
      {unwrap_keys, maya, "select the rotation curves of {node}, and use Curves > Euler Filter"},
      {unwrap_keys, godot,
       "set the rotation track of {node} to Linear Angle interpolation, or shift its keys by a whole turn "
       "from frame {frame} on"},
      {unwrap_keys, unknown,
       "shift the rotation keys of {node} by a whole turn from frame {frame} on, so that the angle runs on"},
      {start_at_first_key, unknown,
       "move all the clip's keys earlier, so that frame {frame} comes at time 0"},
      {repeat_first_frame, unknown, "key the first pose again on frame {frame}, and export that frame too"},
      {match_first_pose, unknown,
       "on frame {frame}, give {node} the values that the clip begins with, and ease the keys before towards "
       "those; leave the root's travel as it is"},
      {plant_foot, unknown,
       "hold {node} where it lands, in the world, until it lifts (with IK, key its target still); or lift it "
       "clear of the floor while it moves"},
      {steady_foot, unknown,
       "while {node} is down, move it at the one steady speed that all the feet share: give its keys linear "
       "tangents there"},
      {match_stride, unknown,
       "change how far {node} travels, to match the stride: it is off {move} in one step"},
      {squash_another, unknown,
       "in the game's code, squash {node} instead, which carries the whole figure from its feet; riglint "
       "probe gives the lines"},
      {squash_a_parent, unknown,
       "give {node} a parent with its origin at the feet, and squash that in the game's code; riglint probe "
       "gives the place and the lines"},
      {squash_less, unknown, "squash {node} less, or not while that limb is turned"},
      {waive, unknown, "if it is meant, add an [[allow]] to riglint.toml"},
  });
}

std::string move_text(const Rig& rig, const Vec3& move) {
  const double length = glm::length(move);
  const double rise = glm::dot(move, rig.up);
  return fmt::format("{}by {}",
                     std::abs(rise) < length / 2 ? ""
                     : rise < 0                  ? "down "
                                                 : "up ",
                     rounded(length));
}

/// An instruction that leaves a name out cannot be followed. Only a crowd is left to the data.
std::string edited_nodes_text(const Remedy& remedy) {
  constexpr std::size_t most_named = 24;
  std::vector<std::string> names{remedy.node};
  names.insert(names.end(), remedy.others.begin(), remedy.others.end());
  return listed(names, most_named) +
         (names.size() > most_named + 1 ? " (the JSON report names them all)" : "");
}

std::string remedy_text(const Rig& rig, Program program, const Remedy& remedy) {
  static constexpr auto wordings = make_wordings();
  const Wording& wording = *std::ranges::find_if(wordings, [&](const Wording& row) {
    return row.kind == remedy.kind && (row.program == program || row.program == Program::unknown);
  });
  std::string edit =
      fmt::format(fmt::runtime(wording.words), fmt::arg("node", edited_nodes_text(remedy)),
                  fmt::arg("keeps", remedy.keeps), fmt::arg("settings", listed(remedy.settings)),
                  fmt::arg("frame", remedy.frame.value_or(0)),
                  fmt::arg("move", move_text(rig, remedy.amount.value_or(Vec3{0.0}))));
  if (remedy.rebake.empty()) return edit;
  return fmt::format("{}; then rebake the positions {}", edit,
                     remedy.kind == Remedy::Kind::reparent ? "of what you moved" : "below " + remedy.node);
}

}  // namespace

Program program_for(const Rig& rig, const Finding& finding) {
  const Program program = rig.document_of(finding.edit_place).origin.program;
  // A text file of clips has keys, and none of the nodes that its own remedies would edit.
  const bool holds_the_cause = finding.edit_place.document == finding.cause_place.document;
  const bool is_all_text = rig.document_of(finding.cause_place).origin.program == Program::text_editor;
  return program == Program::text_editor && !holds_the_cause && !is_all_text ? Program::unknown : program;
}

void set_remedies(Finding& finding, const Rig& rig, std::vector<Remedy> remedies) {
  finding.fix = "none is needed if it is meant";
  finding.other_fixes.clear();
  for (const Remedy& remedy : remedies) {
    (&remedy == remedies.data() ? finding.fix : finding.other_fixes.emplace_back()) =
        remedy_text(rig, program_for(rig, finding), remedy);
  }
  finding.remedies = std::move(remedies);
}

}  // namespace riglint
