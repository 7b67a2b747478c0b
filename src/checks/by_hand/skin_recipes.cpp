// Faults of a mesh and its weights, which are mended where it was bound.
#include "checks/by_hand/recipe.hpp"

namespace riglint::by_hand {

constexpr Recipe weight_vertices{
    .title = "Weight every vertex, and normalise",
    .answers = {{{"skin", "unweighted, weight-sum, not-finite"}}},
    .about = "The HTML report picks out the triangles. Mend a model in the program that bound it.",
    .shortcut = "`riglint fix` normalises weights in glTF. It paints none.",
    .steps = {.blender = R"(
- In Edit Mode, with vertex select, deselect all, and use Select > Select All by Trait > Ungrouped Vertices.
  That misses vertices whose only groups are no deform bones.
- In the Data tab, choose the vertex group of the bone that their neighbours follow, and press Assign.
- In Weight Paint mode, use Weights > Normalize All, with Lock Active off.)",
              .maya = R"(
- Select those vertices, and use Skin > Hammer Skin Weights, which gives them their neighbours' weights.
- Select the mesh, and use Skin > Normalize Weights > Normalize Weights.)",
              .spine = R"(
- In Setup mode, select the mesh, and open the Weights view.
- Select those vertices and a bone, and set the Weight. Or press Auto to weight them afresh.)",
              .godot = R"(
- For a Polygon2D, open its polygon editor, choose Bones, and press Sync Bones to Polygon.
- Choose a bone, and paint the vertices that are black under every bone.)"}};

constexpr Recipe flip_faces{
    .title = "Turn the faces outwards",
    .answers = {{{"skin", "inside-out"}}},
    .about = "Applying a negative scale, as a mirrored glove has, leaves the faces pointing inwards.",
    .steps = {.blender = R"(
- Tick Face Orientation under Viewport Overlays. Faces that point inwards are red.
- In Edit Mode, select all, and use Mesh > Normals > Recalculate Outside.)",
              .maya = R"(
- Turn off Lighting > Two Sided Lighting in the viewport. Faces that point inwards are black.
- Select them, and use Mesh Display > Reverse. Then use Edit > Delete by Type > Non-Deformer History.)"}};

constexpr Recipe limit_weights{
    .title = "Limit the skin to eight weights a vertex",
    .answers = {{{"engine-difference", "weights-dropped"}}},
    .about = "You then see in the viewport what Godot will draw, and can paint over it.",
    .steps = {.blender = R"(
- In Weight Paint mode, use Weights > Limit Total, with a Limit of 8.
- Use Weights > Normalize All, with Lock Active off.)",
              .maya = R"(
- Select the mesh, and use Skin > Set Max Influences, with 8.
- In the Attribute Editor, tick Maintain Max Influences on its skinCluster.)"}};

std::span<const Recipe> skin_recipes() {
  static constexpr std::array recipes{weight_vertices, flip_faces, limit_weights};
  return recipes;
}

}  // namespace riglint::by_hand
