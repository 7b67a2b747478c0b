#include "rig/clip.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "support/text.hpp"

namespace riglint {
namespace {

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }

}  // namespace

std::vector<std::string> words_in_name(std::string_view name) {
  std::vector<std::string> words;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (!is_upper(name[i]) && !is_lower(name[i])) continue;
    const char before = i > 0 ? name[i - 1] : ' ';
    const char after = i + 1 < name.size() ? name[i + 1] : ' ';
    const bool continues =
        is_lower(name[i]) ? is_lower(before) || is_upper(before) : is_upper(before) && !is_lower(after);
    if (!continues) words.emplace_back();
    words.back() += ascii_lower(name.substr(i, 1));
  }
  return words;
}

double first_key_s(const Clip& clip) {
  double first_s = clip.end_s;
  for_each_track_list(clip, [&](const std::vector<Track>& tracks) {
    for (const Track& track : tracks) first_s = std::min(first_s, track.curve.times_s.front());
  });
  return std::max(first_s, clip.start_s);
}

bool is_known_loop(const Clip& clip) {
  if (clip.loops) return *clip.loops;
  constexpr std::array<std::string_view, 6> loop_words{"loop",    "loops", "looped",
                                                       "looping", "cycle", "cycles"};
  constexpr std::array<std::string_view, 3> denials{"no", "non", "not"};
  const std::vector<std::string> words = words_in_name(clip.name);
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (std::ranges::count(loop_words, words[i]) > 0) {
      return i == 0 || std::ranges::count(denials, words[i - 1]) == 0;
    }
  }
  return false;
}

}  // namespace riglint
