// Shear needs a turn under an uneven scale, so each of these parts the two.
#include "checks/by_hand/recipe.hpp"

namespace riglint::by_hand {

constexpr Recipe scale_a_leaf{
    .title = "Move the scale to a childless bone",
    .answers = {{{"shear", "inherited, engine"}, {"engine-difference", "scale-composition, inheritance"}}},
    .about =
        "For a scale that is keyed. A new bone takes the scale and the skin of NODE, and has nothing below "
        "it to skew. The positions below NODE are then rebaked, so that they still follow the squash.\n"
        "If NODE is a control with no skin or picture, make such a bone for each part below it that should "
        "squash, and scale it along its own axes. If NODE rests at another size than 1, leave that size on "
        "it, and divide the keys that you move by it.",
    .shortcut = "`riglint fix` does this in glTF and FBX, but the next export undoes it.",
    .needs_rebake = true,
    .notes = {.spine =
                  "It is often enough to untick Scale under Inherit on the highest bone that is skewed."},
    .steps = {.blender = R"(
- In the Outliner, select the original alone. In Edit Mode, select NODE, use Armature > Duplicate, and press
  Esc. Name the copy NODE_scale. In the Bone tab, under Relations, untick Connected and set its Parent to
  NODE.
- On each mesh, in the Data tab, under Vertex Groups, rename the group NODE to NODE_scale.
- In Pose Mode, go to the frame of the first scale key. Select NODE_scale, and key its Scale (I, over that
  field in the Bone tab).
- In the Graph Editor, select the keys of the three Scale channels of NODE alone, and use Key > Copy. Select
  the three Scale channels of NODE_scale alone, and use Key > Paste.
- Select NODE. Right-click its Scale in the Bone tab, choose Clear Keyframes, and then use Pose > Clear
  Transform > Scale.)",
              .maya = R"(
- Go to the bind pose (Skin > Go to Bind Pose). Select NODE, use Edit > Duplicate, and delete the copy's
  children. Name it NODE_scale, and parent it to NODE (Edit > Parent).
- Select NODE_scale and the mesh. Use Skin > Edit Influences > Add Influence, with Lock weights on and a
  Default weight of 0.
- In Skin > Paint Skin Weights, unlock NODE_scale. Select all the vertices, pick NODE and then NODE_scale in
  the list of influences, and press Move Weights.
- Select NODE, highlight Scale X, Y and Z in the Channel Box, right-click and choose Cut Selected. On the
  frame of the first key, use Paste Selected on those channels of NODE_scale. Set the scale of NODE to 1.)",
              .spine = R"(
- In Setup mode, select NODE in the Tree, and use New > Bone. Name it NODE_scale, and leave its Translate and
  Rotate at 0 with Parent axes.
- Drag the slots of NODE onto NODE_scale. For a weighted mesh, Bind NODE_scale in the Weights view, and Swap
  its weights with those of NODE.
- In Animate mode, select the Scale keys of NODE in the Dopesheet, and cut them. Select NODE_scale, go to the
  frame of the first key, and paste. See that NODE is left at a Scale of 1.)",
              .godot = R"(
- Right-click NODE in the Scene dock, and use Duplicate. Delete the copy's children, and detach any script.
  Name it NODE_scale, and make it the first child of NODE.
- In the Inspector, under Transform, reset the Position, Rotation and Scale of NODE_scale.
- Right-click NODE, and use Change Type to make it a plain Node2D or Node3D, so that only the copy draws.
- In the Animation panel, click the path at the head of the scale track, and change NODE in it to
  NODE/NODE_scale. Do the same for tracks of the picture, such as frame, and in RESET.)",
              .unity = R"(
- Right-click NODE in the Hierarchy, use Create Empty, and name the new child NODE_scale.
- In the menu of the renderer of NODE, use Copy Component, then Paste Component As New on NODE_scale, and
  remove the old one. Move a Mesh Filter likewise.
- In the Animation window, use Add Property for the Scale of NODE_scale. Select the Scale keys of NODE, and
  copy them. Select the new row, and paste on the frame of the first key. Move sprite keys likewise.
- Right-click the Scale row of NODE, and choose Remove Properties.)"}};

constexpr Recipe apply_scale{
    .title = "Apply a scale that is never keyed",
    .answers = {{{"shear", "inherited, baked"}, {"engine-difference", "scale-composition, rest-pose"}}},
    .about =
        "For a part that was sized by scaling it. The size goes into the mesh or the picture, and NODE is "
        "left at a scale of 1.",
    .shortcut = "`riglint fix` does this in glTF and FBX.",
    .steps = {.blender = R"(
- For an object: in Object Mode, select the children of NODE, and use Object > Parent > Clear and Keep
  Transformation.
- Add NODE to the selection, last. Use Object > Apply > Scale, and then Object > Parent > Object (Keep
  Transform Without Inverse).
- For a bone: on each mesh, Duplicate the Armature modifier and Apply the copy. Then, in Pose Mode with only
  that scale posed, use Pose > Apply > Apply Pose as Rest Pose.
- Location keys below NODE are still in the old scale. Multiply them by it in the Graph Editor, with the pivot
  on a 2D Cursor at 0 (S, Y and the factor).)",
              .maya = R"(
- If there is a skin, save its weights with Deform > Export Weights, and use Skin > Unbind Skin.
- Select NODE, and use Modify > Freeze Transformations with only Scale ticked. Maya refuses while that scale
  has keys or connections: use Break Connections in the Channel Box.
- Use Skin > Bind Skin, and Deform > Import Weights. Multiply any Translate keys below NODE by the old
  scale.)",
              .spine = R"(
- In Setup mode, turn on Bones and Images under Compensate, so that what NODE holds stays in place.
- Select NODE, and set Scale X and Y to 1.
- Turn Compensate off. Set the Shear of each child to 0, if it has gained any.)",
              .godot = R"(
- Write down the Scale of NODE, and reset it in the Inspector.
- If NODE draws, give its picture to a childless node under it, and give that node the old Scale. For a
  primitive mesh or a collision shape, change its Size instead.
- Multiply the Position of each other child by the old Scale, axis by axis, and its position keys too.)",
              .unity = R"(
- Drag the children of NODE out from under it in the Hierarchy. They keep their places.
- Move the renderer of NODE to a new empty child, and give that child the Scale of NODE. Set the Scale of NODE
  to 1, and size its collider with Edit Collider.
- Drag the children back, and multiply any Position keys of theirs by the old Scale, axis by axis.)"}};

constexpr Recipe spare_a_part{.title = "Keep the scale from one part",
                              .answers = {{{"shear", "inherited"}}},
                              .about =
                                  "For a prop or a limb, called PART here, that should ride on the squash "
                                  "and keep its shape. It needs no rebake.",
                              .steps = {.blender = R"(
- Do not use Inherit Scale, which is not exported. In Edit Mode, duplicate the bone PART as PART_grip, and
  untick its Deform. Then set the Parent of PART to a bone that is never scaled, with Connected off.
- In Pose Mode, give PART a Copy Location and a Copy Rotation constraint, each with PART_grip as its Bone.
  Move the keys of PART to PART_grip, if it has any.
- Export with animations sampled or baked, as both exporters do by default.)",
                                        .maya = R"(
- Make a locator at PART, and parent it to the parent of PART. Move the keys of PART to it, if there are any.
- Parent PART to a joint that is never scaled. Select the locator and then PART, and use Constrain > Parent.
- Export with Bake Animation ticked. Segment Scale Compensate is no cure: Unity and Godot lose it.)",
                                        .spine = R"(
- In Setup mode, select the highest bone that is skewed.
- In its properties below the Tree, untick Scale under Inherit. Its position still follows the squash.)",
                                        .godot = R"(
- Add a RemoteTransform2D or RemoteTransform3D beside PART, with the same Position and Rotation. Point the
  position and rotation tracks of PART at it, if there are any.
- Reparent PART to a node that is never scaled.
- Set the RemoteTransform's Remote Path to PART. Under Update, untick Scale.)",
                                        .unity = R"(
- Create an empty object beside PART, with the same Position and Rotation. Move the curves of PART to it, if
  there are any.
- Drag PART onto an object that is never scaled.
- Give PART a Parent Constraint (Component > Miscellaneous), add the empty object to its Sources, and press
  Zero.)"}};

std::span<const Recipe> shear_recipes() {
  static constexpr std::array recipes{scale_a_leaf, apply_scale, spare_a_part};
  return recipes;
}

}  // namespace riglint::by_hand
