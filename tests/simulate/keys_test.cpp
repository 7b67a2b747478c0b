#include "simulate/keys.hpp"

#include <doctest/doctest.h>

namespace riglint {
namespace {

using Blend = Layer::Blend;

bool same(const Vec3& a, const Vec3& b) { return glm::length(a - b) < 1e-9; }

Track fixed(Property property, const Vec3& value) {
  return {property, 0, 0, constant_curve({value.x, value.y, value.z})};
}

Channels values_at(const Clip& clip, double time_s = 0) {
  Rig rig;
  rig.nodes.push_back({.rest = {.translation = {1, 2, 3}}, .euler_order = EulerOrder::xyz, .pivots = 0});
  rig.pivots.emplace_back();
  rig.parameters = {{.rest = 5}, {.rest = 6}};
  Channels values;
  set_rest_values(rig, values);
  apply_keys(rig, clip, time_s, values);
  return values;
}

Transform layered(Property property, const Vec3& below, const Vec3& keyed, Layer layer) {
  layer.weight = constant_curve({0.5});
  // Split, as curves with keys at different times are.
  for (std::uint32_t i = 0; i < 3; ++i) layer.tracks.push_back({property, 0, i, constant_curve({keyed[i]})});
  return values_at({.tracks = {fixed(property, below)}, .layers = {layer}}).nodes[0];
}

TEST_CASE("a track sets only what it keys") {
  const Channels values = values_at({.tracks = {{Property::translation, 0, 1, constant_curve({9})},
                                                {Property::parameter, 1, 0, constant_curve({7})},
                                                {Property::inherit, 0, 0, constant_curve({2})},
                                                fixed(Property::scaling_pivot, {4, 5, 6})}});
  CHECK(same(values.nodes[0].translation, {1, 9, 3}));
  CHECK(values.parameters == std::vector<double>{5, 7});
  CHECK(values.nodes[0].inherit == Inherit::skip_parent);
  CHECK(same(values.pivots[0].scaling_pivot, {4, 5, 6}));
}

TEST_CASE("a clip with 32-bit times reaches a step on its frame") {
  // As a float, 1/30 rounds up.
  const Curve step{
      .times_s = {0, static_cast<float>(1 / 30.0)}, .values = {0, 1}, .interpolation = Interpolation::step};
  CHECK(values_at({{.float32_times = true}, {{Property::parameter, 0, 0, step}}}, 1 / 30.0).parameters[0] ==
        1);
}

TEST_CASE("a layer adds to, mixes with or replaces what lies below") {
  const auto blended = [](Blend blend) {
    return layered(Property::translation, Vec3{2.0}, Vec3{10.0}, {blend}).translation.y;
  };
  CHECK(blended(Blend::add) == 7);
  CHECK(blended(Blend::mix) == 6);
  CHECK(blended(Blend::replace) == 10);
}

TEST_CASE("a layer multiplies scale and keeps its sign, unless told to add") {
  CHECK(same(layered(Property::scale, {4, 4, 4}, {9, -9, 1}, {Blend::add}).scale, {12, -12, 4}));
  CHECK(same(layered(Property::scale, {4, 4, 4}, {9, 9, 1}, {Blend::mix}).scale, {6, 6, 2}));
  CHECK(same(layered(Property::scale, {4, 4, 4}, {9, 9, 1}, {.multiplies_scale = false}).scale,
             {8.5, 8.5, 4.5}));
}

TEST_CASE("a layer composes rotations, unless told to add angles") {
  // Rx(90) * Rz(90) takes x to z and y to -x, as Ry(-90) * Rx(90) does: a middle angle of a quarter turn.
  const Layer whole{.tracks = {fixed(Property::euler_deg, {0, 0, 90})}};
  CHECK(same(
      values_at({.tracks = {fixed(Property::euler_deg, {90, 0, 0})}, .layers = {whole}}).nodes[0].euler_deg,
      {90, -90, 0}));
  // 300 degrees is -60 by the shorter arc.
  CHECK(same(layered(Property::euler_deg, {0, 0, 10}, {0, 0, 300}, {Blend::add}).euler_deg, {0, 0, -20}));
  CHECK(same(layered(Property::euler_deg, {0, 0, 10}, {0, 0, 50}, {Blend::mix}).euler_deg, {0, 0, 30}));
  CHECK(same(layered(Property::euler_deg, {90, 0, 0}, {0, 0, 300}, {.composes_rotation = false}).euler_deg,
             {90, 0, 150}));
}

TEST_CASE("a layer's weight is keyed, and clamped") {
  const Clip clip{.layers = {{.weight = {.times_s = {0, 1}, .values = {0, 2}},
                              .tracks = {fixed(Property::translation, {8, 0, 0})}}}};
  CHECK(values_at(clip, 0.25).nodes[0].translation.x == 5);
  CHECK(values_at(clip, 1).nodes[0].translation.x == 9);
}

}  // namespace
}  // namespace riglint
