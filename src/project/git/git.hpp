#pragma once

#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "project/git/process.hpp"
#include "support/files.hpp"

namespace riglint {

/// Runs git in one repository, with the network shut off. Throws `InputError`.
class Git {
 public:
  /// Errors start with `flag`, the one that called for git.
  Git(Path folder, std::string flag);

  [[nodiscard]] const Path& folder() const { return folder_; }
  /// The same for another work tree.
  [[nodiscard]] Git in(const Path& folder) const { return {folder, flag_}; }
  /// The same for a `.git` folder whose work tree may be gone.
  [[nodiscard]] Git in_store(const Path& git_folder) const;

  [[nodiscard]] ProcessResult attempt(const std::vector<std::string>& command,
                                      Stream kept = Stream::output) const;
  /// The first line of output, or nothing if the command fails.
  [[nodiscard]] std::string answer(const std::vector<std::string>& command) const;
  /// The output of a command with `-z`, which must succeed. `advice` ends the error if it does not.
  [[nodiscard]] std::vector<std::string> records(const std::vector<std::string>& command,
                                                 std::string_view advice = "") const;
  [[nodiscard]] std::unique_ptr<Conversation> converse(const std::vector<std::string>& command) const;

  /// The commit at which HEAD's history left `ref`'s. Before the first commit, HEAD gives the empty tree.
  /// Errors say what to do.
  [[nodiscard]] std::string merge_base(const std::string& ref) const;

  /// Leaves a partial clone free to fetch what a command needs.
  void allow_fetching();

 private:
  [[nodiscard]] std::vector<std::string> in_full(std::vector<std::string> command) const;

  Path folder_;
  std::string flag_;
  Variables variables_;
};

/// As much of a commit's hash as a message shows.
std::string short_hash(const std::string& commit);

/// How to get, in a partial clone, the objects of a commit that HEAD lacks.
std::string partial_clone_advice(const std::string& commit);

/// The work trees that these paths are in. For a submodule under the working folder's repository, it is that
/// repository, if it knows `ref`. Throws `InputError` for a path that is in none.
std::set<Path> work_trees_of(std::span<const Path> paths, const std::string& flag, const std::string& ref);

/// What was added, edited or deleted in a work tree since it branched from `ref`, committed or not. A rename
/// gives both names, and a submodule its folder. Throws `InputError`, saying what to do, as for a changed
/// submodule at or around `paths` that has not been brought up to date.
std::vector<Path> changed_since(const Path& work_tree, const std::string& ref, std::span<const Path> paths);

/// The same since a commit. Nothing in the repository is written.
std::vector<Path> differing_since(const Git& git, const std::string& commit);

}  // namespace riglint
