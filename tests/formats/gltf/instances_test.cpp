#include <doctest/doctest.h>

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "formats/gltf/document.hpp"
#include "simulate/player.hpp"

namespace riglint::testing {
namespace {

/// "tree" is twice its size, and shows accessor 0 at each instance. It has an unnamed child.
std::string instanced(std::string_view attributes) {
  return fmt::format(R"("meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}}}}]}}],"nodes":[
      {{"name":"tree","mesh":0,"scale":[2,2,2],"children":[1],
        "extensions":{{"EXT_mesh_gpu_instancing":{{"attributes":{{{}}}}}}}}},{{}}])",
                     attributes);
}

TEST_CASE("each gltf instance is a child that shows the mesh, after the file's own nodes") {
  GltfDocument file;
  file.triangle().data("VEC3", {1, 0, 0, 0, 5, 0}).data("VEC3", {1, 1, 1, 3, 1, 1});
  file.data<std::int8_t>("VEC4", {0, 0, 0, 127, 0, 0, 90, 90}, R"(,"normalized":true)");
  const Rig rig = file.read(instanced(R"("TRANSLATION":1,"SCALE":2,"ROTATION":3,"_COLOUR":99)"));
  REQUIRE(rig.nodes.size() == 4);
  CHECK(find_nodes(rig, "#1") == std::vector<NodeId>{1});
  CHECK(node_path(rig, 3) == "/tree/tree (instance 1)");
  CHECK(rig.nodes[3].place.index == 3);
  REQUIRE(rig.parts.size() == 2);
  CHECK(rig.parts[0].node == 2);
  CHECK(rig.parts[1].node == 3);
  CHECK(rig.meshes.size() == 1);
  CHECK(rig.unsimulated.empty());

  // (1, 0, 0) is scaled to (3, 0, 0), turned to (0, 3, 0), moved to (0, 8, 0), and doubled by the node.
  const Pose pose = Player(rig, nullptr).pose(0);
  CHECK(glm::length(pose.nodes[3].world * Vec3{1, 0, 0} - Vec3{0, 16, 0}) < 1e-9);
  CHECK(pose.nodes[1].world.translation == Vec3{0.0});  // the child is not copied or moved
}

TEST_CASE("gltf instances with no transform add no nodes") {
  CHECK(GltfDocument().triangle().read(instanced(R"("_ID":0)")).nodes.size() == 2);
}

TEST_CASE("bad gltf instances are refused with their place") {
  GltfDocument file;
  file.triangle().data("VEC3", {std::numeric_limits<float>::infinity(), 0, 0});
  CHECK(contains(file.error(instanced(R"("TRANSLATION":0,"SCALE":1)")),
                 "attributes/SCALE: it has 1 instance, but another attribute has 3"));
  CHECK(contains(file.error(instanced(R"("ROTATION":0)")), "VEC3, where VEC4 is needed"));
  CHECK(contains(file.error(instanced(R"("SCALE":2)")), "accessor 2 is out of range"));
  CHECK(
      contains(file.error(instanced(R"("SCALE":1)")), "\"tree (instance 0)\": its transform is not finite"));
}

TEST_CASE("gltf instances past a limit are left out, and named") {
  const auto notice = [](int vertices, int instances) {
    GltfDocument file;
    for (const int count : {vertices, instances}) {
      file.accessor(fmt::format(R"("type":"VEC3","componentType":5126,"count":{})", count));
    }
    const Rig rig = file.read(instanced(R"("TRANSLATION":1)"));
    CHECK(rig.parts.size() == 1);
    CHECK(rig.unsimulated == std::vector<std::string>{"EXT_mesh_gpu_instancing"});
    return rig.notices.at(0);
  };
  CHECK(contains(notice(3, 2'000'000'000), "2000000000 instances is past riglint's limit of 100000"));
  CHECK(contains(notice(3000, 10'000), "30000000 vertices"));
}

TEST_CASE("a skinned gltf mesh is not instanced, and the report says so") {
  GltfDocument file;
  file.triangle().data<std::uint8_t>("VEC4", std::vector<std::uint8_t>(12));
  file.data("VEC4", {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});
  const Rig rig = file.read(R"("skins":[{"joints":[1]}],
      "meshes":[{"primitives":[{"attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2}}]}],
      "nodes":[{"mesh":0,"skin":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":0}}}},{}])");
  CHECK(rig.parts.size() == 1);
  CHECK(rig.unsimulated == std::vector<std::string>{"EXT_mesh_gpu_instancing"});
}

}  // namespace
}  // namespace riglint::testing
