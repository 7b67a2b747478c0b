#include "compare/compare_rigs.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "helpers/rig_builder.hpp"

namespace riglint {
namespace {

using Names = std::vector<std::string>;

RigDifference compared(const Rig& before, const Rig& after, const CompareOptions& options = {}) {
  ThreadPool pool(1);
  return compare_rigs(RigFacts(before), RigFacts(after), options, pool);
}

/// A body 2 high, with an arm 1 long and 0.2 thick at its side.
RigBuilder figure(const std::string& arm = "arm") {
  RigBuilder rig;
  rig.bone("body").box(-0.5, 0, 0.5, 2).bone(arm, "body").at(0.5, 1.5).box(0, -0.1F, 1, 0.1F);
  return rig;
}

RigBuilder& add_wave(RigBuilder& rig, const std::string& clip, double peak_deg,
                     const std::string& arm = "arm") {
  return rig.clip(clip).key_turn_deg(arm, {{0, 0}, {4, peak_deg}, {10, 0}});
}

Rig waving(double peak_deg, const std::string& clip = "wave", const std::string& arm = "arm") {
  RigBuilder rig = figure(arm);
  return add_wave(rig, clip, peak_deg, arm).build();
}

/// The same triangles, each with vertices of its own, in the opposite order.
void split_and_reorder(Rig& rig) {
  for (Mesh& mesh : rig.meshes) {
    Mesh split;
    std::ranges::reverse(mesh.triangles);
    for (const Triangle& triangle : mesh.triangles) {
      const auto first = static_cast<std::uint32_t>(split.positions.size());
      for (const std::uint32_t corner : triangle) split.positions.push_back(mesh.positions[corner]);
      split.triangles.push_back({first, first + 1, first + 2});
    }
    mesh = split;
  }
}

/// A turn by 60 degrees moves a point as far as it is from the pivot. The arm's far corner is hypot(1, 0.1)
/// from it, and the figure is 2 high.
const double arm_turned_60 = std::hypot(1, 0.1) / 2;

TEST_CASE("compare gives the farthest move, its frame and its node") {
  const RigDifference difference = compared(waving(10), waving(70));
  REQUIRE(difference.clips.size() == 1);
  const ClipDifference& clip = difference.clips[0];
  CHECK(clip.status == ClipStatus::changed);
  CHECK(clip.displacement == doctest::Approx(arm_turned_60));
  CHECK(clip.worst_frame == 4);
  CHECK(clip.node == "arm");
  CHECK(clip.frames == std::vector<FrameRange>{{1, 9}});
  CHECK(difference.rest_pose.status == ClipStatus::same);
  CHECK(largest_change(difference) == &clip);
  CHECK_FALSE(differs(compared(waving(10), waving(70), {.tolerance = 0.51})));
}

TEST_CASE("compare matches vertices that were split, reordered and rounded") {
  Rig same = waving(10);
  Rig changed = waving(70);
  split_and_reorder(same);
  split_and_reorder(changed);
  for (Vec3f& position : same.meshes[1].positions) position.x += 3e-4F;
  const RigDifference difference = compared(waving(10), same);
  CHECK_FALSE(differs(difference));
  CHECK_FALSE(difference.mesh.changed());
  CHECK(difference.clips[0].displacement == doctest::Approx(1.5e-4).epsilon(1e-6));
  CHECK(compared(waving(10), changed).clips[0].displacement == doctest::Approx(arm_turned_60));
}

TEST_CASE("compare follows reordered vertices when the rest pose changed too") {
  Rig raised = figure().turn_deg(60).build();
  split_and_reorder(raised);
  const RigDifference difference = compared(figure().build(), raised);
  CHECK_FALSE(difference.mesh.changed());
  CHECK(difference.rest_pose.displacement == doctest::Approx(arm_turned_60));
  CHECK(differs(difference));
}

TEST_CASE("compare sees a symmetric part turned onto itself") {
  const auto wheel = [](double turn_deg) {
    return RigBuilder().bone("wheel").turn_deg(turn_deg).box(-1, -1, 1, 1).build();
  };
  // Each corner goes to the next, which is one height away.
  CHECK(compared(wheel(0), wheel(90)).rest_pose.displacement == doctest::Approx(1));
}

TEST_CASE("compare keeps apart vertices that touch at rest") {
  const auto jaw = [](double drop) {
    return RigBuilder()
        .bone("head")
        .box(0, 1, 1, 2)
        .bone("jaw", "head")
        .box(0, 0, 1, 1)
        .clip("talk")
        .key_position("jaw", {{0, 0, 0}, {5, 0, -drop}})
        .build();
  };
  Rig same = jaw(0.5);
  Rig wider = jaw(0.7);
  split_and_reorder(same);
  split_and_reorder(wider);
  CHECK_FALSE(differs(compared(jaw(0.5), same)));
  CHECK(compared(jaw(0.5), wider).clips[0].displacement == doctest::Approx(0.2 / 2));
}

TEST_CASE("compare matches a part that is hidden at rest") {
  const auto spawning = [](double size) {
    return figure().scale(0, 0).clip("spawn").key_scale("arm", {{0, 0, 0}, {5, size, size}}).build();
  };
  Rig larger = spawning(2);
  split_and_reorder(larger);
  const RigDifference difference = compared(spawning(1), larger);
  CHECK_FALSE(difference.mesh.changed());
  CHECK(difference.clips[0].displacement == doctest::Approx(std::hypot(1, 0.1) / 2));
}

TEST_CASE("compare goes by each rig's units and axes") {
  // In centimetres, and lying so that x is up: the figure's (x, y) is this file's (y, -x).
  RigBuilder builder;
  builder.bone("body")
      .turn_deg(-90)
      .box(-50, 0, 50, 200)
      .bone("arm", "body")
      .at(50, 150)
      .box(0, -10, 100, 10);
  Rig other = add_wave(builder, "wave", 70).build();
  other.metres_per_unit = 0.01;
  other.up = {1, 0, 0};
  CHECK_FALSE(differs(compared(waving(70), other)));
  CHECK(compared(other, waving(10)).clips[0].displacement == doctest::Approx(arm_turned_60));
  other.metres_per_unit = 1;
  const RigDifference undeclared = compared(waving(70), other);
  CHECK(differs(undeclared));
  CHECK(undeclared.notices.at(0).starts_with("the new rig is 100 times as tall"));
}

TEST_CASE("compare measures a repair that adds a bone by its vertices") {
  const Rig before = figure().clip("land").key_scale("body", {{0, 1, 1}, {5, 1, 0.5}}).build();
  const Rig after = RigBuilder()
                        .bone("body")
                        .bone("squash", "body")
                        .box(-0.5, 0, 0.5, 2)
                        .bone("arm", "body")
                        .at(0.5, 1.5)
                        .box(0, -0.1F, 1, 0.1F)
                        .clip("land")
                        .key_scale("squash", {{0, 1, 1}, {5, 1, 0.5}})
                        .key_position("arm", {{0, 0.5, 1.5}, {5, 0.5, 0.75}})
                        .build();
  const RigDifference difference = compared(before, after);
  CHECK(difference.measured_vertices());
  CHECK(difference.nodes.added == Names{"squash"});
  // The arm is no longer flattened, so its edges are 0.1 from its middle and not 0.05.
  CHECK(difference.clips[0].displacement == doctest::Approx(0.05 / 2));
}

TEST_CASE("compare falls back on joints where the mesh is new") {
  RigBuilder remodelled;
  remodelled.bone("body")
      .box(-0.4F, 0.1F, 0.4F, 1.9F)
      .bone("arm", "body")
      .at(0.5, 1.5)
      .box(0.1F, -0.2F, 0.9F, 0.2F);
  const RigDifference difference = compared(waving(10), add_wave(remodelled, "wave", 70).build());
  CHECK_FALSE(difference.measured_vertices());
  CHECK(difference.mesh.parts == Names{"arm", "body"});
  // The arm's origin stays. Its points, a tenth of the height out, turn by 60 degrees.
  CHECK(difference.clips[0].displacement == doctest::Approx(0.1));
}

TEST_CASE("compare measures a sculpted vertex") {
  Rig sculpted = waving(10);
  sculpted.meshes[1].positions[1].x += 0.3F;
  const RigDifference difference = compared(waving(10), sculpted);
  CHECK(difference.mesh.parts == Names{"arm"});
  CHECK(difference.clips[0].displacement == doctest::Approx(0.3 / 2));
}

TEST_CASE("compare takes no part that only touched another for a match") {
  // The jaw is remodelled. Its old top corners are still where the head's bottom ones are.
  const auto face = [](float chin, float left) {
    return RigBuilder()
        .bone("head")
        .box(0, 1, 1, 2)
        .bone("jaw", "head")
        .box(left, chin, 1 - left, 1 - left)
        .clip("talk")
        .key_position("jaw", {{0, 0, 0}, {5, 0, -0.5}})
        .build();
  };
  Rig remodelled = face(0.2F, 0.1F);
  split_and_reorder(remodelled);
  const RigDifference difference = compared(face(0, 0), remodelled);
  CHECK(difference.mesh.removed == 4);
  CHECK(difference.clips[0].status == ClipStatus::same);
}

TEST_CASE("compare gives no number for rigs with nothing in common") {
  const Rig ball =
      RigBuilder().bone("ball").box(-3, 1, 3, 7).clip("wave").key_turn_deg("ball", {{0, 0}, {10, 5}}).build();
  const RigDifference difference = compared(waving(10), ball);
  CHECK_FALSE(difference.are_related);
  CHECK(difference.clips.empty());
  CHECK(differs(difference));
}

TEST_CASE("compare tells a renamed node from one that came") {
  const RigDifference renamed = compared(waving(10), waving(10, "wave", "limb"));
  REQUIRE(renamed.nodes.renamed.size() == 1);
  CHECK(renamed.nodes.renamed[0].old_name == "arm");
  CHECK(renamed.nodes.added.empty());
  CHECK(renamed.clips[0].status == ClipStatus::same);
  CHECK(differs(renamed));

  const RigDifference swapped =
      compared(figure().bone("hat", "body").at(0, 2).build(), figure().bone("belt", "body").at(0, 1).build());
  CHECK(swapped.nodes.removed == Names{"hat"});
  CHECK(swapped.nodes.added == Names{"belt"});
}

TEST_CASE("compare matches namesakes by where they stand") {
  const auto twins = [](double first_x) {
    return RigBuilder()
        .bone("root")
        .bone("leg", "root")
        .at(first_x, 0)
        .box(0, 0, 1, 1)
        .bone("leg", "root")
        .at(-first_x, 0)
        .box(0, 0, 1, 1)
        .build();
  };
  CHECK_FALSE(differs(compared(twins(2), twins(-2))));
}

TEST_CASE("compare lists a new parent, and leaves out the tip of a bone") {
  const RigDifference difference =
      compared(figure().bone("hat", "body").build(),
               figure().bone("hat", "arm").at(-0.5, -1.5).bone("hat_end", "hat").build());
  REQUIRE(difference.nodes.reparented.size() == 1);
  CHECK(difference.nodes.reparented[0].old_parent == "body");
  CHECK(difference.nodes.reparented[0].parent == "arm");
  CHECK(difference.nodes.packaging == Names{"hat_end"});
  CHECK_FALSE(differs(difference));
}

TEST_CASE("compare matches clips by name, and then by what they draw") {
  CHECK(compared(waving(10, "Land"), waving(10, "Armature|Land")).clips[0].status == ClipStatus::same);
  RigBuilder before = figure();
  RigBuilder after = figure();
  add_wave(add_wave(add_wave(before, "low", 10), "high", 70), "gone", 30);
  add_wave(add_wave(add_wave(after, "hail", 70), "fresh", 50), "low", 10);
  const std::vector<ClipDifference> clips = compared(before.build(), after.build()).clips;
  REQUIRE(clips.size() == 4);
  CHECK(clips[0].status == ClipStatus::renamed);
  CHECK(clips[0].old_name == "high");
  CHECK(clips[1].status == ClipStatus::added);
  CHECK(clips[2].status == ClipStatus::same);
  CHECK(clips[3].status == ClipStatus::removed);
  CHECK_FALSE(clips[3].displacement);
}

TEST_CASE("compare matches clips with no name in any order") {
  RigBuilder before = figure();
  RigBuilder after = figure();
  add_wave(add_wave(before, "", 10), "", 70);
  add_wave(add_wave(after, "", 70), "", 10);
  CHECK_FALSE(differs(compared(before.build(), after.build())));
}

TEST_CASE("compare ignores key spacing, but not a longer clip") {
  const auto keyed = [](const std::vector<std::vector<double>>& keys) {
    return figure().clip("wave").key_turn_deg("arm", keys).build();
  };
  CHECK_FALSE(differs(compared(waving(10), keyed({{0, 0}, {2, 5}, {4, 10}, {7, 5}, {10, 0}}))));
  const ClipDifference held = compared(waving(10), keyed({{0, 0}, {4, 10}, {10, 0}, {15, 0}})).clips[0];
  CHECK(held.status == ClipStatus::changed);
  CHECK(held.length_changed);
  CHECK(held.frames.empty());
}

TEST_CASE("compare samples the frames of both rates") {
  // At 60 frames a second there is a frame at 4.5 of the 30, and it alone has the twitch.
  Rig twitching =
      figure().clip("wave").key_turn_deg("arm", {{0, 0}, {4, 0}, {4.5, 60}, {5, 0}, {10, 0}}).build();
  twitching.clips[0].fps = 60;
  const ClipDifference clip = compared(waving(0), twitching).clips[0];
  CHECK(clip.displacement == doctest::Approx(arm_turned_60));
  CHECK(clip.worst_frame == 9);
}

TEST_CASE("compare allows for the wait before a first key only between formats") {
  const Rig late = figure().clip("wave").key_turn_deg("arm", {{1, 0}, {5, 70}, {11, 0}}).build();
  Rig exported = waving(70);
  CHECK(differs(compared(late, exported)));
  exported.documents.front().origin = {.format = "fbx", .rest_pose_is_a_frame = true};
  const RigDifference difference = compared(late, exported);
  CHECK_FALSE(differs(difference));
  CHECK(difference.rest_pose.status == ClipStatus::not_compared);
}

TEST_CASE("compare sees a part that only one version draws") {
  Rig faded = waving(10);
  faded.parts[1].opacity = 0;
  for (const bool reorders : {false, true}) {
    if (reorders) split_and_reorder(faded);
    const ClipDifference clip = compared(waving(10), faded).clips[0];
    CHECK(clip.status == ClipStatus::changed);
    REQUIRE(clip.part_switch);
    CHECK(clip.part_switch->part == "arm");
    CHECK_FALSE(clip.part_switch->is_drawn_in_new);
  }
}

TEST_CASE("compare measures each figure by its own height") {
  const auto beside_a_tree = [](double peak_deg) {
    RigBuilder rig = figure();
    return add_wave(rig.bone("tree").box(5, 0, 6, 200), "wave", peak_deg).build();
  };
  Rig changed = beside_a_tree(70);
  CHECK(compared(beside_a_tree(10), changed).clips[0].displacement == doctest::Approx(arm_turned_60));
  split_and_reorder(changed);
  CHECK(compared(beside_a_tree(10), changed).clips[0].displacement == doctest::Approx(arm_turned_60));

  // A rug 10 long counts as 1 high.
  const auto rug = [](double x) { return RigBuilder().bone("rug").at(x, 0).box(0, 0, 10, 0.01F).build(); };
  CHECK(compared(rug(0), rug(0.25)).rest_pose.displacement == doctest::Approx(0.25));
}

TEST_CASE("compare counts a part that went") {
  Rig armless = waving(10);
  armless.parts.pop_back();
  const RigDifference difference = compared(waving(10), armless);
  CHECK(difference.mesh.removed == 4);
  CHECK(difference.mesh.parts == Names{"arm"});
  CHECK(differs(difference));
}

/// A unit square in 3D. Vertex 4 is its middle, and vertex 5 is a thousandth above the middle of its base.
Rig sheet(std::vector<Triangle> triangles) {
  Rig rig = RigBuilder().bone("sheet").box(0, 0, 1, 1).build();
  rig.dimensions = 3;
  rig.meshes[0].positions = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0.5, 0.5, 0}, {0.5, 0.001, 0}};
  rig.meshes[0].triangles = std::move(triangles);
  return rig;
}

TEST_CASE("compare counts faces that came or went among the same vertices") {
  const Rig whole = sheet({{0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}});
  const Rig holed = sheet({{0, 1, 4}, {1, 2, 4}, {2, 3, 4}});
  for (const RigDifference& difference : {compared(whole, holed), compared(holed, whole)}) {
    CHECK(difference.mesh.added + difference.mesh.removed == 0);
    CHECK(difference.mesh.refaced == Names{"sheet"});
    CHECK(differs(difference));
  }
  // The hole has an area of 1/4 and a rim of 1 + sqrt(2), so it is 0.414 wide.
  CHECK(differs(compared(whole, holed, {.tolerance = 0.41})));
  CHECK_FALSE(differs(compared(whole, holed, {.tolerance = 0.42})));
}

TEST_CASE("compare passes a quad cut the other way, a dropped copy and a dropped sliver") {
  Rig one_way = sheet({{0, 1, 2}, {0, 2, 3}});
  Rig other_way = sheet({{0, 1, 3}, {1, 2, 3}});
  one_way.meshes[0].positions[2].z = other_way.meshes[0].positions[2].z = 1;
  CHECK_FALSE(differs(compared(one_way, other_way)));

  const Rig doubled = sheet({{0, 1, 2}, {0, 2, 3}, {0, 1, 2}, {0, 2, 3}});
  CHECK_FALSE(differs(compared(doubled, sheet({{0, 1, 2}, {0, 2, 3}}))));
  CHECK_FALSE(differs(compared(doubled, sheet({{0, 1, 2}, {0, 2, 3}, {0, 1, 3}, {1, 2, 3}}))));

  CHECK_FALSE(differs(compared(sheet({{0, 1, 5}, {1, 2, 5}, {2, 3, 5}, {3, 0, 5}}),
                               sheet({{1, 2, 5}, {2, 3, 5}, {3, 0, 5}}))));
}

TEST_CASE("compare takes a vertex that strayed within the tolerance for the same one") {
  const Rig before = sheet({{0, 1, 2}, {0, 2, 3}});
  Rig after = sheet({{3, 0, 2}, {0, 1, 2}});
  after.meshes[0].positions[2].x += 0.004F;
  const RigDifference difference = compared(before, after);
  CHECK(difference.rest_pose.displacement == doctest::Approx(0.004));
  CHECK_FALSE(differs(difference));
  CHECK(compared(before, after, {.tolerance = 0.003}).mesh.removed == 1);
}

TEST_CASE("compare counts faces that are turned over, but not a mirror that was applied") {
  Rig front = sheet({{0, 1, 2}, {0, 2, 3}});
  Rig back = sheet({{0, 2, 1}, {0, 3, 2}});
  CHECK(compared(front, back).mesh.refaced == Names{"sheet"});

  Rig mirrored = front;
  mirrored.nodes[0].rest.scale.x = -1;
  Rig applied = back;
  for (Vec3f& position : applied.meshes[0].positions) position.x *= -1;
  CHECK_FALSE(differs(compared(mirrored, applied)));

  front.dimensions = back.dimensions = 2;
  CHECK_FALSE(differs(compared(front, back)));
}

/// A head that lies half over the body, and a ball that touches neither.
Rig cut_out() {
  Rig rig = RigBuilder()
                .bone("body")
                .box(-1, 0, 1, 3)
                .bone("head", "body")
                .at(0, 3)
                .box(-1, -1, 1, 1)
                .bone("ball", "body")
                .box(2, 0, 3, 1)
                .clip("nod")
                .key_turn_deg("head", {{0, 0}, {10, 5}})
                .build();
  for (std::uint32_t i = 0; i < rig.parts.size(); ++i) {
    rig.meshes[i].is_sprite = true;
    rig.parts[i].image = rig.parts[i].name;
    rig.parts[i].layer = i;
  }
  return rig;
}

TEST_CASE("compare sees a sprite that is mirrored, or shows another image") {
  Rig mirrored = cut_out();
  for (Vec3f& position : mirrored.meshes[1].positions) position.x *= -1;
  // Each corner crosses the head, which is 2 wide on a figure 4 high.
  CHECK(compared(cut_out(), mirrored).rest_pose.displacement == doctest::Approx(0.5));

  Rig masked = cut_out();
  masked.parts[1].image = "mask";
  const RigDifference difference = compared(cut_out(), masked);
  CHECK(difference.mesh.repainted == Names{"head"});
  CHECK(differs(difference));
}

TEST_CASE("compare counts the draw order only of parts that are drawn and overlap") {
  Rig keyed = cut_out();
  keyed.clips[0].draw_orders = {{4 / 30.0, {1, 0, 2}}, {7 / 30.0, {0, 1, 2}}};
  const ClipDifference clip = compared(cut_out(), keyed).clips[0];
  CHECK(clip.frames == std::vector<FrameRange>{{4, 6}});
  REQUIRE(clip.order_switch);
  CHECK(clip.order_switch->front == "body");
  CHECK(clip.order_switch->behind == "head");

  Rig faded = cut_out();
  faded.parts[1].opacity = keyed.parts[1].opacity = 0;
  CHECK_FALSE(differs(compared(faded, keyed)));

  Rig reordered = cut_out();
  std::swap(reordered.parts[1].layer, reordered.parts[2].layer);
  CHECK_FALSE(differs(compared(cut_out(), reordered)));
  std::swap(reordered.parts[0].layer, reordered.parts[1].layer);
  CHECK(compared(cut_out(), reordered).rest_pose.status == ClipStatus::changed);
}

TEST_CASE("compare counts a bone with no weights that moves differently") {
  const auto armed = [](double reach) {
    return figure()
        .bone("grip", "arm")
        .at(1, 0)
        .clip("thrust")
        .key_position("grip", {{0, 1, 0}, {5, reach, 0}})
        .build();
  };
  const ClipDifference clip = compared(armed(1), armed(1.5)).clips[0];
  CHECK(clip.status == ClipStatus::changed);
  CHECK_FALSE(clip.has_moved);
  REQUIRE(clip.bare_bone);
  CHECK(clip.bare_bone->node == "grip");
  CHECK(clip.bare_bone->frame == 5);
  CHECK(clip.bare_bone->share_of_height == doctest::Approx(0.5 / 2));

  const auto tipped = [](double length) { return figure().bone("arm_end", "arm").at(length, 0).build(); };
  CHECK_FALSE(differs(compared(tipped(1), tipped(2))));
}

TEST_CASE("compare allows for the axes of a bare bone only if the export turned the others too") {
  const auto exported = [](double bone_deg, double grip_deg) {
    Rig rig = RigBuilder()
                  .bone("body")
                  .turn_deg(bone_deg)
                  .box(0, 0, 1, 2)
                  .weighted()
                  .bone("grip", "body")
                  .turn_deg(grip_deg)
                  .build();
    rig.parts[0].joints[0].node_from_mesh.linear = rotation_from_euler({0, 0, -bone_deg});
    return rig;
  };
  CHECK_FALSE(differs(compared(exported(0, 0), exported(60, 0))));
  // Its points are a tenth of the height out, and a turn by 60 degrees moves them as far.
  const ClipDifference rest = compared(exported(0, 0), exported(0, 60)).rest_pose;
  REQUIRE(rest.bare_bone);
  CHECK(rest.bare_bone->share_of_height == doctest::Approx(0.1));
}

TEST_CASE("compare does not call a clip that overflows the same") {
  const Rig vast = figure().clip("grow").key_scale("arm", {{0, 1, 1}, {1, 1e30, 1e30}}).build();
  CHECK(compared(vast, vast).clips[0].status == ClipStatus::not_compared);
}

}  // namespace
}  // namespace riglint
