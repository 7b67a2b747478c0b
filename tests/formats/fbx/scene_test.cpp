#include <doctest/doctest.h>

#include "formats/load.hpp"
#include "helpers/errors.hpp"
#include "helpers/read_rig.hpp"

namespace riglint {
namespace {

using doctest::Approx;
using testing::contains;

Rig fbx_rig_of(const std::string& objects, const std::string& links = "", const std::string& sections = "") {
  return read_rig(fmt::format("; FBX 7.4.0 project file\n{} Objects: {{ {} }} Connections: {{ {} }}",
                              sections, objects, links),
                  "test.fbx");
}

std::string property(std::string_view name, std::string_view values) {
  return fmt::format(R"( P: "{}", "", "", "", {} )", name, values);
}

std::string object(std::string_view type, int id, std::string_view subtype,
                   const std::string& properties = "", const std::string& children = "") {
  return fmt::format(R"({0}: {1}, "{0}::n{1}", "{2}" {{ Properties70: {{ {3} }} {4} }} )", type, id, subtype,
                     properties, children);
}

std::string link(int source, int destination, std::string_view name = "") {
  return fmt::format(R"(C: "{}", {}, {}, "{}" )", name.empty() ? "OO" : "OP", source, destination, name);
}

/// Objects 50 to 53: a take in which X of a property of model 1 goes through two values, in one second.
std::string take(std::string_view values) {
  return object("AnimationStack", 50, "") + object("AnimationLayer", 51, "") +
         object("AnimationCurveNode", 52, "") +
         object("AnimationCurve", 53, "", "",
                fmt::format("KeyTime: 46186158000,92372316000 KeyValueFloat: {}", values));
}

std::string take_links(std::string_view name) {
  return link(51, 50) + link(52, 51) + link(52, 1, name) + link(53, 52, "d|X");
}

TEST_CASE("an FBX property comes from the object, then its template, then the default") {
  const std::string turned = property("PreRotation", "0,0,90") + property("RotationOrder", "5");
  const Rig rig = fbx_rig_of(
      object("Model", 1, "Null", turned) +
          object("Model", 2, "Null", turned + property("RotationActive", "1") + property("InheritType", "2")),
      "",
      R"(Definitions: { ObjectType: "Model" { PropertyTemplate: "FbxNode" { Properties70: {)" +
          property("InheritType", "0") + property("RotationActive", "0") + "} } } }");
  CHECK(rig.nodes[0].rest.inherit == Inherit::own_axes);
  CHECK(rig.nodes[0].pivots == no_id);
  CHECK(rig.nodes[0].euler_order == EulerOrder::xyz);
  CHECK(rig.nodes[1].rest.inherit == Inherit::skip_parent);
  CHECK(rig.nodes[1].euler_order == EulerOrder::zyx);
  CHECK(rig.pivots.at(rig.nodes[1].pivots).pre_rotation_deg.z == 90);
  CHECK(fbx_rig_of(object("Model", 1, "Null")).nodes[0].rest.inherit == Inherit::full);
}

TEST_CASE("FBX nodes are put after their parents, and a cycle is refused") {
  const std::string models = object("Model", 1, "Null") + object("Model", 2, "Null");
  const Rig rig = fbx_rig_of(models, link(2, 1, "LookAtProperty") + link(1, 2) + link(2, 0) + link(77, 1));
  CHECK(node_path(rig, 1) == "/n2/n1");
  CHECK(rig.nodes[1].place.index == 0);
  CHECK(
      contains(testing::error_of([&] { fbx_rig_of(models, link(1, 2) + link(2, 1)); }), "its own ancestor"));
}

TEST_CASE("FBX units, axes and rate are described, and a take with no range lasts as long as its keys") {
  const auto with = [](const std::string& settings) {
    return fbx_rig_of(object("Model", 1, "Null") + take("0,1"), take_links("ScalingPivot"),
                      "GlobalSettings: { Properties70: {" + settings + "} }");
  };
  const Rig rig =
      with(property("UpAxis", "2") + property("FrontAxis", "1") + property("FrontAxisSign", "-1") +
           property("UnitScaleFactor", "2.54") + property("TimeMode", "11"));
  CHECK((rig.up == Vec3{0, 0, 1} && rig.front == Vec3{0, -1, 0}));
  CHECK(rig.metres_per_unit == Approx(0.0254));
  CHECK(rig.clips[0].fps == 24);
  CHECK(rig.clips[0].start_s == 1);
  CHECK(rig.clips[0].end_s == 2);
  CHECK(rig.nodes[0].pivots == 0);  // for its keys alone
  CHECK(with(property("TimeMode", "14") + property("CustomFrameRate", "12.5")).clips[0].fps == 12.5);
  CHECK(with(property("TimeMode", "-4") + property("CustomFrameRate", "-1")).clips[0].fps == 30);
}

TEST_CASE("the bind scale is the rest scale only where the keys come back to it") {
  // The bone was bound at scale 1, under a group that turns metres into centimetres.
  const auto bone = [](std::string_view on_screen, std::string_view keys, std::string_view program = "") {
    return fbx_rig_of(object("Model", 2, "Null", property("Lcl Scaling", "100,100,100")) +
                          object("Model", 1, "LimbNode", property("Lcl Scaling", on_screen)) + take(keys) +
                          object("Deformer", 3, "Cluster", "",
                                 "TransformLink: 0,100,0,0, -100,0,0,0, 0,0,100,0, 5,0,0,1"),
                      link(1, 2) + link(1, 3) + take_links("Lcl Scaling"),
                      fmt::format("Creator: \"{}\"", program))
        .nodes[1];
  };
  CHECK(bone("0.5,1,1", "0.5,1").bind_scale == Vec3{1.0});
  CHECK(bone("-0.5,1,1", "-0.5,-1").bind_scale == Vec3{-1, 1, 1});
  CHECK_FALSE(bone("1,1,1", "0.5,1").bind_scale.has_value());
  CHECK_FALSE(bone("2,2,2", "2,1.5").bind_scale.has_value());  // resized after binding
  CHECK(bone("0.5,1,1", "0.5,0.7", "Blender").bind_scale == Vec3{1.0});
  CHECK_FALSE(bone("100,100,100", "100,70", "Blender").bind_scale.has_value());
}

TEST_CASE("what an FBX file has that is not simulated is named") {
  const Rig rig = fbx_rig_of(
      object("Model", 1, "Mesh") + take("1,2") + object("Constraint", 2, "Aim") +
          object("Geometry", 3, "NurbsSurface") +
          object("Geometry", 4, "Mesh", "", "Vertices: 0,0,0,1,0,0,0,1,0 PolygonVertexIndex: 0,1,-3") +
          object("Deformer", 5, "VertexCacheDeformer") +
          object("AnimationLayer", 6, "", property("Mute", "1")),
      take_links("GeometricScaling") + link(3, 1) + link(4, 1) + link(5, 4) + link(6, 50));
  CHECK(rig.unsimulated == std::vector<std::string>{"NURBS and patch surfaces (n1)",
                                                    "animated geometric transforms (n1)",
                                                    "constraints, unless baked into keys (n2)",
                                                    "geometry caches (n1)", "muted animation layers (n6)"});
  CHECK(rig.clips[0].layers.empty());
}

TEST_CASE("one FBX geometry can serve several nodes, and a bad one is located") {
  const auto with = [](const std::string& geometry) {
    return fbx_rig_of(
        object("Model", 1, "Mesh") + object("Model", 2, "Mesh") + object("Geometry", 3, "Mesh", "", geometry),
        link(3, 1) + link(3, 2));
  };
  const Rig rig = with("Vertices: 0,0,0,1,0,0,0,1,0 PolygonVertexIndex: 0,-2,0,1,-3");
  CHECK(rig.parts.size() == 2);
  REQUIRE(rig.meshes.size() == 1);
  CHECK(rig.meshes[0].triangles.size() == 1);
  CHECK(testing::error_of([&] { with("Vertices: 0,0,0 PolygonVertexIndex: 0,0,-8"); }) ==
        "malformed: line 2, PolygonVertexIndex: vertex index 7 is out of range: the count is 1");
  CHECK(testing::error_of([&] { with("Vertices: 0,0,0,1,1.#INF,0 PolygonVertexIndex: 0,0,-2"); }) ==
        "malformed: line 2, Vertices: point 1 is not finite");
}

}  // namespace
}  // namespace riglint
