#include <doctest/doctest.h>

#include <cmath>
#include <limits>

#include "formats/gltf/document.hpp"
#include "formats/gltf/uri.hpp"
#include "helpers/read_rig.hpp"
#include "simulate/player.hpp"

namespace riglint::testing {
namespace {

using doctest::Approx;
using Triangles = std::vector<Triangle>;

constexpr float nan = std::numeric_limits<float>::quiet_NaN();

/// One node that shows one mesh, whose primitive has these members.
std::string showing(std::string_view primitive = R"("attributes":{"POSITION":0})") {
  return fmt::format(R"("nodes":[{{"name":"n","mesh":0}}],"meshes":[{{"primitives":[{{{}}}]}}])", primitive);
}

/// One node with one channel, from accessors 0 and 1.
std::string keying(std::string_view path, std::string_view interpolation = "LINEAR") {
  return fmt::format(R"("nodes":[{{"name":"n"}}],"animations":[{{
      "samplers":[{{"input":0,"output":1,"interpolation":"{}"}}],
      "channels":[{{"sampler":0,"target":{{"node":0,"path":"{}"}}}}]}}])",
                     interpolation, path);
}

Affine world_at(const Rig& rig, double time_s = 0, NodeId node = 0) {
  return Player(rig, rig.clips.empty() ? nullptr : &rig.clips[0]).pose(time_s).nodes[node].world;
}

std::string error_in_text(const std::string& text, const Path& path = "test.gltf") {
  return error_of([&] { return read_rig(text, path); });
}

std::vector<Vec3> skinned_vertices(const Rig& rig, double time_s) {
  const Pose pose = Player(rig, &rig.clips.at(0)).pose(time_s);
  std::vector<Vec3> vertices;
  for (const Part& part : rig.parts) {
    const Mesh& mesh = rig.meshes[part.mesh];
    for (std::size_t v = 0; v < mesh.positions.size(); ++v) {
      Vec3& vertex = vertices.emplace_back(0.0);
      for (std::size_t i = mesh.influence_starts[v]; i < mesh.influence_starts[v + 1]; ++i) {
        const Joint& joint = part.joints[mesh.influences[i].joint];
        vertex += pose.drawn(joint.node) * joint.node_from_mesh * Vec3(mesh.positions[v]) *
                  double{mesh.influences[i].weight};
      }
    }
  }
  return vertices;
}

/// How far the worst of `from` is from the nearest of `to`: compressors reorder vertices.
double farthest(const std::vector<Vec3>& from, const std::vector<Vec3>& to) {
  double worst = 0;
  for (const Vec3& a : from) {
    double nearest = 1e9;
    for (const Vec3& b : to) nearest = std::min(nearest, glm::distance(a, b));
    worst = std::max(worst, nearest);
  }
  return worst;
}

}  // namespace

TEST_CASE("gltf is told from its look-alikes, and its other versions are refused") {
  CHECK(read_rig(R"({"asset":{"version":"2.1"}})", "a.json").origin().format == "gltf");
  CHECK(contains(error_in_text(R"({"asset":{"version":"1.0"},"geometricError":1,"root":{}})", "a.json"),
                 "not-a-rig"));
  CHECK(contains(error_in_text("glTF notes for the team", "a.txt"), "not-a-rig"));
  CHECK(error_in_text(R"({"asset":{"version":"1.0"},"nodes":{}})") ==
        "unsupported: glTF 1.0 is not supported; export it as glTF 2.0");
  CHECK(contains(error_in_text(std::string("glTF\1\0\0\0\14\0\0\0", 12)), "unsupported: glTF 1.0"));
  CHECK(
      contains(error_in_text(R"({"asset":{"version":"2.1","minVersion":"2.1"}})"), "unsupported: glTF 2.1"));
  CHECK(contains(error_in_text(R"({"accessors":[],"bufferViews":[]})"), "\"asset\" is missing"));
}

TEST_CASE("gltf from Blender gets its fixes in Blender's words") {
  const Rig rig = read_rig(R"({"asset":{"version":"2.0","generator":"Khronos glTF Blender I/O"}})", "a.gltf");
  CHECK(rig.origin().program == Program::blender);
}

TEST_CASE("a GLB with a name that is not UTF-8 is still read") {
  CHECK(GltfDocument().read("\"nodes\":[{\"name\":\"T\xEAte\"}]").nodes.at(0).name == "Tête");
  CHECK(contains(GltfDocument().error("\xEA"), "malformed: the JSON chunk"));
}

TEST_CASE("gltf URIs are decoded") {
  CHECK(gltf::percent_decoded("a%20b+c%2") == "a b+c%2");
  CHECK(gltf::percent_decoded("100%.bin%41") == "100%.binA");
  CHECK(gltf::data_uri_content("data:application/gltf-buffer;base64,cmlnbA==") == "rigl");
  CHECK(gltf::data_uri_content("DATA:;BASE64,cmk%3D") == "ri");
  CHECK(gltf::data_uri_content("data:,a%20b") == "a b");
  CHECK(gltf::data_uri_content("data:;base64,cm\r\nln bA") == "rigl");
  CHECK(gltf::data_uri_content("data:;base64,-_-_") == "\xFB\xFF\xBF");
  CHECK(gltf::data_uri_content("data:;base64,") == "");
  CHECK_FALSE(gltf::data_uri_content("data:;base64,cm!n"));
  CHECK_FALSE(gltf::data_uri_content("data:;base64,cmln!"));
  CHECK_FALSE(gltf::data_uri_content("data:;base64,cmé"));
}

TEST_CASE("a GLB cut at any byte is refused") {
  const std::string whole = read_file("sample_rigs/glb/hero.glb");
  for (std::size_t size = 0; size < whole.size(); ++size) {
    std::string cut = whole.substr(0, size);
    CHECK(contains(error_in_text(cut, "a.glb"), size < 4 ? "malformed" : "truncated"));
    if (size < 12) continue;
    std::memcpy(&cut[8], &size, 4);  // as if the header agreed
    CHECK(error_in_text(cut, "a.glb").starts_with("malformed"));
  }
}

TEST_CASE("compressed gltf poses as the original does") {
  const Rig original = load_rig(disk_files(), "sample_rigs/glb/hero.glb");
  for (const char* kind : {"quantized", "meshopt", "meshopt_filters", "draco", "draco_sequential"}) {
    const std::string path = fmt::format("tests/data/gltf/hero_{}.glb", kind);
    CAPTURE(path);
    Rig rig;
    const std::string error = error_of([&] { rig = load_rig(disk_files(), path); });
    if (contains(error, "_compression: this riglint was built without")) continue;
    REQUIRE(error == "no error");
    CHECK(rig.meshes.at(0).triangles.size() == 6 * 12);
    CHECK(rig.clips.at(0).fps == 30);
    for (const double time_s : {0.0, 0.2, 0.3}) {
      // The tools keep 14 bits of a character 1.5 tall.
      CHECK(farthest(skinned_vertices(rig, time_s), skinned_vertices(original, time_s)) < 1e-3);
      CHECK(farthest(skinned_vertices(original, time_s), skinned_vertices(rig, time_s)) < 1e-3);
    }
  }
}

TEST_CASE("gltf reads the default scene, and the joints that it needs") {
  const Rig rig = GltfDocument().triangle().read(R"("scene":1,"scenes":[{"nodes":[3]},{"nodes":[0]}],
      "nodes":[{"mesh":0,"skin":0},{"name":"joint"},{"children":[1],"translation":[0,2,0],"mesh":0},{}],
      "skins":[{"joints":[1],"skeleton":99}],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}])");
  REQUIRE(rig.nodes.size() == 3);
  CHECK(rig.nodes[1].name == "#2");
  CHECK(rig.nodes[2].place.index == 1);
  CHECK(world_at(rig, 0, 2).translation.y == 2);
  CHECK(rig.parts.size() == 1);
  CHECK(rig.variant == Variant{Variant::Kind::scene, "#1"});
  CHECK(rig.variants.size() == 2);
  CHECK(rig.has_unread_vertices);
}

TEST_CASE("a gltf hierarchy that is no tree is refused") {
  const GltfDocument file;
  CHECK(contains(file.error(R"("scenes":[{"nodes":[0]}],"nodes":[{},{"children":[2]},{"children":[1]}])"),
                 "cycle"));
  CHECK(contains(file.error(R"("nodes":[{"children":[2]},{"children":[2]},{"name":"c"}])"),
                 R"(/nodes/1/children/0: node "c" has two parents)"));
  CHECK(contains(file.error(R"("nodes":[{"children":[7]}])"), "node 7 is out of range"));
  CHECK(contains(file.error(R"("nodes":[{"matrix":[1e200,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1]}])"), "not finite"));
}

TEST_CASE("a gltf matrix is kept exactly") {
  const auto check = [](const Mat3& m, bool sheared) {
    const Rig rig = GltfDocument().read(
        fmt::format(R"("nodes":[{{"matrix":[{},{},{},0,{},{},{},0,{},{},{},0,1,2,3,1]}}])", m[0].x, m[0].y,
                    m[0].z, m[1].x, m[1].y, m[1].z, m[2].x, m[2].y, m[2].z));
    CHECK(glm::length(column_lengths(world_at(rig).linear - m)) < 1e-9);
    CHECK(world_at(rig).translation == Vec3{1, 2, 3});
    CHECK(rig.nodes[0].baked_axes.has_value() == sheared);
  };
  const Mat3 turn = rotation_from_euler({10, 20, 30});
  for (const Vec3& scale : {Vec3{1, 2, 3}, {1, -2, 3}, {0, 2, -3}, {0, 0, 3}, {0, 0, 0}}) {
    check(scale_columns(turn, scale), false);
    check(scale_columns(Mat3{1.0}, scale), false);
  }
  check(scale_columns(Mat3{1.0}, {2, -1, 1}) * turn, true);
  check({{1, 0, 0}, {2, 0, 0}, {0, 0, 0}}, true);
}

TEST_CASE("gltf strips and fans become triangles, and lines are left out") {
  GltfDocument file;
  file.data("VEC3", std::vector<float>(12));
  const auto in_mode = [&](int mode) {
    return file.read(showing(fmt::format(R"("attributes":{{"POSITION":0}},"mode":{})", mode)));
  };
  CHECK(in_mode(5).meshes.at(0).triangles == Triangles{{0, 1, 2}, {1, 3, 2}});
  CHECK(in_mode(6).meshes.at(0).triangles == Triangles{{0, 1, 2}, {0, 2, 3}});
  CHECK(in_mode(1).parts.empty());
}

TEST_CASE("gltf vertices are decoded once, and only where a triangle uses them") {
  GltfDocument file;
  file.data("VEC3", {0, 0, 0, 1, 0, 0, 2, 0, 0, 3, 0, 0, 4, 0, 0, 5, 0, 0});
  file.data<std::uint8_t>("SCALAR", {1, 2, 4}).data<std::uint16_t>("SCALAR", {2, 4, 5});
  const Rig rig = file.read(R"("nodes":[{"mesh":0},{"mesh":0}],"meshes":[{"primitives":[
      {"attributes":{"POSITION":0},"indices":1},{"attributes":{"POSITION":0,"NORMAL":99},"indices":2}]}])");
  CHECK(rig.parts.size() == 2);
  REQUIRE(rig.meshes.size() == 1);
  CHECK(rig.meshes[0].positions == std::vector<Vec3f>{{1, 0, 0}, {2, 0, 0}, {4, 0, 0}, {5, 0, 0}});
  CHECK(rig.meshes[0].triangles == Triangles{{0, 1, 2}, {1, 2, 3}});
}

TEST_CASE("a gltf accessor can be strided, normalized and sparse at once") {
  GltfDocument file;
  file.view<std::int8_t>({9, 127, 0, 0, 9, 0, -128, 0, 9, 1, 1, 1}, R"(,"byteStride":4)");
  file.view<std::uint8_t>({2}).view<std::int8_t>({0, 0, -127});
  file.accessor(
      R"("bufferView":0,"byteOffset":1,"type":"VEC3","componentType":5120,"normalized":true,"count":3,
      "sparse":{"count":1,"indices":{"bufferView":1,"componentType":5121},"values":{"bufferView":2}})");
  CHECK(file.read(showing()).meshes.at(0).positions == std::vector<Vec3f>{{1, 0, 0}, {0, -1, 0}, {0, 0, -1}});
}

TEST_CASE("gltf weights are divided by their sum over all sets") {
  GltfDocument file;
  file.triangle().data<std::uint8_t>("VEC4", {0, 1, 99, 99, 1, 0, 0, 0, 0, 0, 0, 0});
  file.data("VEC4", {0.5, 1, 0, 0, 0, 0, 0, 0, nan, 0, 0, 0});
  file.data<std::uint8_t>("VEC4", {1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0});
  file.data("VEC4", {0.5, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0});
  const std::string scene = R"("nodes":[{"mesh":0,"skin":0},{},{}],"meshes":[{"primitives":[{"attributes":
      {"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2,"JOINTS_1":3,"WEIGHTS_1":4}}]}],)";
  const Mesh mesh = file.read(scene + R"("skins":[{"joints":[1,2]}])").meshes.at(0);
  REQUIRE(mesh.influence_starts == std::vector<std::uint32_t>{0, 3, 4, 5});
  CHECK(mesh.influences[0].weight == 0.25);  // 0.5 of 2
  CHECK(mesh.influences[1].weight == 0.5);
  CHECK(mesh.influences[3].joint == 1);  // no weight at all
  CHECK(mesh.influences[3].weight == 1);
  CHECK(std::isnan(mesh.positions[2].x));
  CHECK(contains(file.error(scene + R"("skins":[{"joints":[1]}])"), "joint 1 is out of range"));
}

TEST_CASE("gltf morph weights come from the node, else the mesh") {
  GltfDocument file;
  file.triangle().view<std::uint8_t>({1}).view<float>({0, 0, 5});
  file.accessor(R"("type":"VEC3","componentType":5126,"count":3,
      "sparse":{"count":1,"indices":{"bufferView":1,"componentType":5121},"values":{"bufferView":2}})");
  const Rig rig = file.read(R"("nodes":[{"name":"a","mesh":0,"weights":[0.25,1]},{"mesh":0}],"meshes":[
      {"weights":[0.5],"primitives":[{"attributes":{"POSITION":0},"targets":[{"POSITION":1},{"POSITION":0}]}]}])");
  REQUIRE(rig.parameters.size() == 4);
  CHECK(rig.parameters[0].rest == 0.25);
  CHECK(rig.parameters[1].owner + "." + rig.parameters[1].name == "a.1");
  CHECK(rig.parameters[2].rest == 0.5);
  CHECK(rig.parts[1].morph_parameters == std::vector<ParameterId>{2, 3});
  CHECK(rig.meshes[0].morphs[0].indices == std::vector<std::uint32_t>{1});
  CHECK(rig.meshes[0].morphs[0].offsets == std::vector<Vec3f>{{0, 0, 5}});
  CHECK(rig.meshes[0].morphs[1].indices == std::vector<std::uint32_t>{1, 2});
}

TEST_CASE("gltf keys interpolate in all three ways") {
  GltfDocument file;
  file.data("SCALAR", {1, 3}).data("VEC3", {2, 0, 0, 6, 0, 0});
  const Rig linear = file.read(keying("translation"));
  CHECK(linear.clips[0].start_s == 0);
  CHECK(linear.clips[0].end_s == 3);
  CHECK(world_at(linear, 0).translation.x == 2);
  CHECK(world_at(linear, 1.5).translation.x == 3);
  CHECK(world_at(file.read(keying("translation", "STEP")), 2.9).translation.x == 2);

  // Halfway, a Hermite spline is (p0 + p1) / 2 + length * (m0 - m1) / 8 = 2 + 2 * (3 + 1) / 8.
  GltfDocument spline;
  spline.data("SCALAR", {1, 3}).data("VEC3", {9, 0, 0, 2, 0, 0, 3, 0, 0, -1, 0, 0, 2, 0, 0, 9, 0, 0});
  CHECK(world_at(spline.read(keying("translation", "CUBICSPLINE")), 2).translation.x == Approx(3));
}

TEST_CASE("a gltf step is taken on its frame, though single precision puts the key a hair later") {
  GltfDocument file;
  file.data("SCALAR", {0, 1.0F / 30}).data("VEC3", {1, 1, 1, 2, 2, 2});
  CHECK(world_at(file.read(keying("scale", "STEP")), 1.0 / 30).linear[0].x == 2);
}

TEST_CASE("integer gltf rotations are normalised and take the shorter arc") {
  GltfDocument file;  // from no turn to a quarter turn about z, with its sign flipped
  file.data("SCALAR", {0, 1})
      .data<std::int8_t>("VEC4", {0, 0, 0, 127, 0, 0, -80, -80}, R"(,"normalized":true)");
  CHECK(world_at(file.read(keying("rotation")), 0.5).linear[0].y == Approx(std::sqrt(0.5)));
}

TEST_CASE("a gltf clip with no mesh keeps its morph weights, for another file's mesh") {
  GltfDocument file;
  const Rig rig = file.data("SCALAR", {0, 1}).data("SCALAR", {0, 0, 1, 0.5}).read(keying("weights"));
  CHECK(Player(rig, &rig.clips[0]).pose(1).values.parameters == std::vector<double>{1, 0.5});
}

TEST_CASE("bad gltf keys and accessors are refused with their place") {
  const auto error = [](const std::vector<float>& times_s, const std::vector<float>& values) {
    return GltfDocument().data("SCALAR", times_s).data("VEC3", values).error(keying("scale"));
  };
  CHECK(contains(error({1, 0}, {1, 1, 1, 1, 1, 1}), "/accessors/0: its keys are out of order"));
  CHECK(contains(error({nan}, {1, 1, 1}), "/accessors/0: a key's time is not finite"));
  CHECK(contains(error({0}, {nan, 1, 1}), "not finite"));
  CHECK(
      contains(error({0, 1}, {1, 1, 1}), "/samplers/0: its 2 key times need 2 output values, but it has 1"));

  CHECK(contains(GltfDocument().error(showing()), "accessor 0 is out of range"));
  CHECK(contains(GltfDocument().data("SCALAR", {1}).error(showing()), "SCALAR, where VEC3 is needed"));
  CHECK(
      contains(GltfDocument().data("VEC3", {1, 2, 3}, R"(,"count":2)").error(showing()), "run past the end"));
  GltfDocument file;
  file.triangle().data<std::uint8_t>("SCALAR", {0, 1, 3});
  CHECK(contains(file.error(showing(R"("attributes":{"POSITION":0},"indices":1)")), "vertex index 3 is out"));
}

TEST_CASE("zeros that gltf bounds rule out are found in the last of many buffers") {
  // Each buffer is one key of twelve zero bytes. A walk over all channels for each would take minutes.
  constexpr int count = 20'000;
  const auto for_each_key = [](std::string_view item) {
    std::string list;
    for (int i = 0; i < count; ++i) list += fmt::format(fmt::runtime(item), i) + ",";
    return list;
  };
  const std::string accessor = R"({{"bufferView":{},"componentType":5126,"count":1,"type":"VEC3"}})";
  const std::string text = fmt::format(
      R"({{"asset":{{"version":"2.0"}},"nodes":[{{}}],"buffers":[{0}],"bufferViews":[{1}],"accessors":[{2}
        {{"componentType":5126,"count":1,"type":"SCALAR"}},
        {{"bufferView":{5},"componentType":5126,"count":1,"type":"VEC3","min":[1,1,1]}}],
        "animations":[{{"samplers":[{3}{{"input":{6},"output":{7}}}],
          "channels":[{4}{{"sampler":{6},"target":{{"node":0,"path":"scale"}}}}]}}]}})",
      for_each_key(R"({{"uri":"data:;base64,AAAAAAAAAAAAAAAA"}})"),
      for_each_key(R"({{"buffer":{},"byteLength":12}})"), for_each_key(accessor),
      for_each_key(R"({{"input":)" + std::to_string(count) + R"(,"output":{}}})"),
      for_each_key(R"({{"sampler":{},"target":{{"node":0,"path":"translation"}}}})"), count - 1, count,
      count + 1);
  CHECK(contains(error_in_text(text), "/accessors/20001: the buffer ends in zeros where these scale keys"));
}

TEST_CASE("a required gltf extension stops a lint only if it could change pose or geometry") {
  const GltfDocument file;
  const std::string required = R"("extensionsRequired":["ACME_thing"],)";
  CHECK(file.error(R"("extensionsRequired":["KHR_materials_new","KHR_texture_basisu"])") == "no error");
  CHECK(file.error(required + R"("materials":[{"extensions":{"ACME_thing":{}}}])") == "no error");
  CHECK(contains(file.error(required + R"("nodes":[{"extensions":{"ACME_thing":{}}}])"),
                 "unsupported: the file requires the extension ACME_thing"));
  CHECK(file.error(R"("extensionsUsed":["ACME_thing"])") == "no error");
}

TEST_CASE("gltf features that are left out are named") {
  CHECK(GltfDocument().read(R"("extensionsUsed":["MSFT_lod"])").unsimulated ==
        std::vector<std::string>{"MSFT_lod"});
}

TEST_CASE("a gltf clip starts at a key before 0, and ends at its last key even before 0") {
  GltfDocument file;
  const Rig rig = file.data("SCALAR", {-2, -1}).data("VEC3", {2, 0, 0, 6, 0, 0}).read(keying("translation"));
  CHECK(rig.clips[0].start_s == -2);
  CHECK(rig.clips[0].end_s == -1);
  CHECK(world_at(rig, -1.75).translation.x == 3);  // a quarter of the way from 2 to 6
}

TEST_CASE("a small gltf file cannot claim a large machine") {
  const auto is_refused = [](const std::string& error) {
    return error.starts_with("too-large") || contains(error, "built without");
  };
  for (const int count : {1'000'000'000, 19'000'000}) {
    GltfDocument file;
    file.accessor(fmt::format(R"("type":"VEC3","componentType":5126,"count":{})", count));
    CHECK(is_refused(file.error(showing())));
  }
  SUBCASE("by meshopt") {
    GltfDocument file;
    file.view<char>({0}, R"(,"buffer":1,"extensions":{"EXT_meshopt_compression":
        {"buffer":0,"byteLength":1,"byteStride":12,"count":1000000000,"mode":"ATTRIBUTES"}})");
    file.accessor(R"("bufferView":0,"type":"VEC3","componentType":5126,"count":3)");
    CHECK(is_refused(file.error(showing() + R"(,"buffers":[{},{}])")));
  }
  SUBCASE("by Draco") {
    GltfDocument file;  // a header, then 2^30 triangles and 3 vertices
    file.view<std::uint8_t>({'D', 'R', 'A', 'C', 'O', 2, 2, 1, 0, 0, 0, 0x80, 0x80, 0x80, 0x80, 4, 3});
    file.accessor(R"("type":"VEC3","componentType":5126,"count":3)");
    CHECK(is_refused(file.error(showing(
        R"("attributes":{"POSITION":0},"extensions":{"KHR_draco_mesh_compression":{"bufferView":0}})"))));
  }
  SUBCASE("by one accessor used many times") {
    GltfDocument file;
    file.accessor(R"("type":"SCALAR","componentType":5126,"count":100000,"max":[0])");
    file.accessor(R"("type":"VEC3","componentType":5126,"count":100000)");
    std::string channels;
    for (int i = 0; i < 100; ++i) channels += R"({"sampler":0,"target":{"node":0,"path":"scale"}},)";
    CHECK(file.error(R"("nodes":[{}],"animations":[{"samplers":[{"input":0,"output":1}],"channels":[)" +
                     channels + "]}]")
              .starts_with("too-large"));
  }
}

}  // namespace riglint::testing
