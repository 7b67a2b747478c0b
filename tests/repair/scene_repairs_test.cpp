#include "helpers/scenes.hpp"
#include "repair/proposing.hpp"

namespace riglint::testing {
namespace {

constexpr EditKinds keys_alone = EditKinds{Edit::Kind::set_track, Edit::Kind::remove_track}.with_kept_tree();
constexpr EditKinds as_in_godot = EditKinds{Edit::Kind::set_track, Edit::Kind::remove_track,
                                            Edit::Kind::move_origin, Edit::Kind::set_reset_key}
                                      .with_kept_tree();

NodeId sprite_of(const Rig& rig) { return find_nodes(rig, "Sprite").at(0); }

TEST_CASE("scene repair: a sprite's origin moves to its feet, unless a clip has made up for it") {
  RigBuilder builder = hero_scene().scale(2, 2).at(0, 20);
  builder.clip("land").key_scale("Sprite", {{0, 2, 2}, {3, 2.6, 1.4}, {9, 2, 2}});
  const MoveOrigin moved =
      changes_in<MoveOrigin>(best_proposal(in_engine("godot", builder), RepairStage::pivot, as_in_godot))
          .at(0);
  CHECK(moved.to == Vec3{0, -20, 0});
  CHECK(moved.shift == Vec3{0, -40, 0});
  builder.clip("duck").key_scale("Sprite", {{0, 2, 1}}).key_position("Sprite", {{0, 0, 0}});
  CHECK(changes_in<MoveOrigin>(best_proposal(in_engine("godot", builder), RepairStage::pivot, as_in_godot))
            .empty());
}

TEST_CASE("scene repair: position keys take the times, eases and handles of the scale") {
  Rig rig = in_engine("unity", with_squash(hero_scene()));
  Curve& scale = rig.clips[0].tracks[0].curve;
  scale.eases = {0.5, 2, 1};
  scale.interpolation = Interpolation::cubic;
  scale.handles.assign(6, {.out_time = 0.1, .out_value = 0.9, .in_value = 0.8});
  const Curve position =
      new_curve(best_proposal(rig, RepairStage::pivot, keys_alone), sprite_of(rig), Property::translation);
  CHECK(position.times_s == scale.times_s);
  for (const double frame : {0.0, 1.3, 3.0, 7.7}) {
    Vec2 now{1.0};
    evaluate(scale, frame / 30, {&now.x, 2});
    check_on_frame(position, frame, {0, 20 * (now.y - 1)});
  }
}

TEST_CASE("scene repair: a new position track is undone in other clips, or in RESET") {
  RigBuilder builder = with_squash(hero_scene()).key_turn_deg("Sprite", {{0, 0}, {9, 0.1}});
  Rig rig = in_engine("godot", builder.clip("jump").key_scale("Sprite", {{0, 1, 1}, {5, 1, 1}}));
  check_on_frame(new_curve(best_proposal(rig, RepairStage::pivot, as_in_godot), sprite_of(rig),
                           Property::translation, 1),
                 0, {0, 0});
  for (Clip& clip : rig.clips) clip.unkeyed = Unkeyed::reset;
  const std::vector<SetResetKey> reset =
      changes_in<SetResetKey>(best_proposal(rig, RepairStage::pivot, as_in_godot));
  REQUIRE(reset.size() == 1);
  CHECK(reset[0].property == Property::translation);
}

TEST_CASE("scene repair: the position of a body is never keyed") {
  const Rig scaled_body = in_engine("unity", with_squash(hero_scene(), "Land", "Hero"));
  CHECK(std::holds_alternative<Declined>(proposals_for(scaled_body, RepairStage::pivot, keys_alone)));
  Rig scaled_root =
      in_engine("unity", with_squash(hero_scene().contact(Contact::Kind::floor, 0, -20), "Land", "Hero"));
  node_named(scaled_root, "Hero").body.reset();
  CHECK(std::holds_alternative<Declined>(proposals_for(scaled_root, RepairStage::pivot, keys_alone)));
}

TEST_CASE("scene repair: a missing rest key goes in the clip, or under a tree in RESET") {
  RigBuilder builder = hero_scene().clip("duck").key_scale("Sprite", {{0, 1, 1}, {6, 1, 0.8}});
  Rig rig = in_engine("godot", builder.clip("idle"));
  const RigSettings in_godot{.engine = Engine::godot};
  check_on_frame(new_curve(best_proposal(rig, RepairStage::rest_keys, as_in_godot, in_godot), sprite_of(rig),
                           Property::scale, 1),
                 0, {1, 1});
  for (Clip& clip : rig.clips) clip.unkeyed = Unkeyed::reset;
  CHECK(changes_in<SetResetKey>(best_proposal(rig, RepairStage::rest_keys, as_in_godot, in_godot))
            .at(0)
            .value == Vec3{1.0});
}

}  // namespace
}  // namespace riglint::testing
