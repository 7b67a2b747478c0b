#include "formats/gltf/targets.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cstdint>
#include <string_view>
#include <system_error>
#include <vector>

#include "formats/gltf/extensions.hpp"

namespace riglint::gltf {
namespace {

constexpr std::string_view pointer_extension = "KHR_animation_pointer";

std::optional<Property> property_of(std::string_view path) {
  if (path == "translation") return Property::translation;
  if (path == "rotation") return Property::rotation;
  if (path == "scale") return Property::scale;
  if (path == "weights") return Property::parameter;
  return std::nullopt;
}

std::size_t index_in(const JsonValue& pointer, std::string_view step) {
  std::uint32_t index = 0;
  const auto [end, error] = std::from_chars(step.data(), step.data() + step.size(), index);
  if (error != std::errc{} || end != step.data() + step.size()) {
    pointer.fail(fmt::format("\"{}\" is not an index", step));
  }
  return index;
}

std::optional<Target> plain_target(const JsonValue& root, const JsonValue& target) {
  const std::optional<JsonValue> node = target.find("node");
  const std::optional<Property> property = property_of(target.string_or("path", ""));
  if (!node || !property) return std::nullopt;
  return Target{.property = *property, .index = node->index(root.array_or_empty("nodes").size(), "node")};
}

std::optional<Target> pointed_target(const JsonValue& root, const JsonValue& pointer) {
  const std::vector<std::string_view> steps = pointer_steps(pointer.string());
  if (steps.size() < 3) return std::nullopt;
  const std::optional<Property> property = property_of(steps[2]);
  const bool is_weights = property == Property::parameter;
  const bool is_mesh = is_weights && steps[0] == "meshes";
  if (!property || (steps[0] != "nodes" && !is_mesh) || steps.size() > (is_weights ? 4U : 3U)) {
    return std::nullopt;
  }
  Target target{*property, is_mesh, index_in(pointer, steps[1])};
  if (const std::size_t count = root.array_or_empty(steps[0]).size(); target.index >= count) {
    pointer.fail(fmt::format("{} {} is out of range: the count is {}", is_mesh ? "mesh" : "node",
                             target.index, count));
  }
  if (steps.size() == 4) target.weight = index_in(pointer, steps[3]);
  return target;
}

}  // namespace

std::optional<Target> read_target(const JsonValue& root, const JsonValue& target, Rig& rig) {
  if (const std::optional<Target> plain = plain_target(root, target)) return plain;
  const std::optional<JsonValue> object = extension(target, pointer_extension);
  if (!object) return std::nullopt;
  const JsonValue pointer = object->at("pointer");
  const std::optional<Target> pointed = pointed_target(root, pointer);
  if (!pointed && could_change_shape(pointer.string())) leave_out(pointer_extension, rig);
  return pointed;
}

}  // namespace riglint::gltf
