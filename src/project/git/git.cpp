#include "project/git/git.hpp"

#include <algorithm>
#include <sstream>

#include "project/find/find_files.hpp"
#include "project/git/named_repository.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// Either keeps a partial clone from fetching. The first is quicker, and the second is known to older gits.
const Variables no_network{{"GIT_NO_LAZY_FETCH", "1"}, {"GIT_ALLOW_PROTOCOL", "none"}};

std::vector<std::string> split_at(const std::string& text, char end) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, end);) parts.push_back(part);
  return parts;
}

/// A "did you mean" for the name in a revision such as `mian~2`.
std::string nearest_ref(const Git& git, const std::string& ref) {
  const std::string name = ref.substr(0, std::min(ref.find_first_of("~^"), ref.find("@{")));
  std::vector<std::string> names =
      split_at(git.attempt({"for-each-ref", "--format=%(refname:short)"}).output, '\n');
  names.emplace_back("HEAD");
  if (std::ranges::count(names, name) > 0) return "";
  // In CI, a branch is often there only as a remote's.
  const auto remote =
      std::ranges::find_if(names, [&](const std::string& other) { return other.ends_with('/' + name); });
  return remote != names.end() ? fmt::format("; did you mean \"{}\"?", *remote) : did_you_mean(name, names);
}

/// Whether `ref` is the branch that is checked out, and that has no commit yet.
bool is_unborn(const Git& git, const std::string& ref) {
  const std::string branch = git.answer({"symbolic-ref", "--quiet", "--short", "HEAD"});
  return !branch.empty() && (ref == "HEAD" || ref == "@" || ref == branch) &&
         git.answer({"rev-parse", "--verify", "--quiet", "HEAD"}).empty();
}

/// "main" is the branch of the repository that the user is in, though its submodules may have one too.
Path repository_for(const Git& git, const std::string& ref) {
  const Path here = real_path(".");
  if (is_within(here, git.folder()) || !work_tree_of(git.folder().parent_path()) || ref.starts_with('-')) {
    return git.folder();
  }
  const std::string holder = git.answer({"rev-parse", "--show-superproject-working-tree"});
  if (holder.empty()) return git.folder();
  const Git outer = git.in(repository_for(git.in(real_path(path_from_utf8(holder))), ref));
  const bool decides = is_within(here, outer.folder()) &&
                       !outer.answer({"rev-parse", "--verify", "--quiet", ref + "^{commit}"}).empty();
  return decides ? outer.folder() : git.folder();
}

/// A pull or a switch leaves a submodule at its old commit, whose rigs are not the ones that the branch
/// brings.
void require_current_submodules(const Git& git, const std::string& base, std::span<const Path> paths) {
  std::error_code ignored;
  if (!std::filesystem::exists(git.folder() / ".gitmodules", ignored)) return;
  // Each is ":MODE MODE HASH HASH STATUS", and then a name.
  const std::vector<std::string> records =
      git.records({"diff-index", "--cached", "-z", "--no-renames", "--ignore-submodules=none", base, "--"});
  for (std::size_t i = 0; i + 1 < records.size(); i += 2) {
    const std::vector<std::string> fields = split_at(records[i], ' ');
    const Path folder = git.folder() / path_from_utf8(records[i + 1]);
    const auto overlaps = [&](const Path& path) {
      return is_within(real_path(path), folder) || is_within(folder, real_path(path));
    };
    if (fields.at(1) != "160000" || !std::filesystem::exists(folder / ".git", ignored) ||
        std::ranges::none_of(paths, overlaps) ||
        git.in(folder).attempt({"merge-base", "--is-ancestor", fields.at(3), "HEAD"}).succeeded) {
      continue;
    }
    fail(ErrorCode::usage,
         "--changed: the submodule {} is not at commit {}, which this branch brings; run `git submodule "
         "update --recursive`",
         records[i + 1], short_hash(fields[3]));
  }
}

}  // namespace

Git::Git(Path folder, std::string flag)
    : folder_(std::move(folder)), flag_(std::move(flag)), variables_(no_network) {
  // A hook sets these for its own repository, which a submodule is not.
  variables_.insert({{"GIT_DIR", ""}, {"GIT_WORK_TREE", ""}, {"GIT_INDEX_FILE", ""}});
  if (const std::optional<NamedRepository>& named = named_repository();
      named && named->work_tree == real_path(folder_)) {
    variables_["GIT_DIR"] = path_text(named->git_folder);
    variables_["GIT_WORK_TREE"] = path_text(named->work_tree);
  }
}

Git Git::in_store(const Path& git_folder) const {
  Git git = in(git_folder);
  git.variables_["GIT_DIR"] = git.variables_["GIT_WORK_TREE"] = ".";
  return git;
}

void Git::allow_fetching() {
  for (const auto& [name, value] : no_network) variables_.erase(name);
}

std::vector<std::string> Git::in_full(std::vector<std::string> command) const {
  command.insert(command.begin(), {"git", "--no-optional-locks", "-C", path_text(folder_)});
  return command;
}

ProcessResult Git::attempt(const std::vector<std::string>& command, Stream kept) const {
  std::optional<ProcessResult> result = run_process(in_full(command), kept, variables_);
  if (!result) fail(ErrorCode::usage, "{} needs git, which is not on the PATH", flag_);
  return std::move(*result);
}

std::string Git::answer(const std::vector<std::string>& command) const {
  const ProcessResult result = attempt(command);
  return result.succeeded ? result.output.substr(0, result.output.find_first_of("\r\n")) : "";
}

std::vector<std::string> Git::records(const std::vector<std::string>& command,
                                      std::string_view advice) const {
  const ProcessResult result = attempt(command);
  if (result.succeeded) return split_at(result.output, '\0');
  // Asked again for its reason, which spares reading two pipes at once.
  std::string reason = attempt(command, Stream::errors).output;
  std::erase(reason, '\r');
  std::ranges::replace_if(
      reason, [](char c) { return c == '\n' || c == '\t'; }, ' ');
  fail(ErrorCode::usage, "{}: git {} failed: {}{}", flag_, command.front(),
       reason.substr(0, reason.find_last_not_of(' ') + 1), advice);
}

std::unique_ptr<Conversation> Git::converse(const std::vector<std::string>& command) const {
  return std::make_unique<Conversation>(in_full(command), variables_);
}

std::string Git::merge_base(const std::string& ref) const {
  if (ref.empty() || ref.starts_with('-')) {
    fail(ErrorCode::usage, "{} \"{}\": expected a branch, tag or commit, such as origin/main", flag_, ref);
  }
  const bool shallow = records({"rev-parse", "--is-shallow-repository"}).at(0).starts_with("true");
  constexpr std::string_view deepen =
      "this clone is shallow, so run `git fetch --unshallow`, or check out with `fetch-depth: 0` on GitHub "
      "or `GIT_DEPTH: 0` on GitLab";
  const std::string commit = answer({"rev-parse", "--verify", "--quiet", ref + "^{commit}"});
  if (commit.empty() && is_unborn(*this, ref)) return answer({"hash-object", "-t", "tree", "--stdin"});
  if (commit.empty()) {
    fail(ErrorCode::usage, "{} {}: git knows no such commit; {}{}", flag_, ref,
         shallow ? deepen : "fetch it first, and name a remote's branch in full, as in origin/main",
         nearest_ref(*this, ref));
  }
  std::string base = answer({"merge-base", commit, "HEAD"});
  if (base.empty()) {
    fail(ErrorCode::usage, "{} {}: it shares no history with HEAD; {}", flag_, ref,
         shallow ? deepen : "name the branch that this one started from");
  }
  return base;
}

std::string short_hash(const std::string& commit) { return commit.substr(0, 12); }

std::string partial_clone_advice(const std::string& commit) {
  return fmt::format("; in a partial clone, run `git diff --stat {}` to fetch the old files",
                     short_hash(commit));
}

std::set<Path> work_trees_of(std::span<const Path> paths, const std::string& flag, const std::string& ref) {
  require_usable_git_dir(flag);
  std::set<Path> work_trees;
  for (const Path& path : paths) {
    std::optional<Path> work_tree = work_tree_of(real_path(path));
    if (!work_tree) work_tree = work_tree_of(path);
    if (!work_tree) {
      fail(ErrorCode::usage, "{}: {} is not in a git repository", flag, path_text(absolute_path(path)));
    }
    work_trees.insert(real_path(*work_tree));
  }
  std::set<Path> deciding;
  for (const Path& work_tree : work_trees) deciding.insert(repository_for(Git(work_tree, flag), ref));
  return deciding;
}

std::vector<Path> changed_since(const Path& work_tree, const std::string& ref, std::span<const Path> paths) {
  Git git(work_tree, "--changed");
  git.allow_fetching();
  const std::string base = git.merge_base(ref);
  require_current_submodules(git, base, paths);
  return differing_since(git, base);
}

std::vector<Path> differing_since(const Git& git, const std::string& commit) {
  std::vector<std::string> names = git.records({"diff-index", "--cached", "--name-only", "-z", "--no-renames",
                                                "--ignore-submodules=none", commit, "--"},
                                               partial_clone_advice(commit));
  // `git diff` would rewrite the index, and `git diff-index` would list files that were only touched. Each
  // record is a letter for the index, one for the work tree, a space and a name.
  for (const std::string& record : git.records({"status", "--porcelain", "-z", "--no-renames",
                                                "--untracked-files=all", "--ignore-submodules=none"})) {
    if (record.at(1) != ' ') names.push_back(record.substr(3));
  }
  std::vector<Path> paths;
  paths.reserve(names.size());
  for (const std::string& name : names) paths.push_back(absolute_path(git.folder() / path_from_utf8(name)));
  return paths;
}

}  // namespace riglint
