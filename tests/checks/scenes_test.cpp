#include "helpers/scenes.hpp"

#include <cmath>

#include "measure/colliders.hpp"
#include "measure/rig_facts.hpp"
#include "simulate/player.hpp"

namespace riglint {
namespace {

constexpr std::string_view both_engines[] = {"godot", "unity"};

std::vector<Finding> lifts(const Rig& rig) { return scene_findings("anchor-displacement", rig); }
std::vector<Finding> engine_faults(const Rig& rig) { return scene_findings("engine-difference", rig); }

Status footing_status(const Rig& rig) {
  return result_of("anchor-displacement", rig).clips.at(0).checks.at(0).status;
}

TEST_CASE("scene: the floor is at the collider, wherever the body was saved") {
  for (const std::string_view engine : both_engines) {
    const Finding found = only(lifts(in_engine(engine, with_squash(hero_scene()))));
    CHECK(found.cause == "Sprite");
    CHECK(found.severity == Severity::warning);
    CHECK(found.value == near(6));
    CHECK(found.displacement.value_or(0) == near(0.15));
  }
}

TEST_CASE("scene: without gravity, a collider or feet on it, no contact is inferred even at y = 0") {
  for (const std::string_view engine : both_engines) {
    Rig rig = in_engine(engine, with_squash(hero_scene()));
    node_named(rig, "Hero").rest.translation.y = 20;
    Rig weightless = rig;
    node_named(weightless, "Hero").body = PhysicsBody{};
    Rig bodiless = rig;
    node_named(bodiless, "Hero").body.reset();
    Rig shapeless = rig;
    node_named(shapeless, "Shape").colliders.clear();
    Rig hovering = rig;
    node_named(hovering, "Shape").rest.translation.y = -7;
    for (const Rig& each : {weightless, bodiless, shapeless, hovering}) {
      CHECK(footing_status(each) == Status::skipped);
    }
    bodiless.states_floor = true;
    CHECK(only(lifts(bodiless)).value == near(6));
  }
}

TEST_CASE("scene: a declared contact holds where nothing else says that there is a floor") {
  Rig rig = in_engine("godot", with_squash(hero_scene().contact(Contact::Kind::floor, 0, -20), "jump"));
  node_named(rig, "Hero").body.reset();
  const Finding found = only(lifts(rig));
  CHECK(found.kind == "floor");
  CHECK(found.value == near(6));
}

TEST_CASE("scene: a clip's words say whether it plays on the ground") {
  const auto is_checked = [](std::string_view engine, const std::string& clip) {
    return !lifts(in_engine(engine, with_squash(hero_scene(), clip))).empty();
  };
  for (const std::string name : {"JumpLand", "idle_2", "Running", "squash", "air/walk", "Wall/Player:idle"}) {
    CHECK_MESSAGE(is_checked("godot", name), name);
  }
  for (const std::string name : {"doublejump", "run_hit", "attack", "squash_wall", "moves/roll"}) {
    CHECK_MESSAGE(!is_checked("godot", name), name);
  }
  CHECK(is_checked("unity", "Attack"));
  CHECK(is_checked("unity", "JumpLanding"));
  CHECK(!is_checked("unity", "Take_Off"));
  Rig loop = in_engine("godot", with_squash(hero_scene(), "new_animation"));
  loop.clips[0].loops = true;
  CHECK(lifts(loop).size() == 1);
}

TEST_CASE("scene: in Unity the feet may rise to the collider's bottom") {
  // The collider ends 3 above the feet, so half of the lift is hidden in the ground.
  for (const std::string_view engine : both_engines) {
    Rig rig = in_engine(engine, with_squash(hero_scene()));
    node_named(rig, "Shape").rest.translation.y = 3;
    CHECK(only(lifts(rig)).value == near(engine == "unity" ? 3 : 6));
  }
}

TEST_CASE("scene: in Godot a shadow, or a gap under a pixel, leaves nothing to report") {
  CHECK(lifts(in_engine("godot", with_squash(hero_scene().bone("Shadow", "Hero").box(-9, -21, 9, -19))))
            .empty());
  CHECK(lifts(in_engine("unity", with_squash(hero_scene().bone("Shadow", "Hero").box(-9, -21, 9, -19))))
            .size() == 1);
  Rig tiny = in_engine("godot", with_squash(hero_scene()));
  node_named(tiny, "Hero").rest.scale = {0.15, 0.15, 1};
  CHECK(footing_status(tiny) == Status::passed);
}

TEST_CASE("scene: a gauge below the shape, and the ground, are not the feet") {
  RigBuilder level = RigBuilder{}.bone("Level").bone("Ground", "Level").box(-900, 0, 900, 480);
  level.bone("Hero", "Level").at(0, 500).bone("Shape", "Hero").bone("Player", "Hero");
  level.bone("Sprite", "Hero").box(-20, -20, 20, 20).bone("Gauge", "Hero").box(-20, -40, 20, -30);
  const Rig rig = in_engine("godot", with_squash(level));
  CHECK(only(lifts(rig)).displacement.value_or(0) == near(0.15));
  CHECK(RigFacts(rig).is_scenery(0));
}

TEST_CASE("scene: position keys may answer a squash, or hop") {
  const auto keyed = [](double y) {
    return in_engine("unity",
                     with_squash(hero_scene()).key_position("Sprite", {{0, 0, 0}, {3, 0, y}, {9, 0, 0}}));
  };
  CHECK(footing_status(keyed(-6)) == Status::passed);
  CHECK(only(lifts(keyed(-2))).value == near(4));
  CHECK(footing_status(keyed(30)) == Status::passed);
}

TEST_CASE("scene: a blade that grows through the floor is no foot") {
  RigBuilder builder = hero_scene().bone("Blade", "Hero").at(25, 0).box(-1, -10, 1, 10);
  builder.clip("Attack").key_scale("Blade", {{0, 1, 1}, {3, 1, 3}, {9, 1, 1}});
  CHECK(only(lifts(in_engine("unity", builder))).severity == Severity::note);
}

TEST_CASE("scene: a Unity body falls after its collider as fast as gravity lets it") {
  // In three steps of 1/30 s the bottom rises by 2 each, and the body falls by 400 (1 + 2 + 3) / 900.
  const Finding fast = only(lifts(in_engine("unity", with_squash(hero_scene(), "Land", "Hero"))));
  CHECK(fast.value == near(6 - 400.0 * 6 / 900));
  CHECK(remedy_kinds(fast) == std::vector{Remedy::Kind::scale_the_picture});
  Rig slow = in_engine("unity", hero_scene().clip("Idle").key_scale("Hero", {{0, 1, 1}, {60, 1.3, 0.7}}));
  CHECK(footing_status(slow) == Status::passed);
  // A circle grows to a radius of 26, while the sprite reaches 14 down.
  node_named(slow, "Shape").colliders[0].shape = Collider::Shape::ball;
  CHECK(only(lifts(slow)).value == near(12));
}

TEST_CASE("scene: the bottom of each kind of collider, turned") {
  Rig rig = in_engine("godot", hero_scene());
  Node& shape = node_named(rig, "Shape");
  shape.rest.euler_deg.z = 60;
  const std::vector<NodeId> nodes = find_nodes(rig, "Shape");
  const auto reach = [&](Collider::Shape kind) {
    shape.colliders = {{.shape = kind, .half_size = {2, 10, 0}, .points = {{0, -4, 0}, {0, 9, 0}}}};
    return 500 - collider_bottom(rig, Player(rig, nullptr).pose(0), nodes);
  };
  CHECK(reach(Collider::Shape::box) == doctest::Approx(5 + std::sqrt(3.0)));
  CHECK(reach(Collider::Shape::capsule) == doctest::Approx(8 * 0.5 + 2));
  CHECK(reach(Collider::Shape::hull) == doctest::Approx(2));
}

TEST_CASE("scene: uneven keys above a Godot shape are one fault, of the collider") {
  const Rig rig = in_engine("godot", with_squash(hero_scene(), "land", "Hero"));
  const Finding found = only(engine_faults(rig));
  CHECK(found.kind == "collider");
  CHECK(found.value == near(1.3 / 0.7));
  CHECK(lifts(rig).empty());
  CHECK(engine_faults(in_engine("godot", with_squash(hero_scene()))).empty());
  CHECK(engine_faults(in_engine("godot", hero_scene().clip("grow").key_scale("Hero", {{0, 1, 1}, {9, 2, 2}})))
            .empty());
  const RigBuilder turns = hero_scene().clip("turn").key_scale("Hero", {{0, 1, 1}, {5, -1, 1}});
  CHECK(only(engine_faults(in_engine("godot", turns))).severity == Severity::note);
}

RigBuilder duck_and_idle() {
  RigBuilder builder = hero_scene().clip("duck").key_scale("Sprite", {{0, 1, 1}, {6, 1, 0.8}});
  return builder.clip("idle").key_turn_deg("Shape", {{0, 0}, {6, 0}});
}

TEST_CASE("scene: scale is left over only within one player that keeps it") {
  for (const std::string_view engine : both_engines) {
    Rig rig = in_engine(engine, duck_and_idle());
    rig.clips[1].unkeyed = Unkeyed::left_over;
    const Finding found = only(engine_faults(rig));
    CHECK(found.clip == "idle");
    CHECK(found.value == near(0.1));
    Rig layered = rig;
    layered.clips[1].owner = 0;
    CHECK(engine_faults(layered).empty());
    rig.clips[1].unkeyed = Unkeyed::rest;
    CHECK(engine_faults(rig).empty());
  }
}

TEST_CASE("scene: a tree zeroes the scale or position that RESET lacks") {
  Rig rig = in_engine("godot", duck_and_idle());
  for (Clip& clip : rig.clips) clip.unkeyed = Unkeyed::reset;
  const Finding vanishes = only(engine_faults(rig));
  CHECK(vanishes.value == near(std::sqrt(0.5)));  // a corner goes to the middle
  CHECK(vanishes.remedies.at(0).kind == Remedy::Kind::key_reset);
  Node& sprite = node_named(rig, "Sprite");
  sprite.has_reset_scale = true;
  CHECK(engine_faults(rig).empty());
  sprite.rest.translation.x = 10;
  rig.clips[0].tracks.push_back(
      {Property::translation, find_nodes(rig, "Sprite").at(0), 0, constant_curve({10, 0})});
  CHECK(only(engine_faults(rig)).value == near(0.25));
}

TEST_CASE("scene: an object that is placed off its keys is held, unless it was saved hidden") {
  const auto placed_at = [](double size) {
    return scene_findings("area-drift", in_engine("unity", with_squash(hero_scene().scale(size, size))));
  };
  CHECK(only(placed_at(0.82)).value == near(1 / 0.82));
  const Finding shrinks = only(placed_at(1.5));
  CHECK(shrinks.kind == "held");
  CHECK(shrinks.severity == Severity::warning);
  CHECK(shrinks.value == near(1 / 1.5));
  CHECK(placed_at(0.95).empty());
  CHECK(placed_at(1e-5).empty());
}

TEST_CASE("scene: a finding points at the keys, or at the node where it has none") {
  Rig rig = in_engine("godot", with_squash(hero_scene()));
  node_named(rig, "Sprite").place.line = 40;
  rig.clips[0].tracks[0].line = 12;
  CHECK(only(lifts(rig)).line == 12);
  node_named(rig, "Sprite").rest.scale = {0.5, 0.5, 1};
  CHECK(only(scene_findings("area-drift", rig)).line == 40);
}

}  // namespace
}  // namespace riglint
