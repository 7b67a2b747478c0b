#include <doctest/doctest.h>

#include <algorithm>

#include "formats/editor.hpp"
#include "formats/fbx/invariants.hpp"
#include "helpers/read_rig.hpp"

namespace riglint {
namespace {

constexpr std::string_view sound_fbx = R"(; FBX 7.4.0 project file
Definitions: { ObjectType: "Model" {} ObjectType: "NodeAttribute" {} ObjectType: "Geometry" {}
  ObjectType: "Deformer" {} ObjectType: "Pose" {} ObjectType: "AnimationStack" {}
  ObjectType: "AnimationLayer" {} ObjectType: "AnimationCurveNode" {} ObjectType: "AnimationCurve" {} }
Objects: {
  Model: 1, "Model::Bone", "LimbNode" { Properties70: { P: "InheritType", "enum", "", "",1 } }
  NodeAttribute: 2, "NodeAttribute::", "LimbNode" {}
  Model: 3, "Model::Card", "Mesh" { Properties70: { P: "InheritType", "enum", "", "",2 } }
  Geometry: 4, "Geometry::", "Mesh" { Vertices: *9 { a: 0,0,0,1,0,0,0,1,0 } PolygonVertexIndex: *3 { a: 0,1,-3 } }
  Deformer: 5, "Deformer::", "Skin" {}
  Deformer: 6, "SubDeformer::", "Cluster" { Indexes: *3 { a: 0,1,2 } Weights: *3 { a: 1,0.5,4 }
    Transform: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1 } TransformLink: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1 } }
  Pose: 7, "Pose::", "BindPose" { NbPoseNodes: 1 PoseNode: { Node: 1 Matrix: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1 } } }
  AnimationStack: 8, "AnimStack::Take", "" {}
  AnimationLayer: 9, "AnimLayer::Base", "" {}
  AnimationCurveNode: 10, "AnimCurveNode::S", "" { Properties70: {
    P: "d|X", "Number", "", "A",1 P: "d|Y", "Number", "", "A",1 P: "d|Z", "Number", "", "A",1 } }
  AnimationCurve: 11, "AnimCurve::", "" { KeyVer: 4008 KeyTime: *2 { a: 0,46186158000 } KeyValueFloat: *2 { a: 1,2 }
    KeyAttrFlags: *1 { a: 4 } KeyAttrDataFloat: *4 { a: 0,0,0,0 } KeyAttrRefCount: *1 { a: 2 } }
  Deformer: 12, "Deformer::", "BlendShape" {}
  Deformer: 13, "SubDeformer::Puff", "BlendShapeChannel" { DeformPercent: 25 }
  Geometry: 14, "Geometry::Puff", "Shape" { Indexes: *1 { a: 2 } Vertices: *3 { a: 0,1,0 } }
  AnimationCurveNode: 15, "AnimCurveNode::DeformPercent", "" { Properties70: { P: "d|DeformPercent", "Number", "", "A",90 } }
}
Connections: {
  C: "OO",1,0 C: "OO",2,1 C: "OO",3,0 C: "OO",4,3 C: "OO",5,4 C: "OO",6,5 C: "OO",1,6
  C: "OO",9,8 C: "OO",10,9 C: "OP",10,1,"Lcl Scaling" C: "OP",11,10,"d|X"
  C: "OO",12,4 C: "OO",13,12 C: "OO",14,13 C: "OO",15,9 C: "OP",15,13,"DeformPercent"
}
)";

std::string sound_fbx_with(std::string_view old_text, std::string_view new_text) {
  std::string text(sound_fbx);
  return text.replace(text.find(old_text), old_text.size(), new_text);
}

Rig fbx_after(const Edit::Change& change, const std::string& text = std::string(sound_fbx)) {
  MemoryFiles files;
  files.add("test.fbx", text);
  const std::vector<Edit> edits{{change, "edit"}};
  const EditResult result = edit_rig_file(files, "test.fbx", load_rig(files, "test.fbx"), edits);
  return read_rig(std::get<std::vector<EditedFile>>(result).at(0).bytes, "test.fbx");
}

TEST_CASE("the FBX writer knows each mistake that the SDK misreads") {
  struct Mistake {
    std::string_view right;
    std::string_view wrong;
    std::string_view rule;
  };
  const Mistake mistakes[] = {
      {"; FBX 7.4.0 project file", "", "the file's signature would change"},
      {"NodeAttribute: 2,", R"(Pose: 1, "Pose::", "" { NbPoseNodes: 0 } NodeAttribute: 2,)",
       "two objects would share an id"},
      {R"(ObjectType: "AnimationLayer" {})", "", "a type of object would not be in Definitions"},
      {"Model::Bone", "Bone", "a name would lack its class"},
      {R"(P: "InheritType", "enum", "", "",1)", "", "a node would not say how it inherits"},
      {R"(C: "OO",2,1)", "", "a joint would lack its attribute"},
      {R"(C: "OO",1,6)", R"(C: "OO",1,6 C: "OO",3,6)", "a cluster would not have one joint"},
      {R"(C: "OO",1,6)", R"(C: "OO",1,6 C: "OO",3,99)", "a link would lead to no object"},
      {"NbPoseNodes: 1", "NbPoseNodes: 2", "a pose would state the wrong count"},
      {R"(C: "OO",10,9)", "", "keys would not be in one layer"},
      {R"(P: "d|Z", "Number", "", "A",1)", "", "keys would not declare all three axes"},
      {"KeyVer: 4008", "", "a curve would lack its version"},
      {"KeyValueFloat: *2", "KeyValueFloat: *3", "an array would state the wrong count"},
      {"0,46186158000", "7,7", "keys would be out of order"},
      {"*1 { a: 2 }", "*1 { a: 1 }", "a curve's attributes would not cover its keys"}};
  const fbx::Document sound(sound_fbx);
  CHECK(!fbx::newly_broken_rule(sound, sound));
  for (const Mistake& mistake : mistakes) {
    const std::string text = sound_fbx_with(mistake.right, mistake.wrong);
    const fbx::Document broken(text);
    CHECK(fbx::newly_broken_rule(sound, broken).value_or("") == mistake.rule);
    CHECK(!fbx::newly_broken_rule(broken, broken));
  }
}

TEST_CASE("FBX weights are divided by their sum") {
  CHECK(read_rig(std::string(sound_fbx), "test.fbx").meshes[0].odd_sums.size() == 2);
  CHECK(fbx_after(NormaliseWeights{1}).meshes[0].odd_sums.empty());
}

TEST_CASE("an FBX blend shape whose keys are taken away is at rest") {
  const Rig rig = fbx_after(RemoveTrack{0, Property::parameter, 0});
  CHECK(rig.clips[0].tracks.back().curve.values == std::vector{0.25});
}

TEST_CASE("new FBX keys step, run straight and curve as they were asked to") {
  using enum Interpolation;
  const Curve curve{.times_s = {0, 0.25, 0.5, 0.75, 1},
                    .values = {1, 2, 4, 3, 5},
                    .segments = {step, step_next, cubic, linear, linear},
                    .handles = {{}, {}, {0.25, 6, 0.5, 1}, {}, {}}};
  for (const std::string& text :
       {std::string(sound_fbx),
        sound_fbx_with("Definitions", "FBXHeaderExtension: { FBXVersion: 7100 } Definitions")}) {
    const Rig rig = fbx_after(SetTrack{0, {Property::translation, 0, 1, curve}}, text);
    const auto track = std::ranges::find_if(rig.clips[0].tracks, [](const Track& each) {
      return each.property == Property::translation && each.first_component == 1;
    });
    REQUIRE(track != rig.clips[0].tracks.end());
    for (const double time_s : {0.1, 0.3, 0.55, 0.7, 0.9}) {
      double wanted = 0;
      double played = 0;
      evaluate(curve, time_s, {&wanted, 1});
      evaluate(track->curve, time_s, {&played, 1});
      CHECK(played == doctest::Approx(wanted));
    }
  }
}

TEST_CASE("an FBX leaf takes the weights, and new ids stay clear of the largest") {
  const std::string text = sound_fbx_with("Pose: 7,", "Pose: 9223372036854775807,");
  const Rig rig = fbx_after(AddLeaf{.parent = 0, .name = "A \"leaf\"", .scale = {2, 1, 1}}, text);
  const Node& joint = rig.nodes[rig.parts[0].joints.at(0).node];
  CHECK(joint.name == "A \"leaf\"");
  CHECK(rig.nodes[joint.parent].name == "Bone");
  CHECK(joint.rest.scale == Vec3{2, 1, 1});
}

}  // namespace
}  // namespace riglint
