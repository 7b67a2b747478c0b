#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "project/git/git_objects.hpp"

namespace riglint {

/// The disk as it would be with a commit checked out: its files, links and submodules in place of the work
/// tree's, and all outside the work tree as it is. Nothing is written anywhere.
class RevisionFiles final : public Files {
 public:
  /// A work tree that is there today, and the commit that it had.
  struct Checkout {
    Git git;
    std::string commit;
  };

  /// `git` runs at the root of a work tree, named by its real path. Throws `InputError`.
  RevisionFiles(const Git& git, const std::string& commit);

  [[nodiscard]] File open(const Path& path) const override;
  /// Links to folders are listed as they are, and not entered.
  [[nodiscard]] std::optional<std::vector<Path>> paths() const override;

  /// Whether the commit has such a file, or a submodule that may hold it, be the content at hand or not.
  [[nodiscard]] bool has_stored(const Path& path) const;
  [[nodiscard]] bool has(const Path& path) const override {
    return is_outside(path) ? disk_files().has(path) : has_stored(path);
  }
  /// Whether a path leads out of the work tree, so that the commit has no say in it.
  [[nodiscard]] bool is_outside(const Path& path) const;
  /// The repository's own, then its submodules'.
  [[nodiscard]] const std::vector<Checkout>& checkouts() const { return checkouts_; }

 private:
  enum class Kind : std::uint8_t { file, link, absent_submodule };
  struct TreeEntry {
    Path path;
    Kind kind;
    std::string hash;
    std::shared_ptr<const GitObjects> objects;
  };

  void add_tree(const Git& git, const std::string& commit, const Path& folder);
  [[nodiscard]] std::string key_of(const Path& path) const;
  [[nodiscard]] bool is_in_work_tree(const Path& followed) const;
  [[nodiscard]] const TreeEntry* entry_at(const Path& followed) const;
  /// Where a path leads by the commit's links. It stops at an absent submodule.
  [[nodiscard]] Path follow(const Path& path) const;

  Path root_;
  bool ignores_case_;
  std::map<std::string, TreeEntry> entries_;
  std::vector<Checkout> checkouts_;
};

}  // namespace riglint
