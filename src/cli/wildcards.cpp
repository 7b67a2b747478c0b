#include "cli/wildcards.hpp"

#ifdef _WIN32
#include <algorithm>

#include "cli/windows.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/glob.hpp"

namespace riglint {
namespace {

bool has_wildcard(std::string_view text) { return text.find_first_of("*?") != std::string_view::npos; }

void add_matches_in(const Path& folder, const std::string& pattern, std::vector<Path>& matches) {
  const std::string wanted = windows::case_folded(pattern);
  std::error_code error;
  for (std::filesystem::directory_iterator at(folder.empty() ? "." : folder, error), end; !error && at != end;
       at.increment(error)) {
    const std::string name = path_text(at->path().filename());
    if (name.starts_with('.') && !pattern.starts_with('.')) continue;  // such as macOS's ._hero.glb
    if (name_matches(wanted, windows::case_folded(name))) matches.push_back(folder / at->path().filename());
  }
}

std::vector<std::string> paths_matching(const Path& pattern) {
  std::vector<Path> reached{pattern.root_path()};
  for (const Path& part : pattern.relative_path()) {
    std::vector<Path> next;
    for (const Path& folder : reached) {
      std::error_code ignored;
      if (has_wildcard(path_text(part))) {
        add_matches_in(folder, path_text(part), next);
      } else if (part.empty() ? std::filesystem::is_directory(folder, ignored)  // after a final slash
                              : std::filesystem::exists(folder / part, ignored)) {
        next.push_back(folder / part);
      }
    }
    reached = std::move(next);
  }
  std::vector<std::string> matches;
  for (const Path& path : reached) matches.push_back(path_text(path));
  std::ranges::sort(matches);
  return matches;
}

}  // namespace

std::vector<std::string> expand_wildcards(const std::vector<std::string>& paths) {
  std::vector<std::string> expanded;
  for (std::string path : paths) {
    // "my art\" arrives as `my art"`, and no Windows name holds a quote.
    if (path.ends_with('"')) path.back() = '\\';
    // MinGW's std::filesystem would take \\server\share for a folder on the current drive.
    if (path.starts_with("\\\\") || path.starts_with("//")) {
      fail(ErrorCode::usage, "{}: a network path needs a drive letter; `net use` or `pushd` gives one", path);
    }
    std::vector<std::string> matches;
    if (has_wildcard(path)) matches = paths_matching(path_from_utf8(path));
    if (matches.empty()) matches.push_back(path);
    expanded.insert(expanded.end(), matches.begin(), matches.end());
  }
  return expanded;
}

}  // namespace riglint
#else
namespace riglint {

std::vector<std::string> expand_wildcards(const std::vector<std::string>& paths) { return paths; }

}  // namespace riglint
#endif
