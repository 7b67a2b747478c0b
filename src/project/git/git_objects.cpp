// LFS objects are read where git-lfs keeps them. That needs no git-lfs, no process for each file, and cannot
// reach for the network.
#include "project/git/git_objects.hpp"

#include <sstream>

#include "support/capacity.hpp"
#include "support/error.hpp"

namespace riglint {

std::string GitObjects::blob(const std::string& hash) const {
  const std::lock_guard lock(mutex_);
  // Kept only after a whole answer. A partial clone's git dies of a missing object.
  std::unique_ptr<Conversation> git =
      cat_file_ ? std::move(cat_file_) : git_.converse({"cat-file", "--batch"});
  std::istringstream header(git->ask(hash).value_or(""));  // "HASH blob SIZE", or "HASH missing"
  std::string word;
  std::size_t size = 0;
  if (header >> word >> word >> size) {
    capacity::require(static_cast<double>(size), capacity::file_bytes, "too large");
    if (std::optional<std::string> bytes = git->read(size); bytes && git->read(1)) {
      cat_file_ = std::move(git);
      return std::move(*bytes);
    }
  }
  fail(ErrorCode::unreadable, "git does not have its content{}{}; in any other, `git fsck` shows the damage",
       place_, partial_clone_advice(commit_));
}

File GitObjects::file(const std::string& hash) const {
  constexpr std::size_t longest_pointer = 1024;  // by the Git LFS specification
  std::string bytes = blob(hash);
  const bool is_pointer = bytes.size() < longest_pointer && bytes.starts_with("version https://git-lfs.");
  return is_pointer ? lfs_file(bytes) : File(std::move(bytes));
}

File GitObjects::lfs_file(const std::string& pointer) const {
  std::map<std::string, std::string> fields;
  std::istringstream lines(pointer);
  for (std::string key; lines >> key;) {
    if (key.starts_with("ext-")) {
      fail(ErrorCode::unsupported, "it is stored through a Git LFS extension, which riglint does not run");
    }
    lines >> fields[key];
  }
  constexpr std::string_view method = "sha256:";
  constexpr std::size_t digits = 64;
  const std::string hash = fields["oid"].starts_with(method) ? fields["oid"].substr(method.size()) : "";
  if (hash.size() != digits || hash.find_first_not_of("0123456789abcdef") != std::string::npos) {
    fail(ErrorCode::lfs_pointer, "its Git LFS pointer is damaged");
  }
  const Path& folder = lfs_folder_.get([&] {
    const std::string storage = git_.answer({"config", "--type=path", "lfs.storage"});
    return git_.folder() / path_from_utf8(git_.answer({"rev-parse", "--git-common-dir"})) /
           path_from_utf8(storage.empty() ? "lfs" : storage) / "objects";
  });
  const Path object = folder / hash.substr(0, 2) / hash.substr(2, 2) / hash;
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(object, error);
  if (error || std::to_string(size) != fields["size"]) {
    fail(ErrorCode::lfs_pointer, "its Git LFS object is {}{}; fetch it with `git lfs fetch origin {}`",
         error ? "not at hand" : "not whole", place_, commit_);
  }
  return disk_files().open(object);
}

}  // namespace riglint
