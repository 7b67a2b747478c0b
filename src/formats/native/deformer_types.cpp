#include "formats/native/deformer_types.hpp"

#include <algorithm>
#include <numbers>

#include "formats/native/fields.hpp"

namespace riglint::native {
namespace {

double number_at(JsonValue object, std::string_view key, double absent, double least, double most) {
  const auto json = object.find(key);
  return json ? read_number(*json, least, most) : absent;
}

double read_exponent(JsonValue json) { return number_at(json, "exponent", 1, 0, 10); }

Vec3 read_axis(JsonValue json, const Rig& rig, Deformer::Stage stage) {
  if (json.is_string()) return read_axis_name(json, rig.dimensions);
  const Vec3 given = read_point(json, rig.dimensions);
  const Vec3 sizes = glm::abs(given);
  const double largest = std::max({sizes.x, sizes.y, sizes.z});
  if (largest == 0) json.fail("an axis cannot be zero");
  if (stage == Deformer::Stage::node && sizes.x + sizes.y + sizes.z > largest * (1 + 1e-9)) {
    json.fail(
        R"(a node can be scaled only along its own axes; for a slanted squash, set "apply" to "world")");
  }
  return glm::normalize(given / largest);
}

void read_squash(JsonValue json, const Rig& rig, Deformer& deformer) {
  const auto axis = json.find("axis");
  deformer.axis = axis ? read_axis(*axis, rig, deformer.stage) : rig.up;
  deformer.exponent = read_exponent(json);
}

void read_velocity(JsonValue json, const Rig& /*rig*/, Deformer& deformer) {
  deformer.exponent = read_exponent(json);
  SpeedStretch& stretch = deformer.stretch;
  stretch.gain = read_number(json.at("gain"), 0);
  stretch.max = number_at(json, "max", 0.5, 0, 100);
  stretch.min_speed = number_at(json, "min_speed", stretch.gain > 0 ? least_seen_stretch / stretch.gain : 0,
                                0, largest_number);

  const JsonValue landing = json.object_or_empty("landing");
  expect_keys(landing, {"gain", "max", "frames"});
  deformer.landing = {number_at(landing, "gain", stretch.gain, 0, largest_number),
                      number_at(landing, "max", 0.4, 0, 0.95), number_at(landing, "frames", 2, 1, 1000)};
}

void read_sprite(JsonValue json, const Rig& rig, Deformer& deformer) {
  if (rig.dimensions != 2) json.at("type").fail(R"(a sprite is flat, and this rig is 3D; use "velocity")");
  read_velocity(json, rig, deformer);
  if (const auto lean = json.find("lean")) {
    expect_keys(*lean, {"gain", "max"});
    deformer.lean = {read_number(lean->at("gain")), number_at(*lean, "max", 20, 0, 80)};
  }
}

void read_smear(JsonValue json, const Rig& /*rig*/, Deformer& deformer) {
  deformer.exponent = 0;
  deformer.smear = {number_at(json, "threshold", 1, 0, 1000), number_at(json, "trail", 1, 0, 100)};
  if (const auto length = json.find("length")) deformer.smear.length = read_positive(*length);
}

void read_spring(JsonValue json, const Rig& rig, Deformer& deformer) {
  if (deformer.node == no_id) json.fail(R"("node" is missing: say which node follows through)");
  deformer.stage = Deformer::Stage::motion;
  deformer.spring = {2 * std::numbers::pi * read_number(json.at("frequency"), 0.01, 1e6),
                     number_at(json, "damping", 0.5, 0, 100)};
  if (const auto tip = json.find("tip")) {
    deformer.spring.tip = read_point(*tip, rig.dimensions);
    if (*deformer.spring.tip == Vec3{0.0}) {
      tip->fail("a tip cannot be at the node's origin; leave it out for a node that shifts");
    }
  }
}

std::vector<std::string_view> velocity_keys_and(std::vector<std::string_view> keys) {
  keys.insert(keys.end(), {"apply", "pivot", "contact", "follows", "strength", "exponent", "gain", "max",
                           "min_speed", "landing"});
  return keys;
}

}  // namespace

DeformerType read_deformer_type(JsonValue json) {
  using Type = Deformer::Type;
  static const Choices<DeformerType, 5> types{{
      {"squash", {Type::squash, {"apply", "pivot", "contact", "axis", "exponent", "amount"}, read_squash}},
      {"velocity", {Type::velocity, velocity_keys_and({}), read_velocity}},
      {"sprite", {Type::sprite, velocity_keys_and({"lean"}), read_sprite}},
      {"smear", {Type::smear, {"follows", "strength", "threshold", "trail", "length"}, read_smear}},
      {"spring", {Type::spring, {"strength", "frequency", "damping", "tip"}, read_spring}},
  }};
  return read_choice(json, types);
}

}  // namespace riglint::native
