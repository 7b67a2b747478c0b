#pragma once

#include <optional>
#include <string_view>

#include "rig/rig.hpp"
#include "support/json.hpp"

namespace riglint::gltf {

/// The object of the extension `name` on `owner`.
std::optional<JsonValue> extension(const JsonValue& owner, std::string_view name);

/// Lists an extension in `rig.unsimulated`, once.
void leave_out(std::string_view name, Rig& rig);

/// Refuses a file that requires an unknown extension which could change its pose or geometry, and lists in
/// `rig.unsimulated` the known ones that move or hide things.
void check_extensions(const JsonValue& root, Rig& rig);

}  // namespace riglint::gltf
