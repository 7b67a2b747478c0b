#include "formats/editor.hpp"

#include <doctest/doctest.h>

#include <array>
#include <cmath>
#include <string>
#include <variant>
#include <vector>

#include "formats/gltf/document.hpp"
#include "formats/gltf/glb.hpp"
#include "helpers/read_rig.hpp"

namespace riglint {
namespace {

using testing::GltfDocument;
using Numbers = std::vector<double>;

EditResult edit_glb(const std::string& bytes, const std::vector<Edit::Change>& changes) {
  MemoryFiles files;
  files.add("test.glb", bytes);
  std::vector<Edit> edits;
  edits.reserve(changes.size());
  for (const Edit::Change& change : changes) edits.push_back({change, "edit"});
  return edit_rig_file(files, "test.glb", load_rig(files, "test.glb"), edits);
}

struct EditedGlb {
  EditedGlb(const std::string& old, const std::vector<Edit::Change>& changes)
      : EditedGlb(std::get<0>(edit_glb(old, changes)).at(0)) {}
  explicit EditedGlb(const EditedFile& file)
      : bytes(file.bytes),
        notices(file.notices),
        json(gltf::split_glb(File(bytes)).json.read()),
        rig(read_rig(bytes, "test.glb")) {}

  [[nodiscard]] bool has(std::string_view text) const { return json.find(text) != std::string::npos; }

  std::string bytes;
  std::vector<std::string> notices;
  std::string json;
  Rig rig;
};

SetTrack scale_keys_of(NodeId node, Numbers times_s, Numbers values) {
  return {
      0,
      {Property::scale, node, 0, {.width = 3, .times_s = std::move(times_s), .values = std::move(values)}}};
}

/// Accessors 0 and 1: a scale that goes from 1 to 2 in a second.
GltfDocument growing() { return GltfDocument().data("SCALAR", {0, 1}).data("VEC3", {1, 1, 1, 2, 2, 2}); }

constexpr std::string_view two_nodes_on_one_sampler = R"("nodes":[{"name":"a"},{"name":"b"}],
  "animations":[{"samplers":[{"input":0,"output":1}],"channels":[
    {"sampler":0,"target":{"node":0,"path":"scale"}},{"sampler":0,"target":{"node":1,"path":"scale"}}]}])";

TEST_CASE("glTF editor: a sampler that is shared keeps its keys for the other channel") {
  const EditedGlb edited(growing().glb(two_nodes_on_one_sampler),
                         {scale_keys_of(0, {0, 1}, {1, 1, 1, 3, 4, 5})});
  CHECK(edited.rig.clips[0].tracks.at(0).curve.values == Numbers{1, 1, 1, 3, 4, 5});
  CHECK(edited.rig.clips[0].tracks.at(1).curve.values == Numbers{1, 1, 1, 2, 2, 2});
}

TEST_CASE("glTF editor: all else stays, in its order") {
  const std::string others =
      R"("extras":{"z":9007199254740993,"a":[0.1,1.0,"é"]},"materials":[{"name":"m"}])";
  const std::string unknown_chunk = gltf::little_endian(4) + "MINEdata";
  std::string old = growing().glb(others + "," + std::string(two_nodes_on_one_sampler)) + unknown_chunk;
  old.replace(8, 4, gltf::little_endian(static_cast<std::uint32_t>(old.size())));
  const EditedGlb edited(old, {scale_keys_of(0, {0, 1}, {1, 1, 1, 3, 4, 5})});
  CHECK(edited.has(others));
  CHECK(gltf::split_glb(File(edited.bytes)).binary->read().starts_with(growing().binary()));
  CHECK(edited.bytes.ends_with(unknown_chunk));
  CHECK(edited.bytes.size() % 4 == 0);
}

TEST_CASE("glTF editor: a clip keeps its span, before time 0 too, when its only keys go or shrink") {
  const std::string old =
      GltfDocument().data("SCALAR", {-1, 2}).data("VEC3", {1, 1, 1, 2, 2, 2}).glb(two_nodes_on_one_sampler);
  const Clip gone =
      EditedGlb(old, {RemoveTrack{0, Property::scale, 0}, RemoveTrack{0, Property::scale, 1}}).rig.clips[0];
  CHECK(gone.tracks.at(0).curve.values == Numbers{1, 1, 1});
  CHECK(gone.start_s == -1);
  CHECK(gone.end_s == 2);
  const Clip shrunk = EditedGlb(old, {scale_keys_of(0, {0, 1}, {1, 1, 1, 3, 3, 3})}).rig.clips[0];
  CHECK(shrunk.tracks.at(0).curve.times_s == Numbers{-1, 0, 1, 2});
}

TEST_CASE("glTF editor: a spline's handles come back as they were given") {
  SetTrack edit = scale_keys_of(0, {0, 3}, {1, 1, 1, 2, 2, 2});
  edit.track.curve.interpolation = Interpolation::cubic;
  edit.track.curve.handles.assign(6, {.out_value = 1.5, .in_value = 2.25});
  const Curve curve =
      EditedGlb(growing().glb(two_nodes_on_one_sampler), {edit}).rig.clips[0].tracks.at(0).curve;
  CHECK(curve.handles.at(2).out_value == 1.5);
  CHECK(curve.handles.at(2).in_value == 2.25);
}

TEST_CASE("glTF editor: a matrix is split before its node is keyed, unless it holds shear") {
  const auto with_y_axis = [](std::string_view axis) {
    return growing().glb(fmt::format(R"("nodes":[{{}},{{"name":"b","matrix":[1,0,0,0,{},0,0,0,1,0,4,5,6,1]}}],
      "animations":[{{"samplers":[{{"input":0,"output":1}}],"channels":[{{"sampler":0,"target":{{"node":0,"path":"scale"}}}}]}}])",
                                     axis));
  };
  const SetTrack keys = scale_keys_of(1, {0}, {2, 2, 2});
  const EditedGlb edited(with_y_axis("0,3,0"), {keys});
  CHECK_FALSE(edited.has("matrix"));
  CHECK(edited.rig.nodes[1].rest.translation == Vec3{4, 5, 6});
  CHECK(edited.rig.nodes[1].rest.scale == Vec3{1, 3, 1});
  CHECK(std::get<EditRefusal>(edit_glb(with_y_axis("1,1,0"), {keys})).reason ==
        "b cannot be keyed while its matrix holds shear");
  CHECK_FALSE(EditedGlb(with_y_axis("1,1,0"), {SetRest{.node = 1}, keys}).rig.nodes[1].baked_axes);
}

TEST_CASE("glTF editor: a leaf comes last in every skin, with its changed inverse bind") {
  const std::string old = GltfDocument()
                              .triangle()
                              .data<std::uint8_t>("VEC4", std::vector<std::uint8_t>(12))
                              .data("VEC4", {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0})
                              .data("MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -3, 0, 1})
                              .glb(R"("scenes":[{"nodes":[1,2,3,4]}],
    "nodes":[{"name":"outside"},{"name":"arm"},{"name":"hip"},{"mesh":0,"skin":0},{"mesh":0,"skin":1}],
    "skins":[{"joints":[1],"inverseBindMatrices":3},{"joints":[2,1]}],
    "meshes":[{"primitives":[{"attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2}}]}])");
  const EditedGlb edited(old, {AddLeaf{0, "leaf"}, ChangeInverseBinds{0, Mat3{2.0}}});
  CHECK(edited.has(R"("name":"arm","children":[5])"));
  CHECK(edited.has(R"("joints":[1,5])"));
  CHECK(edited.has(R"("joints":[2,1,5])"));
  const std::vector<Joint>& first = edited.rig.parts.at(0).joints;
  CHECK(first.at(0).node_from_mesh.translation == Vec3{0, -6, 0});
  CHECK(first.at(1).node_from_mesh.translation == Vec3{0, -6, 0});
  const std::vector<Joint>& second = edited.rig.parts.at(1).joints;
  CHECK(second.at(0).node_from_mesh.linear == Mat3{1.0});
  CHECK(second.at(1).node_from_mesh.linear == Mat3{2.0});
}

std::string morphing(std::string_view target) {
  return GltfDocument()
      .triangle()
      .data("SCALAR", {0, 1})
      .data("SCALAR", {0, 0, 1, 0.5})
      .glb(fmt::format(
          R"("nodes":[{{"name":"face","mesh":0,"weights":[0.25,0]}}],
      "meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}},"targets":[{{"POSITION":0}},{{"POSITION":0}}]}}]}}],
      "animations":[{{"samplers":[{{"input":1,"output":2}}],"channels":[{{"sampler":0,"target":{}}}]}}])",
          target));
}

TEST_CASE("glTF editor: a mesh takes its weights and their keys to the leaf") {
  for (const std::string_view target :
       {R"({"node":0,"path":"weights"})",
        R"({"path":"pointer","extensions":{"KHR_animation_pointer":{"pointer":"/nodes/0/weights"}}})"}) {
    const Rig rig = EditedGlb(morphing(target), {AddLeaf{0, "leaf"}}).rig;
    CHECK(rig.nodes[rig.parts.at(0).node].name == "leaf");
    REQUIRE(rig.parameters.size() == 2);
    CHECK(rig.parameters[0].rest == 0.25);
    CHECK(rig.clips[0].tracks.at(0).target == rig.parts[0].morph_parameters.at(0));
  }
}

TEST_CASE("glTF editor: one morph weight goes to rest, and the other keeps its keys") {
  const std::string old = morphing(R"({"node":0,"path":"weights"})");
  const RemoveTrack first{0, Property::parameter, 0};
  CHECK(EditedGlb(old, {first}).rig.clips[0].tracks.at(0).curve.values == Numbers{0.25, 0, 0.25, 0.5});
  CHECK(EditedGlb(old, {first, RemoveTrack{0, Property::parameter, 1}})
            .rig.clips[0]
            .tracks.at(0)
            .curve.values == Numbers{0.25, 0});
}

TEST_CASE("glTF editor: a GPU instance is refused") {
  const std::string old =
      GltfDocument().triangle().glb(R"("meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
    "nodes":[{"name":"tree","mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":0}}}}])");
  CHECK(std::get<EditRefusal>(edit_glb(old, {SetRest{.node = 1, .scale = Vec3{2.0}}})).reason ==
        "tree (instance 0) is drawn by GPU instancing, and has no node to edit");
}

TEST_CASE("glTF editor: an external buffer is left alone, and later edits share one embedded buffer") {
  MemoryFiles files;
  files.add("rig.bin", growing().binary());
  std::string text = growing().json(two_nodes_on_one_sampler, R"(,"uri":"rig.bin")");
  for (const NodeId node : {0U, 1U, 0U}) {
    MemoryFiles version = files;
    version.add("rig.gltf", text);
    const std::vector<Edit> edits{
        {scale_keys_of(node, {0, 0.5, 1}, {1, 1, 1, 7, 7, 7, 3, 4, 5.0 + node}), "edit"}};
    const auto changed =
        std::get<0>(edit_rig_file(version, "rig.gltf", load_rig(version, "rig.gltf"), edits));
    REQUIRE(changed.size() == 1);
    text = changed[0].bytes;
  }
  files.add("rig.gltf", text);
  const Clip clip = load_rig(files, "rig.gltf").clips.at(0);
  CHECK(clip.tracks.at(0).curve.values.back() == 5);
  CHECK(clip.tracks.at(1).curve.values.back() == 6);
  CHECK(JsonDocument(text).root().at("buffers").size() == 2);
}

Curve written(Property property, const Curve& curve) {
  const Rig rig =
      EditedGlb(growing().glb(two_nodes_on_one_sampler), {SetTrack{0, {property, 0, 0, curve}}}).rig;
  return (property == Property::scale ? rig.clips[0].tracks.front() : rig.clips[0].tracks.back()).curve;
}

double component_at(const Curve& curve, double time_s, std::size_t component = 0) {
  std::array<double, 4> value{};
  evaluate(curve, time_s, value);
  return value.at(component);
}

Curve scale_through(Numbers times_s, const Numbers& sizes, std::vector<Interpolation> segments) {
  Curve curve{.width = 3, .times_s = std::move(times_s), .segments = std::move(segments)};
  for (const double size : sizes) curve.values.insert(curve.values.end(), 3, size);
  return curve;
}

TEST_CASE("glTF editor: a step among segments holds until the float before the next key") {
  using enum Interpolation;
  const double before_half = 0.5 - 0x1p-25;
  const Curve mixed = written(Property::scale, scale_through({0, 0.5, 1}, {1, 2, 4}, {step, linear, step}));
  CHECK(mixed.interpolation == linear);
  CHECK(mixed.times_s == Numbers{0, before_half, 0.5, 1});
  CHECK(component_at(mixed, before_half) == 1);
  CHECK(component_at(mixed, 0.75) == 3);
  const Curve tight = scale_through({0, before_half, 0.5, 1}, {1, 3, 2, 2}, {linear, step, step, step});
  CHECK(written(Property::scale, tight).times_s == tight.times_s);
  const Curve doubled = scale_through({0, 0.5, 0.5, 1}, {1, 3, 2, 2}, {linear, linear, step, step});
  CHECK(written(Property::scale, doubled).values == tight.values);
  CHECK(written(Property::scale, scale_through({0.5, 1}, {1, 2}, {step_next, step})).times_s ==
        Numbers{0, 0.5, 0.5 + 0x1p-24, 1});
}

TEST_CASE("glTF editor: a curve that is stepped as a whole stays so") {
  using enum Interpolation;
  Curve curve = scale_through({0, 0.5, 1}, {1, 2, 4}, {});
  curve.interpolation = step;
  CHECK(written(Property::scale, curve).interpolation == step);
  CHECK(written(Property::scale, curve).times_s == curve.times_s);
}

TEST_CASE("glTF editor: one cubic segment makes a spline, which holds its ends over the old span") {
  using enum Interpolation;
  Curve curve = scale_through({0.125, 0.25, 0.5, 0.75}, {1, 2, 4, 8}, {linear, step, cubic, step});
  curve.handles.assign(12, {.out_value = 5, .in_value = 9});
  const Curve spline = written(Property::scale, curve);
  CHECK(spline.interpolation == cubic);
  CHECK(spline.times_s == Numbers{0, 0.125, 0.25, 0.5 - 0x1p-25, 0.5, 0.75, 1});
  for (int i = 0; i <= 64; ++i) {
    CHECK(component_at(spline, i / 64.0) == doctest::Approx(component_at(curve, i / 64.0)));
  }
}

TEST_CASE("glTF editor: a linear turn in a spline keeps its pace and its shorter arc") {
  using enum Interpolation;
  // A quarter turn about z, to a key of the other sign, and then a spline that stays there.
  const double half = std::sqrt(0.5);
  Curve curve{.width = 4,
              .times_s = {0, 0.5, 1},
              .values = {0, 0, 0, 1, 0, 0, -half, -half, 0, 0, -half, -half},
              .segments = {linear, cubic, step},
              .is_quaternion = true};
  for (const double value : curve.values) curve.handles.push_back({.out_value = value, .in_value = value});
  const Curve spline = written(Property::rotation, curve);
  for (const double time_s : {0.1, 0.25, 0.4, 0.75}) {
    const double turn = 2 * std::atan2(component_at(spline, time_s, 2), component_at(spline, time_s, 3));
    CHECK(std::abs(glm::degrees(turn) - std::min(180 * time_s, 90.0)) < 0.011);
  }
}

TEST_CASE("glTF editor: equal keys are stored once, and all new keys lie in one view") {
  SetTrack moved = scale_keys_of(0, {0, 0.5, 1}, {1, 1, 1, 2, 2, 2, 5, 5, 5});
  moved.track.property = Property::translation;
  const EditedGlb edited(growing().glb(two_nodes_on_one_sampler),
                         {scale_keys_of(0, {0, 0.5, 1}, {1, 1, 1, 2, 2, 2, 3, 3, 3}),
                          scale_keys_of(1, {0, 0.5, 1}, {1, 1, 1, 2, 2, 2, 3, 3, 3}), moved});
  const JsonDocument json(edited.json);
  CHECK(json.root().at("accessors").size() == 2 + 3);
  CHECK(json.root().at("bufferViews").size() == 2 + 1);
  CHECK(edited.rig.clips[0].tracks.at(2).curve.values.back() == 5);
}

TEST_CASE("glTF editor: the last rest value counts, for a removed track too") {
  const std::string old = growing().glb(two_nodes_on_one_sampler);
  const SetRest doubled{.node = 0, .scale = Vec3{2.0}};
  CHECK(EditedGlb(old, {doubled, SetRest{.node = 0, .scale = Vec3{1.0}}}).rig.nodes[0].rest.scale ==
        Vec3{1.0});
  CHECK(
      EditedGlb(old, {RemoveTrack{0, Property::scale, 0}, doubled}).rig.clips[0].tracks.at(0).curve.values ==
      Numbers{2, 2, 2});
}

/// Node 0 is the parent of node 1. The triangle's corners follow slot 0, slot 1, and half of each.
std::string with_skins(std::string_view more_nodes, std::string_view skins, std::string_view primitive = "") {
  return GltfDocument()
      .triangle()
      .data<std::uint8_t>("VEC4", {0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0})
      .data("VEC4", {1, 0, 0, 0, 1, 0, 0, 0, 0.5, 0.5, 0, 0})
      .glb(fmt::format(R"("scenes":[{{"nodes":[0,2]}}],
    "nodes":[{{"name":"hip","children":[1]}},{{"name":"arm"}},{{"mesh":0,"skin":0}}{}],"skins":[{}],
    "meshes":[{{"primitives":[{{"attributes":{{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2}}}},
      {{"mode":1,"attributes":{{"JOINTS_0":1,"WEIGHTS_0":2}}{}}}],"extras":{{"id":18446744073709551617}}}}])",
                       more_nodes, skins, primitive));
}

std::vector<std::string> weighted_nodes(const Rig& rig) {
  const Part& part = rig.parts.at(0);
  std::vector<std::string> names;
  for (const Influence& influence : rig.meshes[part.mesh].influences) {
    names.push_back(rig.nodes[part.joints.at(influence.joint).node].name);
  }
  return names;
}

TEST_CASE("glTF editor: a skin keeps parents before children, unless it is compressed or never did") {
  const std::vector<std::string> moved{"leaf", "arm", "leaf", "arm"};
  const EditedGlb ordered(with_skins("", R"({"joints":[0,1]})"), {AddLeaf{0, "leaf"}});
  CHECK(ordered.has(R"("joints":[0,1,3])"));
  CHECK(ordered.has(R"("mode":1,"attributes":{"JOINTS_0":3,)"));
  CHECK(weighted_nodes(ordered.rig) == moved);
  CHECK(gltf::split_glb(File(ordered.bytes)).binary->read(96, 12) ==
        std::string("\2\0\0\0\1\0\0\0\2\1\0\0", 12));
  CHECK(ordered.notices.empty());

  const EditedGlb packed(
      with_skins("", R"({"joints":[0,1]})", R"(,"extensions":{"KHR_draco_mesh_compression":{}})"),
      {AddLeaf{0, "leaf"}});
  CHECK(packed.has(R"("joints":[3,1,0])"));
  CHECK(weighted_nodes(packed.rig) == moved);
  CHECK(packed.notices.size() == 1);

  const EditedGlb unordered(with_skins("", R"({"joints":[1,0]})"), {AddLeaf{0, "leaf"}});
  CHECK(unordered.has(R"("joints":[1,3,0])"));
  CHECK(unordered.notices.empty());
}

TEST_CASE("glTF editor: a mesh is copied for a skin whose slots move another way, in no scene too") {
  const EditedGlb edited(with_skins(R"(,{"mesh":0,"skin":1},{"mesh":0,"skin":2},{},{})",
                                    R"({"joints":[0,1]},{"joints":[5,6]},{"joints":[0,1]})"),
                         {AddLeaf{0, "leaf"}});
  CHECK(edited.has(R"({"mesh":1,"skin":0},{"mesh":0,"skin":1},{"mesh":1,"skin":2})"));
  CHECK(edited.has(R"("extras":{"id":18446744073709551617}},{"primitives")"));
  CHECK(edited.has(R"("extras":{"id":18446744073709551617}}])"));
  CHECK(weighted_nodes(edited.rig) == std::vector<std::string>{"leaf", "arm", "leaf", "arm"});
}

TEST_CASE("glTF editor: slots widen to two bytes at the 257th joint") {
  std::string nodes;
  std::string joints = "0,1";
  for (int node = 3; node <= 256; ++node) {
    nodes += ",{}";
    joints += fmt::format(",{}", node);
  }
  const EditedGlb edited(with_skins(nodes, fmt::format(R"({{"joints":[{}]}})", joints)),
                         {AddLeaf{0, "leaf"}});
  CHECK(edited.has(R"("componentType":5123)"));
  CHECK(weighted_nodes(edited.rig) == std::vector<std::string>{"leaf", "arm", "leaf", "arm"});
}

TEST_CASE("glTF editor: the text changes only where an edit lands") {
  const auto text = [](std::string_view scale, std::string_view more, std::string_view leaf) {
    return fmt::format(
        "\xEF\xBB\xBF{{\r\n\t\"asset\": {{\"version\": \"2.0\"}}, // mine\r\n\t\"nodes\": [\r\n\t\t{{\r\n"
        "\t\t\t\"name\": \"caf\\u00e9\", \"extras\": [1E3, true],\r\n\t\t\t\"scale\": [1.50, {}, 1.0]{}\r\n"
        "\t\t}}{}\r\n\t]\r\n}}",
        scale, more, leaf);
  };
  MemoryFiles files;
  files.add("rig.gltf", text("2e0", "", ""));
  const std::vector<Edit> edits{{SetRest{.node = 0, .scale = Vec3{1.5, 0.25, 1}}}, {AddLeaf{0, "leaf"}}};
  CHECK(std::get<0>(edit_rig_file(files, "rig.gltf", load_rig(files, "rig.gltf"), edits)).at(0).bytes ==
        text("0.25", ",\r\n\t\t\t\"children\": [\r\n\t\t\t\t1\r\n\t\t\t]",
             ",\r\n\t\t{\r\n\t\t\t\"name\": \"leaf\"\r\n\t\t}"));
}

}  // namespace
}  // namespace riglint
