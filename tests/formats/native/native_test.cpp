#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "formats/load.hpp"
#include "formats/native/deformers.hpp"
#include "helpers/errors.hpp"
#include "helpers/read_rig.hpp"
#include "rig/finish.hpp"
#include "simulate/player.hpp"

namespace riglint {
namespace {

using doctest::Approx;
using testing::contains;
using testing::error_of;

constexpr std::string_view landing_rig = R"({"riglint": 1, "dimensions": 2, "fps": 24,
 "nodes": [{"name": "body", "position": [0, 1], "shape": {"ellipse": [1, 1]}},
           {"name": "arm", "parent": "body", "position": [0.8, 0.2], "rotation": 45, "inherit_scale": "none",
            "shape": {"polygon": [[0, -0.1], [1, -0.1], [1, 0.1], [0, 0.1]]}}],
 "deformers": [{"name": "landing", "type": "squash", "apply": "world", "axis": [0, 1], "exponent": 0.7,
    "pivot": {"node": "body", "offset": [0, -1]}, "contact": {"node": "body", "offset": [0, -1]}}],
 "clips": [{"name": "land", "tracks": [
    {"target": "landing", "property": "amount", "keys": [[0, 1], [6, 0.7], [9, 1]]}]}]})";

Rig native_rig(std::string_view members) {
  return read_rig(fmt::format(R"({{"riglint": 1, {}}})", members), "rig.json");
}

Pose rest_of(const Rig& rig) { return Player(rig, nullptr).pose(0); }
Pose at_frame(const Rig& rig, double frame) {
  return Player(rig, rig.clips.data()).pose(frame / rig.clips[0].fps);
}

bool near(const Vec3& a, const Vec3& b) { return glm::distance(a, b) < 1e-6; }
bool is_planar(const Affine& a, const Vec2& x, const Vec2& y, const Vec2& origin) {
  return near(a.linear[0], {x, 0}) && near(a.linear[1], {y, 0}) && near(a.linear[2], {0, 0, 1}) &&
         near(a.translation, {origin, 0});
}

/// The triangles' areas as seen from `view`, overlaps and back faces included.
double summed_area(const Rig& rig, const Part& part, const Vec3& view = {0, 0, 1}) {
  const Mesh& mesh = rig.meshes[part.mesh];
  double area = 0;
  for (const Triangle& triangle : mesh.triangles) {
    const auto corner = [&](int i) { return part.node_from_mesh * Vec3(mesh.positions[triangle[i]]); };
    area += std::abs(glm::dot(glm::cross(corner(1) - corner(0), corner(2) - corner(0)), view)) / 2;
  }
  return area;
}

double x_at(std::string_view keys, double frame) {
  const Rig rig = native_rig(fmt::format(R"("nodes": [{{"name": "a"}}], "clips": [{{"name": "c", "tracks": [
    {{"target": "a", "property": "position.x", {}}}]}}])",
                                         keys));
  return at_frame(rig, frame).nodes[0].world.translation.x;
}

/// A rig as another format's reader might leave it, with quaternions.
Rig foreign_rig() {
  Rig rig;
  rig.nodes = {{.name = "rig:hip"}, {.name = "leg", .parent = 0}};
  rig.nodes[1].rest.rotation = quat_from_rotation(rotation_from_euler({90, 0, 0}));
  finish_rig(rig);
  return rig;
}

void borrow(std::string_view tracks, Rig& rig) {
  MemoryFiles files;
  files.add("c.json", fmt::format(R"({{"riglint": 1, "clips": [{{"name": "c", "tracks": [{}]}}]}})", tracks));
  rig.clips = load_clip_file(files, "c.json", rig).value().clips;
  finish_clip(rig, rig.clips[0], 0);
}

TEST_CASE("a final pass squashes the drawn pose about its pivot, and leaves the hierarchy alone") {
  const Rig rig = read_rig(std::string(landing_rig), "rig.json");
  const Pose pose = at_frame(rig, 6);
  const double width = std::pow(0.7, -0.7);
  const double c = std::sqrt(0.5);
  CHECK(is_planar(pose.nodes[1].world, {c, c}, {-c, c}, {0.8, 1.2}));
  CHECK(is_planar(pose.drawn(1), {width * c, 0.7 * c}, {-width * c, 0.7 * c}, {0.8 * width, 1.2 * 0.7}));
  CHECK(near(pose.drawn(*rig.deformers[0].contact), {0, 0, 0}));
  CHECK(rig.origin().format == "native");
  CHECK(rig.clips[0].end_s == 9.0 / 24);
  CHECK(rig.nodes[1].place.line == 3);
  CHECK(rig.deformers[0].place.line == 5);
  CHECK(rig.clips[0].place.line == 7);
}

TEST_CASE("a squash in a node is inherited, and keeps its pivot still") {
  const Rig rig = native_rig(R"("dimensions": 3,
    "nodes": [{"name": "a", "position": [0, 1, 0]}, {"name": "b", "parent": "a", "position": [1, 1, 1]}],
    "deformers": [{"name": "d", "type": "squash", "apply": "node", "amount": 0.25,
                   "pivot": {"node": "a", "offset": [0, -1, 0]}}])");
  // A quarter of the height needs twice the width and depth. The child is 2 above the pivot.
  const Affine child = rest_of(rig).nodes[1].world;
  CHECK(near(column_lengths(child.linear), {2, 0.25, 2}));
  CHECK(near(child.translation, {2, 0.5, 2}));
}

TEST_CASE("a squash defaults to the up axis and the only root's origin") {
  const Rig rig = native_rig(R"("dimensions": 3, "up": "z", "floor": 5, "nodes": [
    {"name": "a", "position": [0, 0, 5]}, {"name": "b", "parent": "a", "position": [1, 0, 1]}],
    "deformers": [{"name": "d", "type": "squash", "amount": 0.25}])");
  CHECK(near(rest_of(rig).drawn(1).translation, {2, 0, 5.25}));
  CHECK(rig.floor_height == 5);
}

TEST_CASE("each inherit_scale mode under a parent scaled by (2, 1)") {
  const auto child = [](std::string_view mode) {
    const Rig rig = native_rig(fmt::format(R"("nodes": [
      {{"name": "b", "parent": "a", "position": [1, 1], "rotation": 30, "inherit_scale": "{}"}},
      {{"name": "a", "scale": [2, 1]}}])",
                                           mode));
    CHECK(rig.nodes[1].place.index == 0);
    return rest_of(rig).nodes[1].world;
  };
  const double c = std::sqrt(0.75);
  const double s = 0.5;
  CHECK(is_planar(child("full"), {2 * c, s}, {-2 * s, c}, {2, 1}));
  CHECK(is_planar(child("none"), {c, s}, {-s, c}, {2, 1}));
  // S R = R (R' S R), whose diagonal is (2 c^2 + s^2, 2 s^2 + c^2) = (1.75, 1.25).
  CHECK(is_planar(child("decompose"), Vec2{c, s} * 1.75, Vec2{-s, c} * 1.25, {2, 1}));
}

TEST_CASE("skew turns each axis, and the first letter of a rotation order acts first") {
  const Rig skewed = native_rig(R"("nodes": [{"name": "a", "skew": [0, 30], "scale": 2}])");
  CHECK(is_planar(rest_of(skewed).nodes[0].world, {2, 0}, {-1, std::sqrt(3)}, {0, 0}));
  const Rig rig = native_rig(R"("dimensions": 3, "nodes": [{"name": "a", "rotation": [90, 0, 90]},
    {"name": "b", "rotation": [90, 0, 90], "rotation_order": "zyx"}])");
  // A quarter turn about z takes x to y, and one about x takes y to z.
  CHECK(near(rest_of(rig).nodes[0].world.linear[0], {0, 1, 0}));
  CHECK(near(rest_of(rig).nodes[1].world.linear[0], {0, 0, 1}));
}

TEST_CASE("flat shapes have their true area") {
  const Rig rig = native_rig(R"("nodes": [{"name": "a", "shapes": [{"box": [2, 3]}, {"ellipse": [2, 0.5]},
    {"polygon": [[0, 0], [3, 0], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3], [0, 0]]}]}])");
  CHECK(summed_area(rig, rig.parts[0]) == Approx(6));
  CHECK(std::abs(summed_area(rig, rig.parts[1]) / std::numbers::pi - 1) < 0.002);
  CHECK(summed_area(rig, rig.parts[2]) == Approx(3 * 3 - 2));
}

TEST_CASE("an ellipsoid has its true outline from any side, and reaches its radii") {
  const Rig rig = native_rig(R"("dimensions": 3,
    "nodes": [{"name": "a", "shape": {"ellipsoid": [1, 2, 3], "offset": [0, 2, 0]}}])");
  const Part& part = rig.parts[0];
  for (const Vec3& towards : {Vec3{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 1}, {3, -1, 2}, {1, 0, 20}}) {
    // Along the unit vector v the outline is pi |(bc, ac, ab) * v|. A convex solid covers it twice.
    const Vec3 view = glm::normalize(towards);
    const double exact = std::numbers::pi * glm::length(Vec3{6, 3, 2} * view);
    CHECK(std::abs(summed_area(rig, part, view) / 2 / exact - 1) < 0.003);
  }
  Vec3 low{0.0};
  Vec3 high{0.0};
  for (const Vec3f& position : rig.meshes[0].positions) {
    low = glm::min(low, part.node_from_mesh * Vec3(position));
    high = glm::max(high, part.node_from_mesh * Vec3(position));
  }
  CHECK((low == Vec3{-1, 0, -3} && high == Vec3{1, 4, 3}));
}

TEST_CASE("a mesh is bound in the rest pose, with its weights normalised and its morphs keyed") {
  const Rig rig =
      native_rig(R"("nodes": [{"name": "a", "position": [0, 5], "shape": {"offset": [1, 0], "mesh": {
      "vertices": [[0, 0], [1, 0], [1, 1]], "faces": [[0, 1, 2]], "weights": [{}, {"b": 3, "a": 1}, {"b": 1}],
      "morphs": [{"name": "up", "indices": [2], "offsets": [[0, 1]]}]}}},
    {"name": "b", "parent": "a", "position": [1, 0], "scale": 2}],
    "clips": [{"name": "c", "tracks": [{"target": "b", "property": "rotation", "keys": [[0, 90]]},
                                       {"target": "a", "property": "morph.up", "keys": [[0, 0.5]]}]}])");
  const Mesh& mesh = rig.meshes[0];
  const Joint& joint = rig.parts[0].joints[mesh.influences[0].joint];
  CHECK(mesh.influence_starts == std::vector<std::uint32_t>{0, 0, 2, 3});
  CHECK(mesh.influences[0].weight == 0.75F);
  // Vertex 1 rests at (2, 5), one to the right of b, which then turns a quarter.
  const Pose pose = at_frame(rig, 0);
  CHECK(near(pose.drawn(joint.node) * joint.node_from_mesh * Vec3{1, 0, 0}, {1, 6, 0}));
  CHECK(pose.values.parameters[rig.parts[0].morph_parameters[0]] == 0.5);
  CHECK(mesh.morphs[0].indices == std::vector<std::uint32_t>{2});
}

TEST_CASE("each interpolation follows its formula") {
  CHECK(x_at(R"("keys": [[0, 0], [8, 16]])", 2) == Approx(4));
  CHECK(x_at(R"("keys": [[0, 0, "step"], [8, 16]])", 7.9) == 0);
  CHECK(x_at(R"("keys": [[0, 0, "step"], [8, 16]])", 8) == 16);
  CHECK(x_at(R"("keys": [[0, 0, "ease_in"], [8, 16]])", 2) == Approx(1));
  CHECK(x_at(R"("interpolation": "ease_out", "keys": [[0, 0], [8, 16]])", 2) == Approx(7));
  CHECK(x_at(R"("interpolation": "step", "keys": [[0, 0, "ease_in_out"], [8, 16]])", 2) == Approx(2.5));
  // Half way along, a Bezier segment is at (p0 + 3 p1 + 3 p2 + p3) / 8, in time and in value.
  CHECK(x_at(R"("keys": [[0, 0, [0, 1, 0, 1]], [8, 16]])", 1) == Approx(14));
  CHECK(x_at(R"("keys": [[0, 0, {"handles": [[4, 8], [8, 8]]}], [8, 0]])", 5.5) == Approx(6));
}

TEST_CASE("a clip's own span, rate and loop flag, and a contact's limits, are kept") {
  const Rig rig = native_rig(R"("fps": 12, "nodes": [{"name": "a"}],
    "contacts": [{"node": "a", "kind": "pinned", "offset": [1, 2], "clips": ["wlak"], "frames": [[2, 4]]}],
    "clips": [{"name": "walk", "loop": false, "start": 6, "length": 18}, {"name": "run", "fps": 60}])");
  CHECK((rig.clips[0].start_s == 0.5 && rig.clips[0].end_s == 2 && rig.clips[0].loops == false));
  CHECK((rig.clips[1].fps == 60 && !rig.clips[1].loops.has_value()));
  CHECK(rig.contacts[0].kind == Contact::Kind::pinned);
  CHECK(rig.contacts[0].frames == std::vector<FrameRange>{{2, 4}});
  CHECK(contains(rig.notices.at(0), "did you mean \"walk\""));
}

TEST_CASE("angles become quaternions for a rig that uses them") {
  Rig rig = foreign_rig();
  borrow(R"({"target": "hip", "property": "rotation", "keys": [[0, [0, 0, 0], "step"], [4, [0, 90, 0]]]},
            {"target": "leg", "property": "rotation.z", "keys": [[0, 0], [8, 360]]})",
         rig);
  // The leg takes the long way round, and keeps its rest turn about x.
  CHECK(near(at_frame(rig, 2).nodes[1].local_turn[0], {0, 1, 0}));
  CHECK(near(at_frame(rig, 2).nodes[1].local_turn[1], {0, 0, 1}));
  CHECK(near(at_frame(rig, 3.99).nodes[0].local_turn[0], {1, 0, 0}));
  CHECK(near(at_frame(rig, 4).nodes[0].local_turn[0], {0, 0, -1}));
  CHECK(rig.notices.empty());
}

TEST_CASE("a borrowed track that matches nothing is a notice, unless none matches") {
  Rig rig = foreign_rig();
  const std::string tail = R"({"target": "tail", "property": "scale", "keys": [[0, 2]]})";
  CHECK(contains(error_of([&] { borrow(tail, rig); }), "no track fits the rig"));
  borrow(tail + R"(, {"target": "/rig:hip/leg", "property": "scale", "keys": [[0, 2]]})", rig);
  CHECK(rig.clips[0].tracks.size() == 1);
  CHECK(contains(rig.notices.at(0), "c.json: the tracks of \"tail\" match nothing"));
}

TEST_CASE("a deformer can be added to a rig of another format") {
  Rig rig = foreign_rig();
  const JsonDocument document(
      R"({"name": "d", "type": "squash", "node": "leg", "pivot": {"world": [0, 4, 0]}})");
  native::read_deformer(document.root(), native::NodeNames(rig), rig);
  borrow(R"({"target": "d", "property": "amount", "keys": [[0, 0.25]]})", rig);
  CHECK(near(at_frame(rig, 0).drawn(1).translation, {0, 3, 0}));
  CHECK(near(at_frame(rig, 0).drawn(0).translation, {0, 0, 0}));
}

TEST_CASE("other JSON is not a native rig, and a newer one is unsupported") {
  const auto error = [](const char* text) { return error_of([&] { read_rig(text, "a.json"); }); };
  CHECK(error(R"({"name": "game", "riglint": {"paths": ["art"]}})").starts_with("not-a-rig"));
  CHECK(error(R"({"schema_version": 1, "tool": {"name": "riglint"}})").starts_with("not-a-rig"));
  CHECK(error(R"({"riglint": 1, "clips": []})").starts_with("not-a-rig: this file holds only clips"));
  CHECK(error(R"({"riglint": 2, "bones": []})").starts_with("unsupported"));
  CHECK(error(R"({"riglint": "1", "nodes": []})").starts_with("malformed"));
}

TEST_CASE("a native rig cut at any byte is refused") {
  for (std::size_t size = 0; size < landing_rig.size(); ++size) {
    const std::string error = error_of([&] { read_rig(std::string(landing_rig.substr(0, size)), "a.json"); });
    CHECK((size < 12 ? error != "no error" : error.starts_with("malformed")));
  }
}

}  // namespace
}  // namespace riglint
