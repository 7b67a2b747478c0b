// Text FBX, parsed into the same tree of records as the binary form.
#pragma once

#include "formats/fbx/record.hpp"

namespace riglint::fbx {

/// The start of a file is enough.
bool starts_as_ascii(std::string_view bytes);

/// The top-level records. No number in them has been converted.
std::vector<Record> parse_ascii(const Container& container);

/// Removes one value, if there is one, from the front of `rest`.
std::optional<Value> take_ascii_value(const Container& container, std::string_view& rest);

/// A quoted string with its escapes, such as `&quot;`, undone.
std::string unescape_ascii(std::string_view text);
std::string escape_ascii(std::string_view text);

}  // namespace riglint::fbx
