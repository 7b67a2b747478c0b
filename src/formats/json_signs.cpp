#include "formats/json_signs.hpp"

#include <algorithm>
#include <sstream>
#include <string>

#include "formats/registry.hpp"
#include "support/merge_conflict.hpp"

namespace riglint {
namespace {

constexpr std::string_view json_blanks = " \t\r\n";

/// `words` has each between spaces.
bool is_one_of(std::string_view key, std::string_view words) {
  return words.find(' ' + std::string(key) + ' ') != std::string::npos;
}

/// Calls `visit(key, is_at_top)` for each key, in sound or broken text. Returns whether all brackets closed.
template <typename Visit>
bool scan_keys(std::string_view text, Visit visit) {
  std::ptrdiff_t depth = 0;
  std::string_view last_string;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') {
      const std::size_t first = ++at;
      while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
      last_string = text.substr(first, at - first);
    } else if (c == '/') {
      const bool is_block = text.substr(at).starts_with("/*");
      at = std::min(text.find(is_block ? "*/" : "\n", at + 1), text.size()) + (is_block ? 1 : 0);
    } else if (c == ':') {
      visit(last_string, depth == 1);
    } else if (c == '{' || c == '[') {
      ++depth;
    } else if (c == '}' || c == ']') {
      --depth;
    }
  }
  return depth == 0;
}

/// Anywhere, since a missing quote or bracket hides how deep a key lies.
bool has_key(std::string_view text, std::string_view quoted_key) {
  for (std::size_t at = text.find(quoted_key); at != std::string::npos; at = text.find(quoted_key, at + 1)) {
    const std::size_t after = text.find_first_not_of(json_blanks, at + quoted_key.size());
    if (after != std::string::npos && text[after] == ':') return true;
    // A report, too, can be cut off just after such a word, but there it is a value.
    if (after == std::string::npos && text.find('"') == at) return true;
  }
  return false;
}

/// A tool that sorts keys puts the one that names the format late, so a cut can take it. What is left has
/// only the format's own keys at the top, and somewhere one that other data seldom has.
bool speaks(std::string_view json, const JsonSigns& signs) {
  bool fits = true;
  bool tells = false;
  scan_keys(json, [&](std::string_view key, bool is_at_top) {
    fits = fits && (!is_at_top || is_one_of(key, signs.at_top));
    tells = tells || (fits && is_one_of(key, signs.telling));
  });
  return fits && tells;
}

}  // namespace

bool looks_like_json(std::string_view text) {
  while (true) {
    text.remove_prefix(std::min(text.find_first_not_of(json_blanks), text.size()));
    if (!starts_with_conflict_marker(text)) break;
    text.remove_prefix(std::min(text.find('\n'), text.size()));
  }
  return text.starts_with('{') || text.starts_with("/*") ||
         (text.starts_with("//") && !text.starts_with("//Maya"));
}

bool may_hold_rig(std::string_view json) {
  bool names_a_format = false;
  const bool is_whole = scan_keys(json, [&](std::string_view key, bool is_at_top) {
    names_a_format |= is_at_top && std::ranges::any_of(all_formats(), [&](const Format* format) {
                        return is_one_of(key, format->json_signs.marks);
                      });
  });
  return names_a_format || (!is_whole && is_remnant_of_rig(json));
}

bool is_remnant_of_rig(std::string_view json) {
  return std::ranges::any_of(all_formats(), [&](const Format* format) {
    std::istringstream names{std::string(format->json_signs.names)};
    for (std::string name; names >> name;) {
      if (has_key(json, '"' + name + '"')) return true;
    }
    return !format->json_signs.at_top.empty() && speaks(json, format->json_signs);
  });
}

}  // namespace riglint
