#include "simulate/godot/clip_names.hpp"

#include <algorithm>
#include <string>

#include "support/text.hpp"

namespace riglint::importer {

bool loops_in_godot(std::string_view name, const ImportSettings& settings) {
  constexpr std::string_view forbidden = ".:@/\"%,[";
  std::string in_godot(name);
  std::ranges::replace_if(
      in_godot, [&](char c) { return forbidden.find(c) != std::string_view::npos; }, '_');
  const std::string lower = ascii_lower(in_godot);
  const std::string stem = lower.substr(0, lower.find_last_not_of("0123456789_ ") + 1);
  bool loops = false;
  for (const std::string word : {"loop", "cycle"}) {
    loops |= lower.starts_with(word) || lower.ends_with(word);
    if (settings.reads_name_suffixes && (stem.ends_with("-" + word) || stem.ends_with("_" + word))) {
      loops = true;
      in_godot.erase(stem.size() - word.size() - 1, word.size() + 1);
    }
  }
  const auto said = settings.loops.find(in_godot);
  return said == settings.loops.end() ? loops : said->second;
}

}  // namespace riglint::importer
