// A node's scale also carries the joints below it. So before it is taken off, a copy keeps where they went,
// and afterwards they are keyed to follow that copy. The tests run both scripts as `explain` prints them.
#include "checks/by_hand/recipe.hpp"

namespace riglint::by_hand {

constexpr InEachProgram keeping_the_old_motion{.blender = R"(
- Work on a copy of the .blend, since baking replaces keys and constraints. In the Action Editor, put the
  clip's action on the armature.
- In Object Mode, select the armature alone, use Object > Duplicate Objects, and press Esc. Name the copy
  Before (F2). It has its own copy of the action, and so keeps the old motion.)",
                                               .maya = R"(
- Work on a copy of the scene. Select the root joint, and use Edit > Duplicate Special with Duplicate input
  graph ticked. Name the copy Before. It has its own curves, and so keeps the old motion.)",
                                               .spine = R"(
- In Animate mode, choose the Translate tool with World axes. On each frame on which NODE has a Scale key,
  write down the X and Y of each bone below NODE.)",
                                               .godot = R"(
- In the FileSystem dock, Duplicate the scene as before.tscn, and move that to the top folder. If the clip is
  in a .tres file, open the copy, use Make Unique on its library and on the clip under Animation > Manage
  Animations, and save. Go back to the original.)",
                                               .unity = R"(
- Open the clip in the Animation window. On each Scale key of NODE, write down that Scale, and the Position
  of each child.)"};

constexpr InEachProgram following_the_old_motion{.blender = R"(
- In Edit Mode, select the bones below NODE, and use Armature > Parent > Clear > Disconnect Bone. A connected
  bone ignores its location keys.
- In Pose Mode, select those bones, and not NODE or its new bone. Give each a Copy Location constraint (Bone
  Constraints tab) whose Target is Before, and whose Bone is its namesake. The script below adds them all:
  paste it into a new text in the Text Editor, and use Text > Run Script.
- With them still selected, use Pose > Animation > Bake Action over the clip's frames. Tick Only Selected
  Bones, Visual Keying, Clear Constraints (or Clear Local Constraints) and Overwrite Current Action. That
  clears their other constraints too, so bake any IK into every clip first.
- Delete Before. Use File > Clean Up > Purge Unused Data (in Blender 3, Recursive Unused Data-Blocks), or its
  action is exported as one more clip.)",
                                                 .maya = R"(
- For each joint below NODE, select its namesake under Before, add the joint itself to the selection, and use
  Constrain > Point with Maintain offset off.
- Select those joints, and highlight Translate X, Y and Z in the Channel Box. Use Edit > Keys > Bake
  Simulation over the clip's frames, with Channels set to From Channel Box and Sample by 1.
- With them still selected, use Edit > Delete by Type > Constraints. Delete Before.)",
                                                 .spine = R"(
- In Animate mode, go to each of those frames. From the top bone down, type the X and Y that you wrote down
  into Translate, with World axes, and key it.
- In the Graph, give the new Translate keys the curves of the Scale keys.)",
                                                 .godot = R"(
- In the Script editor, use File > New Script, and replace its text with the script below. Set its three
  names, and save it.
- With your scene as the open tab, use File > Run. Every node below NODE that has moved gets a position key on
  each frame, and one in RESET if there is that clip.
- Save the scene. Delete before.tscn once you have compared the two.)",
                                                 .unity = R"(
- Turn on Record. On each of those keys, give each child its old Position times the Scale that NODE had, axis
  by axis: (0.4, 1, 0) under (1.25, 0.8, 1) is (0.5, 0.8, 0). A field takes 0.4*1.25 as typed.
- In Curves, give the new Position keys the tangents of the Scale keys. What is farther down rides on its
  parent, so a limb keeps its length.)"};

constexpr InEachProgram rebaking_scripts{.blender = R"(import bpy

for bone in bpy.context.selected_pose_bones:
    follow = bone.constraints.new("COPY_LOCATION")
    follow.target = bpy.data.objects["Before"]
    follow.subtarget = bone.name
)",
                                         .godot = R"(@tool
extends EditorScript

const NODE = "Body"  # this and the player are paths from the scene's root
const PLAYER = "AnimationPlayer"
const CLIP = "land"

func _run():
    var edited = PackedScene.new()
    edited.pack(EditorInterface.get_edited_scene_root())
    var now = edited.instantiate()
    var old = load("res://before.tscn").instantiate()
    var player = now.get_node(PLAYER)
    var clip = player.get_animation(CLIP)
    var keys = {}
    var rest = {}
    var moved = {}
    for node in now.get_node(NODE).find_children("*", "", true, false):
        if (node is Node2D or node is Node3D) and old.has_node(now.get_path_to(node)):
            keys[node] = {}
            rest[node] = old.get_node(now.get_path_to(node)).position
    for scene in [old, now]:
        EditorInterface.get_base_control().add_child(scene)
        scene.get_node(PLAYER).play(CLIP)
    for frame in ceili(clip.length * 60) + 1:
        var time = minf(frame / 60.0, clip.length)
        for scene in [old, now]:
            scene.get_node(PLAYER).seek(time, true)
        for node in keys:
            var place = old.get_node(now.get_path_to(node)).global_position
            if not node.global_position.is_equal_approx(place):
                node.global_position = place
                moved[node] = "%s:position" % player.get_node(player.root_node).get_path_to(node)
            keys[node][time] = node.position
    for node in moved:
        write(clip, moved[node], keys[node])
        if player.has_animation("RESET"):
            write(player.get_animation("RESET"), moved[node], {0.0: rest[node]})
    old.free()
    now.free()

func write(clip, path, keys):
    for track in range(clip.get_track_count() - 1, -1, -1):
        var is_3d = clip.track_get_type(track) == Animation.TYPE_POSITION_3D
        if (str(clip.track_get_path(track)) + (":position" if is_3d else "")).begins_with(path):
            clip.remove_track(track)
    var added = clip.add_track(Animation.TYPE_VALUE)
    clip.track_set_path(added, path)
    for time in keys:
        clip.track_insert_key(added, time, keys[time])
)"};

constexpr InEachProgram rebaking_notes{
    .blender =
        "The add-on's Export Repaired, with Remove Skew, does all this on each export, and leaves your scene "
        "as it is. Use that for Rigify, for any rig that constraints drive, and for objects with no "
        "armature.",
    .godot = "These are for your own scenes. Mend an imported model in the program that made it.",
    .unity = "These are for a .anim. Mend a model's own clip in the program that made it."};

constinit const Rebake rebake{
    .notes = rebaking_notes,
    .before = keeping_the_old_motion,
    .after = following_the_old_motion,
    .scripts = rebaking_scripts,
    .last_words =
        "Do the same for each clip that scales NODE; a new bone is made only once. In the other clips, key "
        "the new channels at rest, so that no squash is left over.\n"
        "Then run `riglint diff OLD NEW` on the files that the game gets. The joints now go where they did, "
        "and the parts on them keep their own shape. So a limb that the squash made shorter stays long, and "
        "shows as a change. If it should squash too, give it a childless bone with scale keys of its own, as "
        "`riglint fix` does."};

constexpr std::string_view any_edit = R"(
- Make the edit that the finding asks for, on the original. If it gives a part another parent, still count
  that part and its children as below NODE.)";

constinit const Recipe rebake_alone{
    .title = "Rebake the positions below a node",
    .about =
        "A node's scale also moves everything below it. Take it off, and the shoulders and the head no "
        "longer come down with the squash: the check passes, and the squash is gone. So keep the old "
        "motion, make the edit, and key the joints back to where they were.",
    .shortcut = "`riglint fix` rebakes as part of its repair of shear.",
    .needs_rebake = true,
    .steps = {any_edit, any_edit, any_edit, any_edit, any_edit}};

}  // namespace riglint::by_hand
