#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "project/git/git.hpp"
#include "support/file_source.hpp"
#include "support/lazy.hpp"

namespace riglint {

/// The stored files of one commit, by their hashes, all through one `git cat-file`. Several threads may use
/// it at once. What is not at hand is an `InputError` that says how to fetch it.
class GitObjects {
 public:
  /// `place` tells the user where to run the commands that errors advise; empty for their own repository.
  GitObjects(Git git, std::string commit, std::string place)
      : git_(std::move(git)), commit_(std::move(commit)), place_(std::move(place)) {}

  /// As git stores it.
  [[nodiscard]] std::string blob(const std::string& hash) const;
  /// The same, but for a Git LFS pointer the file that it stands for.
  [[nodiscard]] File file(const std::string& hash) const;

 private:
  [[nodiscard]] File lfs_file(const std::string& pointer) const;

  Git git_;
  std::string commit_;
  std::string place_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<Conversation> cat_file_;
  Lazy<Path> lfs_folder_;
};

}  // namespace riglint
