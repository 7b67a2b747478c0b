// The functions of text.hpp that turn bytes into valid UTF-8.
#include <boost/nowide/utf/convert.hpp>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <numeric>
#include <utility>

#include "support/error.hpp"
#include "support/text.hpp"
#include "support/windows_api.hpp"

#ifndef _WIN32
#include <iconv.h>
#endif

namespace riglint {
namespace {

namespace utf = boost::nowide::utf;

/// From UTF-16 or UTF-32. A broken character becomes U+FFFD.
template <typename Unit>
std::string from_units(std::string_view bytes, bool big_endian) {
  std::basic_string<Unit> units(bytes.size() / sizeof(Unit), 0);
  for (std::size_t i = 0; i < units.size() * sizeof(Unit); ++i) {
    const std::size_t shift = 8 * ((big_endian ? ~i : i) % sizeof(Unit));
    units[i / sizeof(Unit)] |= static_cast<Unit>(Unit{static_cast<unsigned char>(bytes[i])} << shift);
  }
  return utf::convert_string<char>(units.data(), units.data() + units.size());
}

/// Drops a byte order mark, and converts UTF-16 and UTF-32. Other bytes stay as they are.
std::string from_unicode(std::string&& bytes) {
  const TextUnits units = units_of_text(bytes);
  bytes.erase(0, units.mark_bytes);
  if (units.width == 1) return std::move(bytes);
  return units.width == 2 ? from_units<char16_t>(bytes, units.big_endian)
                          : from_units<char32_t>(bytes, units.big_endian);
}

/// The characters of the bytes from 0x80 up. One that the code page leaves undefined stands for itself.
std::wstring upper_windows_1252() {
  std::wstring characters(0x80, 0);
  std::iota(characters.begin(), characters.end(), 0x80);
  std::string bytes(characters.begin(), characters.end());
#ifdef _WIN32
  MultiByteToWideChar(1252, 0, bytes.data(), 0x80, characters.data(), 0x80);
#else
  iconv_t converter = iconv_open("WCHAR_T", "CP1252");
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    fail(ErrorCode::unsupported, "the text is not UTF-8, and this system's iconv lacks Windows-1252");
  }
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    char* in = &bytes[i];
    char* out = reinterpret_cast<char*>(&characters[i]);
    std::size_t in_left = 1;
    std::size_t out_left = sizeof(wchar_t);
    iconv(converter, &in, &in_left, &out, &out_left);
  }
  iconv_close(converter);
#endif
  return characters;
}

char32_t from_windows_1252(char byte) {
  static const std::wstring characters = upper_windows_1252();
  return characters[static_cast<unsigned char>(byte) - 0x80];
}

/// Of the first byte that is not part of well-formed UTF-8, or `npos`.
std::size_t first_stray_byte(std::string_view text) {
  const char* const end = text.data() + text.size();
  for (const char* at = text.data(); at != end;) {
    // Nearly all of a rig is ASCII, which can be passed over a word at a time.
    for (std::uint64_t word = 0; end - at > 8; at += 8) {
      std::memcpy(&word, at, 8);
      if ((word & 0x8080808080808080U) != 0) break;
    }
    const std::size_t offset = at - text.data();
    if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(at, end))) return offset;
  }
  return std::string::npos;
}

std::string with_stray_bytes_as(char32_t (*character_for)(char), std::string_view text) {
  std::string out;
  for (std::size_t at = 0; (at = first_stray_byte(text)) != std::string::npos; text.remove_prefix(at + 1)) {
    out += text.substr(0, at);
    utf::utf_traits<char>::encode(character_for(text[at]), std::back_inserter(out));
  }
  return out += text;
}

}  // namespace

TextUnits units_of_text(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) return {3, 1};
  if (bytes.starts_with({"\xFF\xFE\0\0", 4})) return {4, 4, false};
  if (bytes.starts_with({"\0\0\xFE\xFF", 4})) return {4, 4, true};
  if (bytes.starts_with("\xFF\xFE")) return {2, 2, false};
  if (bytes.starts_with("\xFE\xFF")) return {2, 2, true};
  // Our text formats open with ASCII, so every other byte being zero gives UTF-16 away.
  if (bytes.size() >= 4 && (bytes[0] == 0) != (bytes[1] == 0) && (bytes[0] == 0) == (bytes[2] == 0) &&
      (bytes[1] == 0) == (bytes[3] == 0)) {
    return {0, 2, bytes[0] == 0};
  }
  return {};
}

std::string decode_text(std::string bytes, bool* had_windows_1252) {
  std::string text = from_unicode(std::move(bytes));
  const bool has_stray_bytes = first_stray_byte(text) != std::string::npos;
  if (had_windows_1252 != nullptr) *had_windows_1252 = has_stray_bytes;
  if (has_stray_bytes) text = decode_name(text);
  // Old Macs end lines with CR alone.
  if (text.find('\n') == std::string::npos && text.find('\r') != std::string::npos) {
    std::ranges::replace(text, '\r', '\n');
  }
  return text;
}

std::string decode_name(std::string_view bytes) { return with_stray_bytes_as(from_windows_1252, bytes); }

std::string valid_utf8(std::string_view text) {
  return with_stray_bytes_as([](char /*byte*/) { return U'\uFFFD'; }, text);
}

}  // namespace riglint
