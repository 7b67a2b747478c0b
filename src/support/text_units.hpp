#pragma once

#include <cstddef>
#include <string_view>

namespace riglint {

/// How a text file stores its characters. UTF-8 and Windows-1252 both have units of one byte.
struct TextUnits {
  std::size_t mark_bytes = 0;  // of its byte order mark
  std::size_t width = 1;
  bool big_endian = false;
};

/// As `decode_text` takes them.
TextUnits units_of_text(std::string_view bytes);

}  // namespace riglint
