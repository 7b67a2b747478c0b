#pragma once

#include <string_view>

#include "support/json.hpp"

namespace riglint {

/// The quick way for what exporters write: one object, in standard JSON. False for any other text, and in a
/// build without simdjson. The lenient parser then reads it, or says what is wrong.
bool parse_strict_json(std::string_view text, JsonDocument& document);

}  // namespace riglint
