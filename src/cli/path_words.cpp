#include "cli/path_words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "cli/terminal.hpp"

namespace riglint {

std::size_t settle_dashes(std::vector<std::string>& arguments) {
  auto word = std::ranges::find(arguments, "--");
  if (word != arguments.end()) word = arguments.erase(word);
  const std::span<std::string> paths(word, arguments.end());
  for (std::string& path : paths) {
    if (path.starts_with('-')) path.insert(0, "./");
  }
  return paths.size();
}

void share_out_paths(std::span<const Word> words, std::size_t fewest_paths, std::size_t fixed_paths,
                     std::vector<std::string>& paths, std::vector<std::string>& clip_files) {
  const std::vector<std::string> given = std::exchange(paths, {});
  const std::vector<std::string> given_clips = std::exchange(clip_files, {});
  auto path = given.begin();
  auto clip = given_clips.begin();
  bool takes_more = false;
  bool is_in_doubt = false;
  for (const Word word : words) {
    if (word == Word::clip_file && clip != given_clips.end()) {
      clip_files.push_back(*clip++);
      takes_more = paths.size() >= fewest_paths;
      is_in_doubt = given.size() > fewest_paths;
    } else if (word == Word::path && path != given.end()) {
      const bool may_be_a_clip = std::cmp_greater(given.end() - path, fixed_paths);
      if (may_be_a_clip && !takes_more && is_in_doubt) {
        print_diagnostic(fmt::format(
            "{} is taken for a rig; to take clips from it, give it a --clips-from of its own", *path));
        is_in_doubt = false;
      }
      (may_be_a_clip && takes_more ? clip_files : paths).push_back(*path++);
    } else {
      takes_more = false;
    }
  }
}

}  // namespace riglint
