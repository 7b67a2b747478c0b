#include "project/git.hpp"

#include <algorithm>

#include "project/process.hpp"
#include "support/error.hpp"

namespace riglint {
namespace {

std::string first_line(const std::string& text) { return text.substr(0, text.find_first_of("\r\n")); }

class Git {
 public:
  explicit Git(const Path& work_tree) : work_tree_(path_text(work_tree)) {}

  [[nodiscard]] ProcessResult attempt(std::vector<std::string> command, Stream kept = Stream::output) const {
    command.insert(command.begin(), {"git", "--no-optional-locks", "-C", work_tree_});
    std::optional<ProcessResult> result = run_process(command, kept);
    if (!result) fail(ErrorCode::usage, "--changed needs git, which is not on the PATH");
    return std::move(*result);
  }

  [[nodiscard]] std::string output(const std::vector<std::string>& command) const {
    ProcessResult result = attempt(command);
    if (result.succeeded) return std::move(result.output);
    // Asked again for its reason, which spares reading two pipes at once.
    std::string reason = attempt(command, Stream::errors).output;
    std::erase(reason, '\r');
    std::ranges::replace_if(
        reason, [](char c) { return c == '\n' || c == '\t'; }, ' ');
    fail(ErrorCode::usage, "--changed: git {} failed: {}", command.front(),
         reason.substr(0, reason.find_last_not_of(' ') + 1));
  }

 private:
  std::string work_tree_;
};

std::string merge_base(const Git& git, const std::string& ref) {
  const bool shallow = first_line(git.output({"rev-parse", "--is-shallow-repository"})) == "true";
  constexpr std::string_view deepen =
      "this clone is shallow, so run `git fetch --unshallow`, or check out with `fetch-depth: 0` on GitHub "
      "or `GIT_DEPTH: 0` on GitLab";
  const ProcessResult commit = git.attempt({"rev-parse", "--verify", "--quiet", ref + "^{commit}"});
  if (!commit.succeeded) {
    fail(ErrorCode::usage, "--changed {}: git knows no such commit; {}", ref,
         shallow ? deepen : "fetch it first, and name a remote's branch in full, as in origin/main");
  }
  const ProcessResult base = git.attempt({"merge-base", first_line(commit.output), "HEAD"});
  if (!base.succeeded) {
    fail(ErrorCode::usage, "--changed {}: it shares no history with HEAD; {}", ref,
         shallow ? deepen : "name the branch that this one started from");
  }
  return first_line(base.output);
}

}  // namespace

std::vector<Path> changed_since(const Path& work_tree, const std::string& ref) {
  if (ref.empty() || ref.starts_with('-')) {
    fail(ErrorCode::usage, "--changed \"{}\": expected a branch, tag or commit, such as origin/main", ref);
  }
  const Git git(work_tree);
  const std::string base = merge_base(git, ref);
  const std::string names =
      git.output({"diff", "--name-only", "-z", "--no-renames", "--ignore-submodules=none", base, "--"}) +
      git.output({"ls-files", "-z", "--others", "--exclude-standard"});
  std::vector<Path> paths;
  for (std::size_t at = 0, end = 0; (end = names.find('\0', at)) != std::string::npos; at = end + 1) {
    paths.push_back(absolute_path(work_tree / path_from_utf8(names.substr(at, end - at))));
  }
  return paths;
}

}  // namespace riglint
