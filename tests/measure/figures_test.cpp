#include "measure/figures.hpp"

#include "helpers/findings.hpp"
#include "measure/displacement.hpp"

namespace riglint {
namespace {

std::vector<PartList> parts_by_figure(const RigBuilder& builder) {
  const Rig rig = builder.build();
  const RigFacts facts(rig);
  std::vector<PartList> lists;
  for (const Figure& figure : facts.figures().all) lists.push_back(figure.parts);
  return lists;
}

RigBuilder swaying(RigBuilder builder, std::initializer_list<const char*> bones) {
  builder.clip("idle");
  for (const char* bone : bones) builder.key_turn_deg(bone, {{0, 0}, {10, 5}});
  return builder;
}

TEST_CASE("the pieces of a cut-out under a bare root are one figure") {
  RigBuilder rig;
  rig.bone("root").bone("body", "root").box(-1, 1, 1, 4).bone("head", "root").box(-1, 4, 1, 6);
  rig.bone("left", "root")
      .box(-1, 0, -0.2F, 1)
      .bone("right", "root")
      .box(0.2F, 0, 1, 1)
      .bone("hand", "root")
      .box(2, 2, 2.5, 2.5);
  CHECK(parts_by_figure(swaying(rig, {"body", "head", "left", "hand"})) ==
        std::vector<PartList>{{0, 1, 2, 3, 4}});
}

TEST_CASE("a ball between two players does not make them one, and the ground is no part of either") {
  RigBuilder rig;
  standing_box(standing_box(rig.bone("root"), "left", 0, "root"), "right", 1.2, "root");
  rig.bone("ball", "root").box(0.5, 0.6F, 0.68F, 0.8F).bone("ground", "root").box(-9, -1, 9, 0);
  CHECK(parts_by_figure(swaying(rig, {"left", "right", "ball"})) == std::vector<PartList>{{0, 2}, {1}, {3}});
}

TEST_CASE("a staggered crowd is many figures, even when it is parented to the ground") {
  RigBuilder rig;
  standing_box(standing_box(rig.bone("ground").box(-9, -1, 9, 0), "front", 0, "ground"), "back", 0.9,
               "ground")
      .at(0.9, 0.4);
  CHECK(parts_by_figure(swaying(rig, {"front", "back"})) == std::vector<PartList>{{0}, {1}, {2}});
}

TEST_CASE("an effect that is switched off at rest belongs to the figure beside it") {
  RigBuilder rig;
  standing_box(standing_box(rig.bone("root"), "body", 0, "root"), "dust", 1.5, "root").scale(0, 0);
  CHECK(parts_by_figure(rig.clip("land").key_scale("dust", {{0, 0, 0}, {10, 1, 1}})) ==
        std::vector<PartList>{{0, 1}});
}

TEST_CASE("a figure's height and floor leave out its scenery") {
  const Rig rig =
      RigBuilder{}.bone("body").box(-1, -0.1F, 1, 1.9F).bone("shadow", "body").box(-3, -0.5, 3, 0.5).build();
  const RigFacts facts(rig);
  const Figure& figure = *facts.figures().of(0);
  CHECK(figure.height == near(2));
  CHECK(figure.floor_level == near(-0.1));
  CHECK(facts.figures().of(1)->is_scenery);
  CHECK(RigFacts(rig, {.scenery = {}}).figures().of(0)->height == near(2.4));
}

TEST_CASE("a character with shadow in its name is no scenery") {
  const Rig rig = RigBuilder{}.bone("ShadowKnight").box(0, 0, 1, 1).build();
  CHECK_FALSE(RigFacts(rig).figures().of(0)->is_scenery);
}

TEST_CASE("displacement is the farthest vertex's move, over its own figure's height") {
  RigBuilder builder;
  standing_box(builder, "mouse", 0).bone("tower").at(5, 0).box(0, 0, 1, 10);
  const Rig rig = builder.clip("go")
                      .key_position("mouse", {{0, 0, 0}, {30, 0.3, 0.4}})
                      .key_position("tower", {{0, 5, 0}, {30, 7, 0}})
                      .build();
  const RigFacts facts(rig);
  const Player player(rig, rig.clips.data());
  Snapshot before(facts, player);
  Snapshot after(facts, player);
  before.take(0, FrozenScales::nothing());
  after.take(1, FrozenScales::nothing());
  const Displacement moved = displacement(before, after).value_or(Displacement{});
  CHECK(moved.share_of_height == near(0.5));
  CHECK(moved.node == 0);
  CHECK(displacement(before, after, *facts.figures().of(1)).share_of_height == near(0.2));
}

}  // namespace
}  // namespace riglint
