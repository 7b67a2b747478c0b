// A file may be read without an extension that only changes its looks. One that changes shape or motion must
// be read, or named as left out.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "rig/rig.hpp"
#include "support/json.hpp"

namespace riglint::gltf {

/// The object of the extension `name` on `owner`.
std::optional<JsonValue> extension(const JsonValue& owner, std::string_view name);

/// A buffer view's KHR_meshopt_compression or EXT_meshopt_compression object.
std::optional<JsonValue> meshopt_extension(const JsonValue& view);

/// "nodes", "3" and "scale" for "/nodes/3/scale".
std::vector<std::string_view> pointer_steps(std::string_view pointer);

/// Whether what a JSON pointer leads to could move or hide geometry, as against a colour or a camera's lens.
bool could_change_shape(std::string_view pointer);

/// Lists an extension in `rig.unsimulated`, once.
void leave_out(std::string_view name, Rig& rig);

/// Refuses a file that requires an unknown extension which could change its pose or geometry, and lists in
/// `rig.unsimulated` the known ones that move or hide things.
void check_extensions(const JsonValue& root, Rig& rig);

}  // namespace riglint::gltf
