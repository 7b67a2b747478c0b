// Text is UTF-8 inside riglint. These turn files' bytes into that, and names and lists into sentences.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace riglint {

enum class Encoding : std::uint8_t { utf8, utf16_le, utf16_be, utf32_le, utf32_be, windows_1252 };

/// How a text file stores its characters.
struct TextForm {
  Encoding encoding = Encoding::utf8;
  std::size_t mark_bytes = 0;  // of its byte order mark
};

/// A text file's bytes as UTF-8, with no byte order mark, and LF where every line ended in CR. They may be
/// UTF-8, UTF-16 or UTF-32; any others are an error with their line. Call it once, where the file enters.
std::string decode_unicode(std::string bytes);

/// The same, but a text that is not Unicode is read whole as Windows-1252, which takes in Latin-1. Only for
/// the kinds of file that users already keep so; a new reader calls `decode_unicode`.
std::string decode_text(std::string bytes, TextForm* found = nullptr);

/// The way back, with no mark. Fails as `unsupported` on a character that the encoding lacks.
std::string encode_text(std::string_view text, Encoding encoding);

/// For a name within a binary file: UTF-8, or else Windows-1252. Names in another code page come out garbled,
/// but stay apart.
std::string decode_name(std::string_view bytes);

/// Replaces each byte that is not part of well-formed UTF-8 with U+FFFD.
std::string valid_utf8(std::string_view text);

/// Valid UTF-8 on one line, with control and direction-changing characters spelled out as escapes, so that a
/// name from a file cannot drive a terminal or start a line of a CI log.
std::string printable(std::string_view text);

std::string ascii_lower(std::string_view text);
std::string join(std::span<const std::string> parts, std::string_view separator);

/// In single quotes, as a POSIX shell takes it.
std::string shell_word(std::string_view text);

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

/// Appends those that are not there yet.
void add_missing(std::vector<std::string>& texts, const std::vector<std::string>& more);

}  // namespace riglint
