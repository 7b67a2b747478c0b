// What stands on the floor must stay there: under a squash, and while the body travels.
#include "checks/by_hand/recipe.hpp"

namespace riglint::by_hand {

constexpr Recipe move_pivot{
    .title = "Move the pivot to the contact",
    .answers = {{{"anchor-displacement", "pinned, floor, inferred"}}},
    .about =
        "For a prop, a sprite or a root that does not turn. One edit mends every clip. The finding says how "
        "far the pivot is from the contact.",
    .shortcut = "`riglint fix --all` does this for a Godot sprite, and for a native rig's deformer.",
    .steps = {.blender = R"(
- On a frame with no squash, put the 3D cursor on the contact: in Edit Mode, select the lowest vertices, and
  use Mesh > Snap > Cursor to Selected.
- For an object, in Object Mode, use Object > Set Origin > Origin to 3D Cursor.
- If the object has Location keys, select its Z Location keys in the Graph Editor, and lower them as far as
  the origin went (G, Y and the distance).
- For a bone, in Edit Mode, disconnect it and its children (Armature > Parent > Clear > Disconnect Bone).
  Move the whole bone, so that its axes stay, until its head is on the cursor.)",
              .maya = R"(
- On a frame with no squash, select NODE, and choose the Move Tool.
- Hold D to edit the pivot and V to snap to a vertex, and drag the pivot to the contact.
- A joint scales about itself. Move it in the bind pose with Skin > Move Skinned Joints, with Preserve
  Children ticked in the Tool Settings. Shift its Translate keys as far.)",
              .spine = R"(
- In Setup mode, turn on Bones and Images under Compensate, so that what NODE holds stays in place.
- With the Translate tool, drag NODE to the contact.
- Turn Compensate off. Translate keys count from the setup pose, so they need no change.)",
              .godot = R"(
- Select the sprite. Add the distance down to the feet to its Transform > Position y.
- Take that distance, divided by its Scale y, from its Offset > Offset y, and from the Position y of each
  child. Add the distance to its position keys, in RESET too.
- For a mesh or a group, put a new Node2D or Node3D at the feet, and Reparent NODE to it. In the Animation
  panel, click the path of the scale track, and point it at the new node.)",
              .unity = R"(
- Select the sprite's texture. In the Inspector, or for a sheet in the Sprite Editor, set Pivot to Bottom, or
  to Custom at the feet. Press Apply. This changes every object that uses the sprite.
- Lower NODE and its Position keys as far as the picture rose, and raise its children and collider as far.
- For a mesh or a shared sprite, put an empty object at the feet, and drag NODE onto it. In the Animation
  window, copy the Scale keys to that object, and use Remove Properties on those of NODE.)"}};

constexpr Recipe key_position{
    .title = "Key the position to make up for the scale",
    .answers = {{{"anchor-displacement", "pinned, floor, inferred"}}},
    .about =
        "For a hip, or anything else that must turn about its middle. A pivot that is H above the floor must "
        "come down by H × (1 − S), where S is the upright scale over its value at rest. With H = 0.5, a "
        "squash to 0.7 needs 0.15 down, and a stretch to 1.2 needs 0.1 up.",
    .shortcut =
        "`riglint fix` does this in every format. An inferred contact needs `--all`. It declines a limb, and "
        "a physics body.",
    .steps = {.blender = R"(
- Select NODE. On each frame with a scale key, first key its Location as it is (I, over that field).
- On each of those frames, move it by that amount (G, Z and the distance), and key its Location again.
- In the Graph Editor, give the new keys the scale keys' Key > Interpolation Mode and Key > Handle Type, or
  the contact drifts between them.)",
              .maya = R"(
- Select NODE. On each frame with a scale key, first key its translation as it is (Shift+W).
- On each of those frames, change Translate Y by that amount, and key it again.
- In the Graph Editor, give the new keys the scale keys' Tangents, or the contact drifts between them.)",
              .spine = R"(
- In Animate mode, select NODE. On each frame with a Scale key, first key Translate as it is.
- On each of those frames, change Translate Y by that amount, with World axes, and key it again.
- In the Graph, give the new keys the scale keys' curves, or the contact drifts between them.)",
              .godot = R"(
- Select NODE, which must not be the physics body or the scene's root: keys would pin it. In the Animation
  panel, go to each scale key, and key Position as it is, with the key icon in the Inspector.
- Select each new key, and change its Value by that amount. In 2D, down is +y.
- Give each the Easing of its scale key, and the track the same interpolation mode.)",
              .unity = R"(
- If NODE has the Rigidbody or the collider, do not key it: move the renderer and the Scale curves to a child
  whose origin is at the feet, and you are done.
- Otherwise, in the Animation window, use Add Property for its Position, and add a key at each Scale key.
- Change the y of each new key by that amount. In Curves, give it the tangent mode of its Scale key.)"}};

constexpr Recipe plant_foot{
    .title = "Hold a foot still while it is down",
    .answers = {{{"foot-slide", "travelling, in-place"}}},
    .about =
        "With root motion, the foot's IK target must not move from landing to lift-off. In a clip that plays "
        "in place, it must go back at one steady speed, which is the same for every foot. Mend a model in "
        "the program that animated it.",
    .steps = {.blender = R"(
- Key the Location of the foot's IK target on the frames of landing and lift-off. Delete its keys between.
- With root motion, and a target that the root does not carry, give both keys the landing's value.
- Select the first key, and use Key > Interpolation Mode > Linear. Check with Pose > Motion Paths >
  Calculate.)",
              .maya = R"(
- Key the foot's IK control on the frames of landing and lift-off. Delete its Translate keys between.
- With root motion, and a control that the root does not carry, give both keys the landing's value.
- Select both, and use Tangents > Linear. Check with Visualize > Create Editable Motion Trail.)",
              .spine = R"(
- Key Translate of the foot's IK target on the frames of landing and lift-off. Delete its keys between.
- With root motion, and a target that the root does not carry, give both keys the landing's value.
- In the Graph, make the first key Linear. Check with the Ghosting view.)",
              .godot = R"(
- In the Animation panel, key the foot's position on landing and lift-off, and delete its keys between.
- Make the two differ by just as far as the ground goes by in that time. Set the first key's Easing to 1, and
  the track's interpolation mode to Linear.)",
              .unity = R"(
- In the Animation window, key the foot's Position on landing and lift-off, and delete its keys between.
- Make the two differ by just as far as the ground goes by in that time. In Curves, right-click them, and
  choose Both Tangents > Linear.)"}};

std::span<const Recipe> contact_recipes() {
  static constexpr std::array recipes{move_pivot, key_position, plant_foot};
  return recipes;
}

}  // namespace riglint::by_hand
