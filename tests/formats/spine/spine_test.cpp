#include <algorithm>
#include <cmath>

#include "formats/spine/spine_text.hpp"
#include "helpers/errors.hpp"
#include "helpers/read_rig.hpp"
#include "support/text.hpp"

namespace riglint::testing {
namespace {

using doctest::Approx;

Rig animated_root(const std::string& timelines, const std::string& version = "4.2.43") {
  return spine_rig(R"("bones": [{"name": "root", "x": 5, "rotation": 10, "scaleX": 2}],
                      "animations": {"move": {"bones": {"root": )" +
                       timelines + "}}}",
                   version);
}

Transform root_at(const Rig& rig, double time_s) { return pose_at(rig, time_s).values.nodes[0]; }

/// The axes of a child turned 45 degrees, under a parent turned 90 degrees and scaled by (2, -1).
Mat3 child_axes(const std::string& mode) {
  return pose_at(spine_rig(R"("bones": [{"name": "a", "rotation": 90, "scaleX": 2, "scaleY": -1},
                   {"name": "b", "parent": "a", "rotation": 45, "inherit": ")" +
                           mode + "\"}]"))
      .nodes[1]
      .world.linear;
}

const std::string one_slot =
    R"("bones": [{"name": "root"}], "slots": [{"name": "s", "bone": "root", "attachment": "a"}], )";

std::string with_attachment(const std::string& attachment) {
  return one_slot + R"("skins": [{"name": "default", "attachments": {"s": {"a": )" + attachment + "}}}]";
}

std::string refusal(const std::string& members, const std::string& version = "4.2.43") {
  return error_of([&] { spine_rig(members, version); });
}

}  // namespace

TEST_CASE("Spine's five inherit modes") {
  // The parent's axes are (0, 2) and (1, 0), and the child's own are (h, h) and (-h, h).
  const double h = std::sqrt(0.5);
  const auto has_axes = [](const Mat3& m, Vec2 x, Vec2 y) {
    return is_near(m[0], x.x, x.y) && is_near(m[1], y.x, y.y);
  };
  CHECK(has_axes(child_axes("normal"), {h, 2 * h}, {h, -2 * h}));
  CHECK(has_axes(child_axes("onlyTranslation"), {h, h}, {-h, h}));
  // The parent's scale stays along its own x, which is the world's y.
  CHECK(has_axes(child_axes("noRotationOrReflection"), {h, 2 * h}, {-h, 2 * h}));
  // The child's x axis points along (1, 2), at unit length.
  const double n = 1 / std::sqrt(5.0);
  CHECK(has_axes(child_axes("noScale"), {n, 2 * n}, {2 * n, -n}));
  CHECK(has_axes(child_axes("NOSCALEORREFLECTION"), {n, 2 * n}, {-2 * n, n}));
}

TEST_CASE("Spine keys build on the setup pose, which holds until the first") {
  const Rig rig =
      animated_root(R"({"translate": [{"time": 1, "x": 3}, {"time": 2}], "scalex": [{"time": 1, "value": 3}],
                                    "sheary": [{"value": 20}], "inherit": [{"time": 2, "inherit": "noScale"}]})");
  CHECK(rig.clips[0].end_s == 2);
  CHECK(root_at(rig, 0.5).translation.x == 5);
  CHECK(root_at(rig, 1.5).translation.x == 6.5);
  CHECK(root_at(rig, 0.5).scale.x == 2);
  CHECK(root_at(rig, 1).scale == Vec3{6, 1, 1});
  CHECK(root_at(rig, 1).skew_deg == Vec2{0, 20});
  CHECK(root_at(rig, 1).inherit == Inherit::full);
  CHECK(root_at(rig, 2).inherit == Inherit::heading);
}

TEST_CASE("Spine 3.8 turns the short way, and 4.0 as written") {
  CHECK(root_at(animated_root(R"({"rotate": [{}, {"time": 1, "angle": 270}]})", "3.8.99"), 0.5).euler_deg.z ==
        10 - 45);
  CHECK(root_at(animated_root(R"({"rotate": [{}, {"time": 1, "angle": 180}]})", "3.8.99"), 0.5).euler_deg.z ==
        10 - 90);
  CHECK(root_at(animated_root(R"({"rotate": [{}, {"time": 1, "value": 270}]})", "4.0.64"), 0.5).euler_deg.z ==
        10 + 135);
}

TEST_CASE("Spine curves play as ten straight pieces") {
  // Both curves are 1000 t^3. The first piece ends at (0.1, 1), so half-way along it is 0.5, and not 0.125.
  const Rig absolute = animated_root(
      R"({"translatey": [{"curve": [0.33333333, 0, 0.66666667, 0]}, {"time": 1, "value": 1000}]})");
  const Rig shares = animated_root(
      R"({"translate": [{"curve": 0.33333333, "c3": 0.66666667, "c4": 0}, {"time": 1, "y": 1000}]})",
      "3.8.99");
  CHECK(root_at(absolute, 0.05).translation.y == Approx(0.5));
  CHECK(root_at(shares, 0.05).translation.y == Approx(0.5));
  // Between equal keys, handles at 8 lift the middle to 3/4 of that.
  const Rig bump = animated_root(R"({"translatey": [{"curve": [0.25, 8, 0.75, 8]}, {"time": 1}]})");
  CHECK(root_at(bump, 0.5).translation.y == Approx(6));
  const Rig stepped = animated_root(R"({"translatey": [{"curve": "stepped"}, {"time": 0.1, "value": 4}]})");
  CHECK(root_at(stepped, 0.0999).translation.y == 0);
  CHECK(root_at(stepped, 0.1).translation.y == 4);
}

TEST_CASE("a Spine curve whose handles run past its keys still has rising times") {
  const Rig rig = animated_root(R"({"translatey": [{"curve": [3, 1, -2, 2]}, {"time": 1, "value": 3}]})");
  CHECK(std::ranges::is_sorted(rig.clips[0].tracks[0].curve.times_s));
  // The first piece ends at time 0.243 * 3 - 0.027 * 2 + 0.001 = 0.676, with value 0.3.
  CHECK(root_at(rig, 0.338).translation.y == Approx(0.15));
  CHECK(root_at(rig, 1).translation.y == 3);
}

TEST_CASE("Spine slots swap and fade their attachments") {
  const Rig rig = spine_rig(one_slot + R"("skins": [{"name": "default", "attachments": {"s": {
      "a": {"width": 2, "height": 2}, "b": {"width": 2, "height": 2, "color": "ffffff33"}, "unused": {}}}}],
      "animations": {"swap": {"slots": {"s": {"attachment": [{"time": 1, "name": "b"}, {"time": 2, "name": null}],
                                              "rgba": [{"color": "ffffffff"}, {"time": 2, "color": "ffffff00"}]}}}})");
  REQUIRE(rig.parts.size() == 2);
  const auto shown = [&](double time_s) {
    std::string names;
    for (const Part& part : rig.parts) {
      if (pose_at(rig, time_s).values.parameters[part.shown_by] == part.shown_at) names += part.name;
    }
    return names;
  };
  CHECK(shown(0) == "a");
  CHECK(shown(1) == "b");
  CHECK(shown(2).empty());
  CHECK(rig.parts[1].opacity == Approx(0.2));
  CHECK(pose_at(rig, 1).values.parameters[rig.parts[1].faded_by.at(0)] == 0.5);
}

TEST_CASE("Spine skins are chosen by name, by fullness or by default") {
  const std::string file = R"("bones": [{"name": "root"}, {"name": "tail", "parent": "root", "skin": true}],
      "slots": [{"name": "s", "bone": "root", "attachment": "a"}, {"name": "t", "bone": "tail", "attachment": "a"}],
      "skins": [{"name": "plain", "attachments": {"s": {"a": {}}}}, {"name": "empty"},
                {"name": "default", "attachments": {"t": {"a": {}}}},
                {"name": "fox", "bones": ["tail"], "attachments": {"s": {"a": {}, "b": {}}}}])";
  const Rig fullest = spine_rig(file);
  CHECK(fullest.variant.name == "fox");
  CHECK(names_of(fullest.variants) == std::vector<std::string_view>{"default", "plain", "fox"});
  CHECK(fullest.parts.size() == 2);
  CHECK(spine_rig(file, "4.2", {.skin = "plain"}).parts.size() == 1);  // the tail's bone is off
  CHECK(spine_rig(file, "4.2", {.fullest_skin = false}).variant.name == "default");
  const std::string error = error_of([&] { spine_rig(file, "4.2", {.skin = "plan"}); });
  CHECK(contains(error, "usage: no skin named \"plan\" among default, plain, empty and fox"));
}

TEST_CASE("Spine points and bones named as contacts become contacts") {
  const Rig rig = spine_rig(R"("bones": [{"name": "root"}, {"name": "PIN_hand", "parent": "root"}],
      "slots": [{"name": "s", "bone": "root"}], "skins": [{"name": "default", "attachments": {"s": {
      "CONTACT_foot": {"type": "point", "x": 3, "y": -4}, "muzzle": {"type": "point"}}}}])");
  REQUIRE(rig.contacts.size() == 2);
  CHECK(rig.contacts[0].name == "CONTACT_foot");
  CHECK(rig.contacts[0].point.offset == Vec3{3, -4, 0});
  CHECK(rig.contacts[1].kind == Contact::Kind::pinned);
}

TEST_CASE("physics and sliders are each named once as left out") {
  const Rig rig =
      spine_rig(R"("constraints": [{"type": "physics", "name": "a"}, {"type": "physics", "name": "b"},
                                               {"type": "slider", "name": "c"}])",
                "4.3.1-beta");
  CHECK(rig.unsimulated == std::vector<std::string>{"physics constraints", "sliders"});
}

TEST_CASE("other Spine versions are told what to export, and other skeletons are not rigs") {
  for (const char* version : {"3.7.94", "2.1.27", "4.4.1", "4.10.2"}) {
    const std::string error = refusal(R"("bones": [])", version);
    CHECK(contains(error, std::string("unsupported: an export of Spine ") + version));
    CHECK(contains(error, "Export > JSON"));
  }
  for (const char* text :
       {R"({"skeleton": {"spine": "Bip01.Spine"}, "bones": []})", R"({"skeleton": [[1, 2]]})"}) {
    CHECK(contains(error_of([&] { read_rig(text, "map.json"); }), "not a rig; riglint reads"));
  }
}

TEST_CASE("a broken Spine export is refused with the place and the cause") {
  const std::string mesh = R"({"type": "mesh", "uvs": [0, 0, 0, 0, 0, 0], )";
  const std::string flat = mesh + R"("vertices": [0, 0, 1, 0, 0, 1], )";
  const std::pair<std::string, std::string> cases[] = {
      {R"("bones": [{"name": "hips"}, {"name": "b", "parent": "hip"}])",
       R"(/bones/1/parent: no bone named "hip"; did you mean "hips"?)"},
      {R"("bones": [{"name": "a", "parent": "a"}])", "must come before its child"},
      {R"("bones": [{"name": "a"}, {"name": "a"}])", "/bones/1/name: a second bone"},
      {R"("bones": [{"name": "a", "inherit": "some"}])", "/bones/0/inherit: expected one of normal"},
      {with_attachment(flat + R"("triangles": [0, 1, 3]})"), "/triangles/2: vertex 3 is out of range"},
      {with_attachment(mesh + R"("triangles": [], "vertices": [1, 7, 0, 0, 1]})"), "bone 7 is out of range"},
      {with_attachment(mesh + R"("triangles": [], "vertices": [1, 0, 0, 0, 1]})"),
       "expected 3 vertices, found 1"},
      {with_attachment(mesh + R"("triangles": [], "vertices": [1e15, 0, 0, 0, 1]})"), "expected at least 6"},
      {with_attachment(R"({"type": "linkedmesh", "parent": "a"})"), "form a cycle"},
      {with_attachment(R"({"type": "linkedmesh", "parent": "b"})"), R"(no mesh named "b")"},
      {with_attachment(R"({"width": 1e300})"), "too large"},
      {with_attachment(R"({"color": "red"})"), "expected a colour"},
      {with_attachment(flat + R"("triangles": []})") +
           R"(, "animations": {"x": {"attachments": {"default": {"s": {"a":
           {"deform": [{"offset": 5, "vertices": [1, 1]}]}}}}}})",
       "runs to number 7, and the attachment has 6"},
      {one_slot + R"("ik": [{"name": "k", "bones": ["root"], "target": "goal"}])",
       R"(/ik/0/target: no bone named "goal")"},
      {one_slot + R"("ik": [{"name": "k", "bones": ["root", "root"], "target": "root"}])", "listed twice"},
      {one_slot + R"("animations": {"x": {"ik": {"k": [{}]}}})", R"(no IK constraint named "k")"},
      {one_slot + R"("animations": {"x": {"bones": {"root": {"scale": [{"time": 2}, {"time": 1}]}}}})",
       "/scale/1: this key, at 1 s"},
      {one_slot +
           R"("animations": {"x": {"bones": {"root": {"scale": [{"curve": [0, 0, 1, 1]}, {"time": 1}]}}}})",
       "/curve: expected at least"},
  };
  for (const auto& broken : cases) {
    const std::string error = refusal(broken.first);
    CAPTURE(error);
    CHECK(error.starts_with("malformed"));
    CHECK(contains(error, broken.second));
  }
}

}  // namespace riglint::testing
