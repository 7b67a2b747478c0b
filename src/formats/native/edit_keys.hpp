#pragma once

#include <string>

#include "formats/json_patch.hpp"
#include "formats/wanted_keys.hpp"

namespace riglint::native {

/// A number, or an array of them.
std::string vector_text(const JsonPatch& patch, const Vec3& value, Components components, double size);

/// Makes a written track give the wanted values. `old` is the curve that it reads as.
void edit_keys(JsonPatch& patch, JsonValue track, const Curve& old, Components components, double fps,
               const WantedKeys& wanted);

/// The "keys" of a new track.
std::string new_keys_text(const JsonPatch& patch, Components components, double fps,
                          const WantedKeys& wanted);

}  // namespace riglint::native
