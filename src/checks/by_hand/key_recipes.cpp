// Faults of a clip's keys, which are mended in a curve editor and leave the rig as it is.
#include "checks/by_hand/recipe.hpp"

namespace riglint::by_hand {

constexpr Recipe keep_one_route{
    .title = "Keep the scale on one route",
    .answers = {{{"area-drift", "double-scale"}}},
    .about =
        "A child already inherits its parent's scale. So keep the upper one, and take the scale off the "
        "lower, called LOWER here.",
    .shortcut = "`riglint fix` does this where both are keys. A warning needs `--all`.",
    .steps = {.blender = R"(
- Select LOWER. Right-click its Scale in the Bone or Object tab, and choose Clear Keyframes, or Delete
  Drivers.
- Use Pose > Clear Transform > Scale (Alt+S), or it stays at the last value shown.
- If a Copy Scale constraint repeats the scale, set its Target and Owner to World Space, with Offset off.)",
              .maya = R"(
- Select LOWER, and highlight Scale X, Y and Z in the Channel Box.
- Right-click, choose Break Connections, and set all three to 1. Delete any scale constraint under LOWER.
- If LOWER has Segment Scale Compensate on, turn it off under Joint in the Attribute Editor, so that it does
  inherit the scale.)",
              .spine = R"(
- In Animate mode, select LOWER. In the Dopesheet, select the keys of its Scale row, and press Delete.
- If a transform constraint repeats the scale, set its Scale mix to 0, in Setup mode and in its keys.
- Or, to keep both sets of keys, untick Scale under Inherit for LOWER in Setup mode.)",
              .godot = R"(
- In the Animation panel, delete the scale track of LOWER with the bin at its right end.
- Reset the Scale of LOWER in the Inspector, if it was left squashed. If other clips scale LOWER, keep the
  track instead, with one key at rest.)",
              .unity = R"(
- In the Animation window, right-click the Scale row of LOWER, and choose Remove Properties.
- If other clips scale LOWER and Write Defaults is off, keep the row instead, with one key at rest.)"}};

constexpr Recipe close_loop{
    .title = "Close the loop",
    .answers = {{{"area-drift", "drift"}, {"loop-seam", "pose, short"}}},
    .about =
        "The last frame must repeat the first. Copy the channels of NODE that differ, and leave out the "
        "root's travel. If the cycle stops one step short, add that frame after its last.",
    .shortcut =
        "`riglint fix` eases a drifting loop back. With `--extend-select motion` it closes a seam of up to "
        "25% of the height. It adds no frame.",
    .steps = {.blender = R"(
- In the Graph Editor, select the first key of those channels alone, and use Key > Copy.
- Go to the action's last frame, and use Key > Paste.
- Move the keys before it towards that value, if the end now hurries. Export that last frame too.)",
              .maya = R"(
- In the Graph Editor, select the first key of those curves, and read its value under Stats.
- Key the last frame, and type that value there. Show the join with View > Infinity and Curves > Post
  Infinity > Cycle.
- Move the keys before it towards that value, if the end now hurries. Export that last frame too.)",
              .spine = R"(
- In the Dopesheet, select the first key of those rows, and copy it.
- Go to the animation's last frame, and paste.
- In the Graph, move the keys before it towards that value, if the end now hurries.)",
              .godot = R"(
- In the Animation panel, select the first key of the track, and move the cursor to the clip's end.
- Right-click the track at the cursor, and choose Duplicate Key(s). Delete any key past the end.
- Move the keys before it towards that value, if the end now hurries.)",
              .unity = R"(
- In the Animation window's Dopesheet, select the first key of those rows, and copy it.
- Go to the clip's last frame, and paste.
- In Curves, move the keys before it towards that value, if the end now hurries.)"}};

constexpr Recipe flatten_tangents{
    .title = "Flatten the tangents",
    .answers = {{{"area-drift", "overshoot"}}},
    .about =
        "A smooth curve swings past two equal keys. Select the scale keys of NODE on both sides of the frame "
        "that the finding gives.",
    .shortcut = "`riglint fix` does this.",
    .steps = {.blender = R"(
- In the Graph Editor, use Key > Handle Type > Auto Clamped.
- If the value should just hold, give the first key a Key > Interpolation Mode of Constant instead.)",
              .maya = R"(
- In the Graph Editor, use Tangents > Flat, or Tangents > Auto.
- So that it does not come back, set both default tangents to Auto in Preferences > Settings > Animation.)",
              .spine = R"(
- In the Graph, press Flat, or drag both handles level with their keys.
- If the value should just hold, make the first key Linear or Stepped instead.)",
              .godot = R"(
- For a value or 3D scale track, change the interpolation mode at its right end from Cubic to Linear.
- For a Bezier track, select each key, and set the y of its In Handle and Out Handle to 0 in the Inspector.)",
              .unity = R"(
- In the Animation window, switch to Curves.
- Right-click the keys, and choose Clamped Auto, or Flat.)"}};

constexpr Recipe key_at_size{
    .title = "Key the clip at the rig's size",
    .answers = {{{"area-drift", "held"}}},
    .about =
        "A factor of 100, or of 2.54, is a clip in other units: export it again with the settings of the "
        "rig's own file. Otherwise, divide the scale keys by the size that they hold.",
    .shortcut = "`riglint fix` divides the keys. A size that may be meant needs `--all`.",
    .steps = {.blender = R"(
- In the Graph Editor, select the Scale keys of NODE. Put the 2D Cursor at 0, and make it the pivot.
- Press S and Y, and type 1 over that size: 0.5 for a clip that is twice too large.)",
              .maya = R"(
- In the Graph Editor, select the scale keys of NODE.
- In the value field under Stats, type /= and that size: /=2 for a clip that is twice too large.)",
              .spine = R"(
- In Animate mode, select NODE, and go to each of its Scale keys.
- Divide Scale X and Y by that size, and key it again.)",
              .godot = R"(
- If NODE is placed at another size than its keys, put a new Node2D or Node3D above it, with no tracks.
- Give the new node that Scale, and reset the Scale of NODE.)",
              .unity = R"(
- If NODE is placed at another size than its keys, right-click it, and use Create Empty Parent.
- Give the parent that Scale, and set that of NODE to 1. If the Animator is above both, the curves turn
  yellow: select each row, press F2, and add the parent to its path.)"}};

constexpr Recipe start_at_first_pose{
    .title = "Start the clip on its first real frame",
    .answers = {{{"pop", "rest-frame"}, {"loop-seam", "wait"}}},
    .about = "A rest pose or a pause before the first pose is played each time that the clip starts.",
    .shortcut = "`riglint fix` replaces a rest frame, and leaves a wait.",
    .steps = {.blender = R"(
- In the Action Editor, select the keys of the rest frame, if there is one, and use Key > Delete Keyframes.
- Select all keys, and move them (G) so that the first is on frame 0.)",
              .maya = R"(
- Keep the bind pose outside the frames that you export.
- In the FBX export options, under Bake Animation, set Start to the first real frame.)",
              .spine = R"(
- A timeline shows the setup pose until its first key. In the Dopesheet, delete any keys of that pose on
  frame 0.
- Select all keys, and drag them so that the first are on frame 0.)",
              .godot = R"(
- In the Animation panel, delete the keys of the rest pose at time 0.
- Select the other keys, drag them to start at 0, and shorten the clip by as much.)",
              .unity = R"(
- For a model, raise the clip's Start in the Animation tab of its import settings. riglint reads the model's
  whole take, so mend the export too.
- For a .anim, delete the keys of the rest pose on frame 0, and drag the others to start there.)"}};

constexpr Recipe unwrap_angles{
    .title = "Unwrap the angle",
    .answers = {{{"pop", "wrap"}}},
    .about = "Keys of 165° and −160° should be 165° and 200°: shift all the later keys by a whole turn.",
    .shortcut = "`riglint fix` does this in FBX, Spine and native rigs.",
    .steps = {.blender = R"(
- In the Graph Editor, select all three Euler Rotation channels of NODE.
- Use Discontinuity (Euler) Filter, in the Channel menu (in Blender 3, the Key menu).)",
              .maya = R"(
- In the Graph Editor, select all three Rotate curves of NODE.
- Use Curves > Euler Filter.)",
              .spine = R"(
- In the Graph, show the Rotate curve of NODE, and find the jump.
- On each key after it, add or take 360 in the Rotate field, and key it again.)",
              .godot = R"(
- In the Animation panel, find the rotation track of NODE.
- Set the interpolation mode at its right end to Linear Angle, or Cubic Angle.)",
              .unity = R"(
- In the Animation window, right-click the Rotation row of NODE.
- Choose Interpolation > Quaternion, which always turns the short way.)"}};

std::span<const Recipe> key_recipes() {
  static constexpr std::array recipes{keep_one_route, close_loop,          flatten_tangents,
                                      key_at_size,    start_at_first_pose, unwrap_angles};
  return recipes;
}

}  // namespace riglint::by_hand
