#include "support/glob.hpp"

#include <algorithm>
#include <vector>

#include "support/normal_form.hpp"

namespace riglint {
namespace {

/// Wildcard matching that returns only to the last star, so no pattern takes exponential time.
/// `step` gives how many items one element of the pattern matches at a place, or 0 for none.
template <typename Sequence, typename IsStar, typename Step>
bool wildcard_match(const Sequence& pattern, const Sequence& items, IsStar is_star, Step step) {
  std::size_t p = 0;
  std::size_t i = 0;
  std::size_t after_star = std::string::npos;
  std::size_t star_end = 0;
  while (i < items.size()) {
    if (p < pattern.size() && is_star(pattern[p])) {
      after_star = ++p;
      star_end = i;
    } else if (const std::size_t taken = p < pattern.size() ? step(pattern[p], i) : 0; taken > 0) {
      ++p;
      i += taken;
    } else if (after_star != std::string::npos) {
      p = after_star;
      i = ++star_end;
    } else {
      return false;
    }
  }
  while (p < pattern.size() && is_star(pattern[p])) ++p;
  return p == pattern.size();
}

std::vector<std::string_view> folders_of(std::string_view path, std::string_view separators) {
  std::vector<std::string_view> parts;
  while (!path.empty()) {
    const std::string_view part = path.substr(0, path.find_first_of(separators));
    if (!part.empty() && part != ".") parts.push_back(part);
    path.remove_prefix(std::min(path.size(), part.size() + 1));
  }
  return parts;
}

bool spelling_matches(std::string_view pattern, std::string_view name) {
  const auto step = [&](char wanted, std::size_t at) -> std::size_t {
    if (wanted != '?') return wanted == name[at] ? 1 : 0;
    std::size_t end = at + 1;
    while (end < name.size() && (name[end] & 0xC0) == 0x80) ++end;  // a whole UTF-8 character
    return end - at;
  };
  return wildcard_match(
      pattern, name, [](char c) { return c == '*'; }, step);
}

}  // namespace

bool name_matches(std::string_view pattern, std::string_view name) {
  return is_ascii(pattern) && is_ascii(name) ? spelling_matches(pattern, name)
                                             : spelling_matches(composed(pattern), composed(name));
}

bool any_name_matches(std::span<const std::string> patterns, std::string_view name) {
  return std::ranges::any_of(patterns, [&](const std::string& p) { return name_matches(p, name); });
}

bool path_matches(std::string_view pattern, std::string_view path) {
  std::vector<std::string_view> wanted = folders_of(pattern, "/\\");
  if (pattern.empty()) return false;
  if (pattern.find_first_of("/\\") >= pattern.size() - 1) wanted.insert(wanted.begin(), "**");
  wanted.emplace_back("**");
  const std::vector<std::string_view> parts = folders_of(path, "/");
  return wildcard_match(
      wanted, parts, [](std::string_view part) { return part == "**"; },
      [&](std::string_view part, std::size_t at) -> std::size_t {
        return name_matches(part, parts[at]) ? 1 : 0;
      });
}

bool any_path_matches(std::span<const std::string> patterns, std::string_view path) {
  return std::ranges::any_of(patterns, [&](const std::string& p) { return path_matches(p, path); });
}

}  // namespace riglint
