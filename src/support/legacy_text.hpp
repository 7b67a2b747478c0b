#pragma once

#include <string>
#include <string_view>

/// The two halves of `decode_text`, for files that may turn out to be binary.
namespace riglint {

/// Drops a byte order mark, and converts UTF-16 and UTF-32. Other bytes stay as they are.
std::string decode_unicode(std::string bytes);

/// Reads each byte that is not part of well-formed UTF-8 as Windows-1252, which takes in Latin-1. Names in
/// another code page come out garbled, but stay apart.
std::string decode_legacy(std::string_view text);

}  // namespace riglint
