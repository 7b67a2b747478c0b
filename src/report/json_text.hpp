// All JSON is written through these, so that equal results give equal bytes.
#pragma once

#include <nlohmann/json.hpp>

#include <string>

namespace riglint {

using Json = nlohmann::ordered_json;

/// To `digits` significant digits, so that noise does not fill a report; whole numbers have no fraction. JSON
/// has no NaN or infinity, so those become 0.
Json json_number(double value, int digits = 6);

/// Indented, and ending in a newline. No control character is left raw.
std::string json_text(const Json& value);

/// The same on one line, with no newline.
std::string json_line(const Json& value);

}  // namespace riglint
