#include "project/git/named_repository.hpp"

#include <cstdlib>

#include "project/git/process.hpp"
#include "support/error.hpp"

namespace riglint {
namespace {

/// A folder that `git rev-parse` gives from the working folder, or else an empty path.
Path folder_by_git(const std::string& option, const Variables& variables = {}) {
  const std::optional<ProcessResult> result =
      run_process({"git", "rev-parse", option}, Stream::output, variables);
  if (!result || !result->succeeded) return {};
  std::error_code ignored;
  return std::filesystem::canonical(
      path_from_utf8(result->output.substr(0, result->output.find_first_of("\r\n"))), ignored);
}

std::optional<NamedRepository> find_named_repository() {
  const bool names_work_tree = std::getenv("GIT_WORK_TREE") != nullptr;
  if (!names_work_tree && std::getenv("GIT_DIR") == nullptr) return std::nullopt;
  NamedRepository named{folder_by_git("--absolute-git-dir"), folder_by_git("--show-toplevel")};
  if (named.work_tree.empty()) return std::nullopt;
  // A hook that has entered a subfolder still has GIT_DIR, by which git would take that folder for the top.
  if (!names_work_tree && named.git_folder == folder_by_git("--absolute-git-dir", {{"GIT_DIR", ""}})) {
    return std::nullopt;
  }
  return named;
}

}  // namespace

const std::optional<NamedRepository>& named_repository() {
  static const std::optional<NamedRepository> named = find_named_repository();
  return named;
}

void require_usable_git_dir(const std::string& flag) {
  // Hooks are given a relative one, which leads nowhere once they have left their folder.
  const char* git_dir = std::getenv("GIT_DIR");
  if (git_dir == nullptr || !Path(git_dir).is_absolute() || !folder_by_git("--show-toplevel").empty()) return;
  fail(ErrorCode::usage, "{}: git finds no repository with a work tree at GIT_DIR; unset it, or correct it",
       flag);
}

}  // namespace riglint
