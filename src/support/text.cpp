#include "support/text.hpp"

#include <fmt/format.h>
#include <boost/nowide/utf/utf.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace riglint {
namespace {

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

std::string printable(std::string_view text) {
  std::string out;
  const std::string valid = valid_utf8(text);
  for (auto at = valid.begin(); at != valid.end();) {
    const auto first = at;
    const char32_t c = boost::nowide::utf::utf_traits<char>::decode_valid(at);
    const std::string_view rest(at, valid.end());
    const bool control = c < 0x20 || (c >= 0x7F && c <= 0x9F);
    const bool reorders = (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    // A CI runner obeys "##[command]" anywhere in a line of its log.
    const bool starts_command =
        c == '#' && out.ends_with('#') &&
        rest.substr(std::min(rest.find_first_not_of("abcdefghijklmnopqrstuvwxyz"), rest.size()))
            .starts_with('[');
    if (c == '\n') {
      out += "\\n";
    } else if (control || starts_command) {
      out += fmt::format("\\x{:02x}", static_cast<unsigned>(c));
    } else if (reorders || c == 0xFFFE || c == 0xFFFF) {
      out += fmt::format("\\u{:04x}", static_cast<unsigned>(c));
    } else {
      out.append(first, at);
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

std::string shell_word(std::string_view text) {
  std::string out = "'";
  for (const char letter : text) out += letter == '\'' ? "'\\''" : std::string(1, letter);
  return out + "'";
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string listed(std::span<const std::string> names, std::size_t most) {
  if (names.size() < 2) return join(names, "");
  if (names.size() - 1 > most) {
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

void add_missing(std::vector<std::string>& texts, const std::vector<std::string>& more) {
  for (const std::string& text : more) {
    if (std::ranges::count(texts, text) == 0) texts.push_back(text);
  }
}

}  // namespace riglint
