// What an exporter, an importer or an engine's player loses, and the settings and keys that keep it.
#include "checks/by_hand/recipe.hpp"

namespace riglint::by_hand {

constexpr Recipe keep_every_key{
    .title = "Have Godot import every key",
    .answers = {{{"engine-difference", "import, tracks-dropped, inheritance"}}},
    .about = "The settings are kept in the model's .import, so they outlast the next export.",
    .shortcut = "`riglint fix MODEL --in-place` writes the rate, and turns the optimiser off.",
    .steps = {.godot = R"(
- Select the model in the FileSystem dock. In the Import dock, set Animation > FPS to the rate that the
  finding gives. For an FBX with segment scale compensate, tick FBX > Allow Geometry Helper Nodes.
- Press Advanced, and select the AnimationPlayer in the Scene tab. Untick Optimizer > Enabled.
- Under Import Tracks, set Position, Rotation and Scale to IfPresentForAll. Press Reimport.)"}};

constexpr Recipe key_every_frame{
    .title = "Export a key on every frame",
    .answers = {{{"engine-difference", "loop-blend, tangents-dropped, trimming, cycles-dropped"}}},
    .about = "Godot then has no tangent, cycle or gap to read in its own way.",
    .steps = {.blender = R"(
- In File > Export > glTF 2.0, under Animation, tick Sampling Animations (in Blender 3, Always Sample
  Animations), with a Sampling Rate of 1.
- For FBX, tick Bake Animation (or Animation) and Force Start/End Keying, and set Simplify to 0.)",
              .maya = R"(
- In the FBX export options, tick Animation > Bake Animation, with the clip's Start and End, and a Step of 1.
- Tick Resample All, so that curves which already have keys are baked too.)"}};

constexpr Recipe keep_stretch_in_unity{
    .title = "Keep a stretch from being dropped by a Unity Humanoid",
    .answers = {{{"engine-difference", "scale-dropped, position-dropped"}}},
    .about = "Import the rig as Generic. If it must share clips by retargeting, animate it without stretch.",
    .steps = {.blender = R"(
- In Rigify, select each limb's IK control, and set IK Stretch to 0 in the sidebar, under Item > Rig Main
  Properties. In another rig, untick Stretch on IK constraints, and turn Stretch To constraints off.
- Clear the Scale keys of NODE, and pose the frames that relied on the stretch again.)",
              .maya = R"(
- Set the stretch attribute of each limb's control to 0, and delete its keys.
- Use Break Connections on the scale of NODE, set it to 1, and pose the frames that relied on it again.)",
              .unity = R"(
- Select the model in the Project window. In the Rig tab, set Animation Type to Generic, and press Apply. Do
  the same for each of its clip files.
- If it must stay a Humanoid, press Configure, and tick Translation DoF under Muscles & Settings. That keeps
  the positions of the spine, neck, shoulders and upper legs, and no scale.)"}};

constexpr Recipe stop_compensating{
    .title = "See in Maya what the engine will draw",
    .answers = {{{"engine-difference", "inheritance"}, {"shear", "engine"}}},
    .about = "Segment scale compensate hides a parent's scale from a joint, and most engines do not keep it.",
    .steps = {.maya = R"(
- Select each child joint of the scaled one. In the Attribute Editor, under Joint, untick Segment Scale
  Compensate.
- Play the clip, and pose it again where it has changed. If a limb is now skewed, move the scale to a
  childless bone.)"}};

constexpr Recipe export_in_centimetres{
    .title = "Give Unreal a root with a scale of 1",
    .answers = {{{"engine-difference", "root-scale"}}},
    .about = "Unreal works in centimetres. A rig in other units gets the difference as a scale on its root.",
    .steps = {.blender = R"(
- In the Scene tab, under Units, set Unit Scale to 0.01.
- In Object Mode, select the armature and its meshes, and scale them by 100 about the world's origin. Use
  Object > Apply > Scale.
- In each action, multiply the Location keys by 100 in the Graph Editor, with the pivot on a 2D Cursor at 0
  (S, Y, 100).
- Export FBX with Scale at 1, and Apply Unit ticked.)",
              .maya = R"(
- In Preferences > Settings, set Working Units > Linear to centimeter.
- If the root or a group above it is scaled, unbind the skin, use Modify > Freeze Transformations on the
  scale, and bind again. Multiply the Translate keys below it by that scale.
- In the FBX export options, under Units, tick Automatic.)"}};

constexpr Recipe key_rest_scale{
    .title = "Key the scale at rest in the other clip",
    .answers = {{{"engine-difference", "left-over"}}},
    .about = "A player leaves alone what a clip has no track for, so the last clip's squash stays on.",
    .shortcut = "`riglint fix` adds the key in a Godot scene, a Unity clip or a native rig.",
    .steps = {.blender = R"(
- Put on the action that the finding names. On its first frame, select NODE, and clear its scale (Alt+S).
- Key its Scale, and export again.)",
              .maya = R"(
- On the first frame of the clip that the finding names, set the scale of NODE to its rest value.
- Key it (Shift+R), and export again.)",
              .godot = R"(
- In the Animation panel, choose the clip that the finding names, or RESET under an AnimationTree.
- At time 0, set the Scale of NODE to its rest value, and press the key icon beside it in the Inspector.
- For clips in model files of their own, key it in the program that made them. Then untick Animation > Remove
  Immutable Tracks in the Import dock, so that the key is kept, and press Reimport.)",
              .unity = R"(
- In the Animation window, choose the clip that the finding names, and use Add Property for the Scale of NODE.
- Or, in the Animator window, tick Write Defaults on each state. Do not mix states with it on and off.)"}};

constexpr Recipe scale_the_picture{
    .title = "Squash the picture, and not the body",
    .answers = {{{"engine-difference", "collider"}}},
    .about = "Godot's physics does not support uneven scale on a collision shape.",
    .steps = {.godot = R"(
- Add a Node2D or Node3D under the body, name it Picture, and move it to the feet.
- Reparent the sprites or meshes to Picture, with Keep Global Transform ticked. Leave the collision shapes
  under the body.
- In the Animation panel, click the path of the body's scale track, and change it to Picture:scale. Do so in
  each clip, and in RESET.)"}};

constexpr Recipe export_repaired{
    .title = "Export what the viewport shows",
    .answers = {{{"viewport-difference",
                  "driver, constraint, inherit-scale, inherit-rotation, parent-inverse, hierarchy, keys"}}},
    .about = "The add-on exports with your settings, and then keys the file afresh from the viewport.",
    .shortcut = "`riglint-blend hero.blend --export-repaired hero.glb` does the same with no window.",
    .steps = {.blender = R"(
- In the 3D Viewport, press N, and choose the riglint tab.
- Press Export Repaired, and name a .glb or an .fbx. Tick Remove Skew to square what a squash skews.)"}};

std::span<const Recipe> engine_recipes() {
  static constexpr std::array recipes{keep_every_key,    key_every_frame,       keep_stretch_in_unity,
                                      stop_compensating, export_in_centimetres, key_rest_scale,
                                      scale_the_picture, export_repaired};
  return recipes;
}

}  // namespace riglint::by_hand
