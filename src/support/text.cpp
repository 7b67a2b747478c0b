#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/legacy_text.hpp"

namespace riglint {
namespace {

constexpr char32_t replacement = 0xFFFD;

void append_utf8(std::string& out, char32_t c) {
  const int extra = c < 0x80 ? 0 : c < 0x800 ? 1 : c < 0x10000 ? 2 : 3;
  constexpr unsigned lead[] = {0x00, 0xC0, 0xE0, 0xF0};
  out += static_cast<char>(lead[extra] | (c >> (6 * extra)));
  for (int i = extra - 1; i >= 0; --i) out += static_cast<char>(0x80 | ((c >> (6 * i)) & 0x3F));
}

/// Takes one character off the front of `text`.
char32_t take_utf8(std::string_view& text) {
  const auto first = static_cast<unsigned char>(text.front());
  text.remove_prefix(1);
  if (first < 0x80) return first;
  const std::size_t extra = first >= 0xF0 ? 3 : first >= 0xE0 ? 2 : 1;
  if (first < 0xC2 || first > 0xF4 || text.size() < extra) return replacement;
  char32_t c = first & (0x3FU >> extra);
  for (std::size_t i = 0; i < extra; ++i) {
    const auto next = static_cast<unsigned char>(text[i]);
    if ((next & 0xC0) != 0x80) return replacement;
    c = c << 6 | (next & 0x3FU);
  }
  constexpr char32_t least[] = {0, 0x80, 0x800, 0x10000};
  if (c < least[extra] || c > 0x10FFFF || (c >= 0xD800 && c <= 0xDFFF)) return replacement;
  text.remove_prefix(extra);
  return c;
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](std::size_t at) {
    return static_cast<char32_t>(static_cast<unsigned char>(bytes[at + (big_endian ? 0 : 1)]) << 8 |
                                 static_cast<unsigned char>(bytes[at + (big_endian ? 1 : 0)]));
  };
  std::string out;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t c = unit(at);
    if (c >= 0xD800 && c < 0xDC00 && at + 3 < bytes.size() && (unit(at + 2) & 0xFC00) == 0xDC00) {
      at += 2;
      c = 0x10000 + ((c - 0xD800) << 10) + (unit(at) - 0xDC00);
    }
    append_utf8(out, c >= 0xD800 && c <= 0xDFFF ? replacement : c);
  }
  return out;
}

std::string from_utf32(std::string_view bytes, bool big_endian) {
  std::string out;
  for (std::size_t at = 0; at + 3 < bytes.size(); at += 4) {
    char32_t c = 0;
    for (std::size_t i = 0; i < 4; ++i) {
      c = c << 8 | static_cast<unsigned char>(bytes[at + (big_endian ? i : 3 - i)]);
    }
    append_utf8(out, c > 0x10FFFF || (c >= 0xD800 && c <= 0xDFFF) ? replacement : c);
  }
  return out;
}

char32_t from_windows_1252(unsigned char byte) {
  constexpr std::u32string_view from_0x80 = U"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ";
  static_assert(from_0x80.size() == 0x20);
  return byte >= 0x80 && byte < 0xA0 ? from_0x80[byte - 0x80] : byte;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t swapped = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({swapped, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string decode_text(std::string bytes) {
  std::string text = decode_legacy(decode_unicode(std::move(bytes)));
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');  // as old Macs end lines
  return text;
}

std::string decode_legacy(std::string_view text) {
  std::string out;
  std::size_t copied = 0;
  for (std::size_t at = 0; at < text.size();) {
    std::string_view rest = text.substr(at);
    const std::size_t first = at;
    const bool is_stray = take_utf8(rest) == replacement && text.size() - rest.size() == first + 1;
    at = text.size() - rest.size();
    if (!is_stray) continue;
    out += text.substr(copied, first - copied);
    append_utf8(out, from_windows_1252(static_cast<unsigned char>(text[first])));
    copied = at;
  }
  out += text.substr(copied);
  return out;
}

std::string decode_unicode(std::string bytes) {
  const std::string_view view = bytes;
  if (view.starts_with({"\xFF\xFE\0\0", 4})) return from_utf32(view.substr(4), false);
  if (view.starts_with({"\0\0\xFE\xFF", 4})) return from_utf32(view.substr(4), true);
  if (view.starts_with("\xEF\xBB\xBF")) return bytes.erase(0, 3);
  if (view.starts_with("\xFF\xFE")) return from_utf16(view.substr(2), false);
  if (view.starts_with("\xFE\xFF")) return from_utf16(view.substr(2), true);
  // Our text formats open with ASCII, so every other byte being zero gives UTF-16 away.
  if (view.size() >= 4 && (view[0] == 0) != (view[1] == 0) && (view[0] == 0) == (view[2] == 0) &&
      (view[1] == 0) == (view[3] == 0)) {
    return from_utf16(view, view[0] == 0);
  }
  return bytes;
}

std::string valid_utf8(std::string_view text) {
  std::string out;
  while (!text.empty()) append_utf8(out, take_utf8(text));
  return out;
}

std::string printable(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const char32_t c = take_utf8(text);
    const bool control = c < 0x20 || (c >= 0x7F && c <= 0x9F);
    const bool reorders = (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    // A CI runner obeys "##[command]" anywhere in a line of its log.
    const bool starts_command =
        c == '#' && out.ends_with('#') &&
        text.substr(std::min(text.find_first_not_of("abcdefghijklmnopqrstuvwxyz"), text.size()))
            .starts_with('[');
    if (c == '\n') {
      out += "\\n";
    } else if (control || starts_command) {
      out += fmt::format("\\x{:02x}", static_cast<unsigned>(c));
    } else if (reorders || c == 0xFFFE || c == 0xFFFF) {
      out += fmt::format("\\u{:04x}", static_cast<unsigned>(c));
    } else {
      append_utf8(out, c);
    }
  }
  return out;
}

std::string ascii_lower(std::string_view text) {
  std::string out(text);
  for (char& c : out) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return out;
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  std::string out;
  for (std::size_t i = 0; i < parts.size(); ++i) out.append(i > 0 ? separator : "").append(parts[i]);
  return out;
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string listed(std::span<const std::string> names, std::size_t most) {
  if (names.size() < 2) return join(names, "");
  if (names.size() > most + 1) {
    return fmt::format("{} and {} more", join(names.first(most), ", "), names.size() - most);
  }
  return fmt::format("{} and {}", join(names.first(names.size() - 1), ", "), names.back());
}

std::string rounded(double value, int digits) {
  const double size = std::abs(value);
  if (size == 0) return "0";
  if (!(size >= 1e-6 && size < 1e9)) return fmt::format("{:.{}g}", value, digits);
  const int decimals = std::max(0, digits - 1 - static_cast<int>(std::floor(std::log10(size))));
  std::string out = fmt::format("{:.{}f}", value, decimals);
  if (decimals > 0) out.erase(out.find_last_not_of('0') + 1);
  if (out.back() == '.') out.pop_back();
  return out;
}

std::string did_you_mean(std::string_view word, std::span<const std::string_view> choices) {
  constexpr std::size_t longest = 200;  // the distance is quadratic
  const std::string lower = ascii_lower(word.substr(0, longest));
  std::size_t best = std::max<std::size_t>(2, lower.size() / 3) + 1;
  std::string hint;
  for (const std::string_view choice : choices) {
    const std::string other = ascii_lower(choice.substr(0, longest));
    const bool extends =
        std::min(lower.size(), other.size()) >= 3 && (lower.starts_with(other) || other.starts_with(lower));
    const std::size_t distance = std::min(edit_distance(lower, other), extends ? 2 : longest);
    if (distance < best && distance < std::max(lower.size(), other.size())) {
      best = distance;
      hint = fmt::format("; did you mean \"{}\"?", choice);
    }
  }
  return hint;
}

std::string did_you_mean(std::string_view word, std::span<const std::string> choices) {
  const std::vector<std::string_view> views(choices.begin(), choices.end());
  return did_you_mean(word, views);
}

}  // namespace riglint
