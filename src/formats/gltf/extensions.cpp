#include "formats/gltf/extensions.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "support/text.hpp"

namespace riglint::gltf {
namespace {

using Names = std::set<std::string_view>;

/// Read, or reported on, where they are met.
constexpr auto handled = std::to_array<std::string_view>({
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
});

/// They move, copy or hide nodes at run time, on top of a pose that is still worth checking.
constexpr auto unsimulated = std::to_array<std::string_view>({
    "AGI_articulations",
    "KHR_interactivity",
    "KHR_node_visibility",
    "KHR_physics_rigid_bodies",
    "MSFT_lod",
    "OMI_physics_body",
    "VRM",
    "VRMC_node_constraint",
    "VRMC_springBone",
});

/// An extension with one of these in its name concerns looks, sound or metadata, wherever it is attached.
constexpr auto harmless_words = std::to_array<std::string_view>({
    "_audio",
    "_camera",
    "_image",
    "_light",
    "_material",
    "_metadata",
    "_technique",
    "_texture",
    "_hoverability",
    "_mesh_features",
    "_selectability",
    "_xmp",
    "vrmc_vrm",
});

constexpr auto arrays_of_looks =
    std::to_array<std::string_view>({"cameras", "images", "materials", "samplers", "textures"});
constexpr auto arrays_of_shape = std::to_array<std::string_view>(
    {"accessors", "animations", "buffers", "bufferViews", "meshes", "nodes", "scenes", "skins"});

bool is_among(std::string_view name, std::span<const std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

void gather_extensions(const JsonValue& value, Names& names) {
  if ((!value.is_object() && !value.is_array()) || value.key() == "extras") return;
  for (const JsonValue child : value) {
    if (value.key() == "extensions") names.insert(child.key());
    gather_extensions(child, names);
  }
}

Names extensions_in(const JsonValue& root, std::span<const std::string_view> arrays) {
  Names names;
  for (const std::string_view key : arrays) {
    if (const std::optional<JsonValue> array = root.find(key)) gather_extensions(*array, names);
  }
  return names;
}

bool is_harmless(std::string_view name) {
  const std::string lower = ascii_lower(name);
  return std::ranges::any_of(harmless_words,
                             [&](std::string_view word) { return lower.find(word) != std::string::npos; });
}

bool is_known(std::string_view name) {
  return is_among(name, handled) || is_among(name, unsimulated) || is_harmless(name);
}

void refuse_unknown_required(const JsonValue& root) {
  Names unknown;
  for (const JsonValue name : root.array_or_empty("extensionsRequired")) {
    if (!is_known(name.string())) unknown.insert(name.string());
  }
  if (unknown.empty()) return;
  // One that is attached to nothing may change the meaning of anything, as KHR_mesh_quantization does.
  const Names on_looks = extensions_in(root, arrays_of_looks);
  const Names on_shape = extensions_in(root, arrays_of_shape);
  for (const std::string_view name : unknown) {
    if (on_looks.contains(name) && !on_shape.contains(name)) continue;
    fail(ErrorCode::unsupported,
         "the file requires the extension {}, which riglint does not know and which could change its pose or "
         "geometry; export it without that extension",
         name);
  }
}

}  // namespace

std::optional<JsonValue> extension(const JsonValue& owner, std::string_view name) {
  const std::optional<JsonValue> all = owner.find("extensions");
  return all && all->is_object() ? all->find(name) : std::nullopt;
}

std::optional<JsonValue> meshopt_extension(const JsonValue& view) {
  const std::optional<JsonValue> newer = extension(view, "KHR_meshopt_compression");
  return newer ? newer : extension(view, "EXT_meshopt_compression");
}

std::vector<std::string_view> pointer_steps(std::string_view pointer) {
  std::vector<std::string_view> steps;
  while (pointer.starts_with('/')) {
    steps.push_back(pointer.substr(1, pointer.find('/', 1) - 1));
    pointer.remove_prefix(1 + steps.back().size());
  }
  return steps;
}

bool could_change_shape(std::string_view pointer) {
  const std::vector<std::string_view> steps = pointer_steps(pointer);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (steps[i] == "extras" || (i > 0 && steps[i - 1] == "extensions" && is_harmless(steps[i]))) {
      return false;
    }
  }
  return steps.empty() || !is_among(steps[0], arrays_of_looks);
}

void leave_out(std::string_view name, Rig& rig) {
  if (std::ranges::count(rig.unsimulated, name) == 0) rig.unsimulated.emplace_back(name);
}

void check_extensions(const JsonValue& root, Rig& rig) {
  refuse_unknown_required(root);
  Names used;
  for (const std::string_view key : {"extensionsUsed", "extensionsRequired"}) {
    for (const JsonValue name : root.array_or_empty(key)) used.insert(name.string());
  }
  for (const std::string_view name : unsimulated) {
    if (used.contains(name)) leave_out(name, rig);
  }
}

}  // namespace riglint::gltf
