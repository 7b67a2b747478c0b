#include <doctest/doctest.h>

#include <cstdint>
#include <string>
#include <vector>

#include "formats/gltf/document.hpp"
#include "simulate/player.hpp"

namespace riglint::testing {
namespace {

using Weights = std::vector<double>;

/// Accessor 0 is a triangle, and 1 has the times 0 and 2. Each sampler's output is the accessor 2 above it.
GltfDocument pointer_data() {
  GltfDocument file;
  file.triangle()
      .data("SCALAR", {0, 2})
      .data("VEC3", {1, 1, 1, 3, 5, 1})
      .data("VEC4", {0, 0, 0, 1, 0, 0, 1, 0});
  file.data("SCALAR", {0, 0, 1, 0.5}).data("SCALAR", {0, 4});
  return file;
}

enum Sampler : std::uint8_t { vector_keys, half_turn, two_weights, one_weight };

std::string pointing(Sampler sampler, std::string_view pointer) {
  return fmt::format(R"({{"sampler":{},"target":{{"path":"pointer",
      "extensions":{{"KHR_animation_pointer":{{"pointer":"{}"}}}}}}}},)",
                     static_cast<int>(sampler), pointer);
}

/// Mesh 0 has two morph targets.
std::string pointer_scene(std::string_view channels, std::string_view nodes = R"({"name":"n","mesh":0})") {
  return fmt::format(R"("nodes":[{}],
      "meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}},"targets":[{{"POSITION":0}},{{"POSITION":0}}]}}]}}],
      "animations":[{{"channels":[{}],"samplers":[
          {{"input":1,"output":2}},{{"input":1,"output":3}},{{"input":1,"output":4}},{{"input":1,"output":5}}]}}])",
                     nodes, channels);
}

Pose halfway(const Rig& rig) { return Player(rig, &rig.clips.at(0)).pose(1); }

TEST_CASE("animation pointers move, turn and scale a node") {
  // Halfway, the vector is (2, 3, 1) and the turn is a quarter, which takes x to y and y to -x.
  const Rig rig = pointer_data().read(pointer_scene(pointing(vector_keys, "/nodes/0/translation") +
                                                    pointing(half_turn, "/nodes/0/rotation") +
                                                    pointing(vector_keys, "/nodes/0/scale")));
  const Affine world = halfway(rig).nodes[0].world;
  CHECK(world.translation == Vec3{2, 3, 1});
  CHECK(world.linear[0].y == doctest::Approx(2));
  CHECK(world.linear[1].x == doctest::Approx(-3));
  CHECK(rig.clips[0].end_s == 2);
  CHECK(rig.unsimulated.empty());
}

TEST_CASE("animation pointers key all of a node's weights, or one") {
  const auto weights = [](const std::string& channels, std::string_view nodes) {
    return halfway(pointer_data().read(pointer_scene(channels, nodes))).values.parameters;
  };
  const std::string_view shown = R"({"mesh":0,"weights":[7,8]})";
  CHECK(weights(pointing(two_weights, "/nodes/0/weights"), shown) == Weights{0.5, 0.25});
  CHECK(weights(pointing(one_weight, "/nodes/0/weights/1"), shown) == Weights{7, 2});
  SUBCASE("with no mesh, as many as the keys reach") {
    CHECK(weights(pointing(two_weights, "/nodes/0/weights") + pointing(one_weight, "/nodes/0/weights/3"),
                  "{}") == Weights{0.5, 0.25, 0, 2});
  }
  SUBCASE("a mesh's, for each node that has none of its own") {
    CHECK(weights(pointing(one_weight, "/nodes/2/weights/0") + pointing(two_weights, "/meshes/0/weights"),
                  R"({"mesh":0},{"mesh":0,"weights":[7,8]},{"mesh":0})") ==
          Weights{0.5, 0.25, 7, 8, 2, 0.25});
  }
}

TEST_CASE("another animation pointer is named only if it could change geometry") {
  const auto is_named = [](std::string_view pointer) {
    return pointer_data().read(pointer_scene(pointing(one_weight, pointer))).unsimulated ==
           std::vector<std::string>{"KHR_animation_pointer"};
  };
  CHECK(is_named("/nodes/0/extensions/KHR_node_visibility/visible"));
  CHECK(is_named("/nodes/0/scale/1"));
  CHECK(is_named("/extensions/ACME_cloth/wind"));
  CHECK(!is_named("/materials/0/normalTexture/scale"));
  CHECK(!is_named("/cameras/0/perspective/yfov"));
  CHECK(!is_named("/extensions/KHR_lights_punctual/lights/0/intensity"));
  CHECK(!is_named("/nodes/0/extras/scale"));
}

TEST_CASE("a bad animation pointer is refused with its place") {
  const auto error = [](Sampler sampler, std::string_view pointer) {
    return pointer_data().error(pointer_scene(pointing(sampler, pointer)));
  };
  CHECK(contains(error(vector_keys, "/nodes/1/scale"),
                 "KHR_animation_pointer/pointer: node 1 is out of range"));
  CHECK(contains(error(two_weights, "/meshes/1/weights"), "mesh 1 is out of range"));
  CHECK(contains(error(vector_keys, "/nodes/-1/scale"), "\"-1\" is not an index"));
  CHECK(contains(error(vector_keys, "/nodes/0/rotation"), "VEC3, where VEC4 is needed"));
  CHECK(contains(error(one_weight, "/nodes/0/weights/2"), "weight 2 of \"n\", which has 2 morph targets"));
  CHECK(contains(error(one_weight, "/nodes/0/weights"), "need 4 output values, but it has 2"));
}

TEST_CASE("an animation pointer cannot claim billions of weights") {
  const std::string scene = pointer_scene(pointing(one_weight, "/nodes/0/weights/4000000000"), "{}");
  CHECK(pointer_data().error(scene).starts_with("too-large"));
}

}  // namespace
}  // namespace riglint::testing
