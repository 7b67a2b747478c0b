#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace riglint {

/// A text file's bytes as UTF-8, with no byte order mark. They may be UTF-8, UTF-16 or UTF-32; bytes that are
/// none of these are read as by `decode_name`. Call it once, where the file enters.
std::string decode_text(std::string bytes, bool* had_windows_1252 = nullptr);

/// How a text file stores its characters. UTF-8 and Windows-1252 both have units of one byte.
struct TextUnits {
  std::size_t mark_bytes = 0;  // of its byte order mark
  std::size_t width = 1;
  bool big_endian = false;
};

/// As `decode_text` takes them.
TextUnits units_of_text(std::string_view bytes);

/// For a name within a binary file. Reads each byte that is not part of well-formed UTF-8 as Windows-1252,
/// which takes in Latin-1. Names in another code page come out garbled, but stay apart.
std::string decode_name(std::string_view bytes);

/// Replaces each byte that is not part of well-formed UTF-8 with U+FFFD.
std::string valid_utf8(std::string_view text);

/// Valid UTF-8 on one line, with control and direction-changing characters spelled out as escapes, so that a
/// name from a file cannot drive a terminal or start a line of a CI log.
std::string printable(std::string_view text);

std::string ascii_lower(std::string_view text);
std::string join(std::span<const std::string> parts, std::string_view separator);

/// "1 clip", "2 clips".
std::string counted(std::size_t count, std::string_view noun);

/// "a, b and c", or "a, b and 3 more" past `most` names.
std::string listed(std::span<const std::string> names, std::size_t most = 3);

/// About `digits` significant digits, with no exponent in the everyday range and no trailing zeros.
std::string rounded(double value, int digits = 3);

/// `; did you mean "x"?` for the choice nearest to `word`, or nothing when none is near.
std::string did_you_mean(std::string_view word, std::span<const std::string_view> choices);
std::string did_you_mean(std::string_view word, std::span<const std::string> choices);

/// Views of the names of nodes, clips or the like.
template <typename Named>
std::vector<std::string_view> names_of(const std::vector<Named>& things) {
  std::vector<std::string_view> names;
  names.reserve(things.size());
  for (const Named& thing : things) names.push_back(thing.name);
  return names;
}

}  // namespace riglint
