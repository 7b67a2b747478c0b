#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/gltf/budget.hpp"

namespace riglint::gltf {

/// Why this build cannot decode `stream`, or nothing if it can. `packed` is a buffer view's
/// EXT_meshopt_compression or KHR_meshopt_compression object.
std::string meshopt_refusal(const JsonValue& packed, std::string_view stream);

/// The buffer view's plain bytes.
std::vector<char> decode_meshopt(const JsonValue& packed, std::string_view stream, Budget& budget);

}  // namespace riglint::gltf
