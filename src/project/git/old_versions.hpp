// An old version is linted by today's program and settings, so any difference in its findings comes from the
// art.
#pragma once

#include <list>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "project/find/find_files.hpp"
#include "project/git/renames.hpp"
#include "project/options.hpp"
#include "support/error.hpp"

namespace riglint {

/// A rig as it was: all that it depended on, under today's name and configuration.
struct OldVersion {
  Target target;
  bool differs = false;  // in any byte of any of those files
  /// The first of them whose object is not at hand, by its name at the revision.
  std::optional<InputError> missing;
};

/// The rigs as they were where this branch left a git revision. Several threads may use it at once, and it
/// must outlive the targets that it gives. Throws `InputError`.
class OldVersions {
 public:
  /// For each repository that one of `paths` is in. Only `ref` is looked up yet. Errors start with `flag`.
  OldVersions(std::span<const Path> paths, const std::string& flag, std::string ref);

  /// For messages: the revision as it was given, but a whole hash cut short.
  [[nodiscard]] const std::string& name() const { return name_; }
  /// The hashes that the revision stands for.
  [[nodiscard]] std::string commits() const;

  /// Nothing for a file that is new.
  [[nodiscard]] std::optional<OldVersion> of(const Target& target, const LintOptions& options) const;

  /// A file as it was, and all that it then linked to. Empty for one that is new.
  [[nodiscard]] std::set<Path> links_of(const Path& file) const;

  [[nodiscard]] std::vector<Git> work_trees() const;
  /// Every file that differs from its old version, or is new, or is gone.
  [[nodiscard]] std::vector<Path> changed_files() const;
  /// The files that were at or under `path`, and are gone under any name, as the user would type them.
  [[nodiscard]] std::vector<Path> deleted_under(const Path& path) const;
  /// Whether a file of the revision was a rig. One whose content is not at hand goes by its extension.
  [[nodiscard]] bool was_rig(const Path& file) const;

 private:
  class Repository {
   public:
    Repository(Git in, const std::string& ref) : git(std::move(in)), commit(git.merge_base(ref)) {}

    [[nodiscard]] const RevisionFiles& files() const;
    [[nodiscard]] const Renames& renames() const;
    /// The deleted files, by name alone.
    [[nodiscard]] const Files& deleted() const;
    /// Where the commit has the file that is at `path` today.
    [[nodiscard]] std::optional<Path> old_path(const Path& path) const;

    const Git git;
    const std::string commit;

   private:
    Lazy<RevisionFiles> files_;
    Lazy<Renames> renames_;
    Lazy<MemoryFiles> deleted_;
  };

  [[nodiscard]] const Repository* repository_of(const Path& path) const;
  [[nodiscard]] static std::vector<ClipFile> old_clip_files(const Repository& repository,
                                                            const Target& target, const LintOptions& options,
                                                            bool& came_or_went);
  /// Compares all that the two versions depend on, path by path.
  void compare(const RevisionFiles& files, const Target& today, const LintOptions& options,
               OldVersion& version) const;

  std::string name_;
  std::list<Repository> repositories_;  // the innermost first
};

}  // namespace riglint
