// Binary FBX: nested records that each give the offset of their end, with arrays that may be deflated.
#pragma once

#include "formats/fbx/record.hpp"

namespace riglint::fbx {

constexpr std::size_t file_header_bytes = 27;

bool starts_as_binary(std::string_view bytes);

/// Sets the encoding and the version from `container.bytes`.
void read_binary_header(Container& container);

/// The top-level records. Every offset and length in them has been checked; no array has been inflated.
std::vector<Record> parse_binary(const Container& container);

/// Removes one value from the front of `rest`.
Value take_binary_value(const Container& container, std::string_view& rest);

/// Inflates, where need be, and converts one of `record`'s arrays.
void append_array(const Record& record, const Value& array, std::vector<double>& out);
void append_array(const Record& record, const Value& array, std::vector<std::int64_t>& out);

}  // namespace riglint::fbx
