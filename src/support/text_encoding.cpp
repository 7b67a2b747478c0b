// The functions of text.hpp that go between a file's bytes and valid UTF-8. RapidJSON tells the forms of
// Unicode apart, and reads and writes their units; the system knows Windows-1252.
#include <rapidjson/encodedstream.h>
#include <rapidjson/memorystream.h>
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

using UnitReader = rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream>;

static_assert(static_cast<int>(Encoding::utf16_le) == rapidjson::kUTF16LE &&
              static_cast<int>(Encoding::utf32_be) == rapidjson::kUTF32BE);

std::size_t unit_bytes(Encoding encoding) {
  return encoding == Encoding::utf8 ? 1 : encoding <= Encoding::utf16_be ? 2 : 4;
}

TextForm unicode_form_of(std::string_view bytes) {
  // The reader needs four bytes to tell, and takes a unit past the mark. A file may hold a mark alone.
  const std::string head = std::string(bytes.substr(0, 4)).append(8, ' ');
  rapidjson::MemoryStream stream(head.data(), head.size());
  const auto encoding = static_cast<Encoding>(UnitReader(stream).GetType());
  return {encoding, stream.Tell() - unit_bytes(encoding)};
}

/// From UTF-16 or UTF-32. A broken character becomes U+FFFD.
template <typename Unit>
std::string from_units(std::string_view bytes, const TextForm& form) {
  rapidjson::MemoryStream stream(bytes.data(), bytes.size());
  UnitReader reader(stream);
  std::basic_string<Unit> units((bytes.size() - form.mark_bytes) / sizeof(Unit), 0);
  for (Unit& unit : units) unit = static_cast<Unit>(reader.Take());
  return utf::convert_string<char>(units.data(), units.data() + units.size());
}

/// Bytes that are neither UTF-16 nor UTF-32 stay as they are, less their mark.
std::string from_unicode(std::string&& bytes, const TextForm& form) {
  if (form.encoding == Encoding::utf8) return std::move(bytes.erase(0, form.mark_bytes));
  return unit_bytes(form.encoding) == 2 ? from_units<char16_t>(bytes, form)
                                        : from_units<char32_t>(bytes, form);
}

/// The character of each byte. One that the code page leaves undefined stands for itself, where iconv alone
/// would give up on the text.
std::wstring read_windows_1252() {
  std::wstring characters(256, 0);
  std::iota(characters.begin(), characters.end(), 0);
  std::string bytes(characters.begin(), characters.end());
#ifdef _WIN32
  MultiByteToWideChar(1252, 0, bytes.data(), 256, characters.data(), 256);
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

const std::wstring& windows_1252() {
  static const std::wstring characters = read_windows_1252();
  return characters;
}

std::string from_windows_1252(std::string_view bytes) {
  const std::wstring& characters = windows_1252();
  std::string text;
  for (const char byte : bytes) {
    utf::utf_traits<char>::encode(characters[static_cast<unsigned char>(byte)], std::back_inserter(text));
  }
  return text;
}

std::string to_windows_1252(std::string_view text) {
  std::string bytes;
  for (const wchar_t character : utf::convert_string<wchar_t>(text.data(), text.data() + text.size())) {
    const std::size_t byte = character < 0x80 ? character : windows_1252().find(character);
    if (byte == std::wstring::npos) {
      fail(ErrorCode::unsupported,
           "the file is in Windows-1252, which cannot hold the new text; save it as UTF-8");
    }
    bytes += static_cast<char>(byte);
  }
  return bytes;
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

/// Old Macs end lines with CR alone.
std::string with_line_feeds(std::string text) {
  if (text.find('\n') == std::string::npos && text.find('\r') != std::string::npos) {
    std::ranges::replace(text, '\r', '\n');
  }
  return text;
}

}  // namespace

std::string decode_unicode(std::string bytes) {
  const TextForm form = unicode_form_of(bytes);
  std::string text = with_line_feeds(from_unicode(std::move(bytes), form));
  if (const std::size_t stray = first_stray_byte(text); stray != std::string::npos) {
    fail(ErrorCode::malformed, "line {}: the text is not UTF-8; save it as UTF-8",
         std::count(text.data(), text.data() + stray, '\n') + 1);
  }
  return text;
}

std::string decode_text(std::string bytes, TextForm* found) {
  TextForm form = unicode_form_of(bytes);
  std::string text = from_unicode(std::move(bytes), form);
  if (first_stray_byte(text) != std::string::npos) {
    form.encoding = Encoding::windows_1252;
    text = from_windows_1252(text);
  }
  if (found != nullptr) *found = form;
  return with_line_feeds(std::move(text));
}

std::string encode_text(std::string_view text, Encoding encoding) {
  if (encoding == Encoding::utf8) return std::string(text);
  if (encoding == Encoding::windows_1252) return to_windows_1252(text);
  // RapidJSON's own buffer adds to a null pointer while it is empty.
  struct Sink {
    using Ch = char;
    void Put(char byte) { bytes += byte; }
    std::string bytes;
  } sink;
  rapidjson::AutoUTFOutputStream<unsigned, Sink> writer(sink, static_cast<rapidjson::UTFType>(encoding),
                                                        false);
  for (const char32_t character : utf::convert_string<char32_t>(text.data(), text.data() + text.size())) {
    rapidjson::AutoUTF<unsigned>::Encode(writer, character);
  }
  return std::move(sink.bytes);
}

std::string decode_name(std::string_view bytes) {
  return first_stray_byte(bytes) == std::string::npos ? std::string(bytes) : from_windows_1252(bytes);
}

std::string valid_utf8(std::string_view text) {
  std::string out;
  for (std::size_t at = 0; (at = first_stray_byte(text)) != std::string::npos; text.remove_prefix(at + 1)) {
    out.append(text.substr(0, at)).append("\uFFFD");
  }
  return out += text;
}

}  // namespace riglint
