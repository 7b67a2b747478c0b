// Readers never touch the disk. They ask `Files`, which may be the disk, a commit, or a repair that is not
// yet written.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "support/files.hpp"
#include "support/memo.hpp"

namespace riglint {

/// One file's bytes, fetched by range. Copies are cheap, and may outlive the `Files` that opened it.
class File {
 public:
  /// Gives exactly `length` bytes, of a range that lies within the file.
  using RangeReader = std::function<std::string(std::size_t offset, std::size_t length)>;

  File(std::size_t size, RangeReader reader) : size_(size), reader_(std::move(reader)) {}
  explicit File(std::string bytes);

  [[nodiscard]] std::size_t size() const { return size_; }
  /// As much of the range as the file has.
  [[nodiscard]] std::string read(std::size_t offset = 0, std::size_t length = std::string::npos) const;
  /// A range within the file, as a file of its own. Nothing is read yet.
  [[nodiscard]] File part(std::size_t offset, std::size_t length) const;

 private:
  std::size_t size_;
  RangeReader reader_;
};

/// Where files come from. Several threads may use one at once.
class Files {
 public:
  virtual ~Files() = default;
  /// Errors, here and in `File::read`, give the cause and leave the name to the caller.
  [[nodiscard]] virtual File open(const Path& path) const = 0;
  /// Whether there is such a file, readable or not.
  [[nodiscard]] virtual bool has(const Path& path) const = 0;
  /// Every file, by absolute path and sorted. Nothing for the disk, whose folders must be walked.
  [[nodiscard]] virtual std::optional<std::vector<Path>> paths() const { return std::nullopt; }
  /// For what many rigs share and no repair changes, such as an index of ids or an image's outline.
  [[nodiscard]] virtual const Memo& memo() const { return *memo_; }

 private:
  std::shared_ptr<const Memo> memo_ = std::make_shared<Memo>();
};

/// The files at any depth in a folder, by absolute path and sorted. `enters` is asked about each subfolder.
std::vector<Path> files_under(const Files& files, const Path& folder,
                              const std::function<bool(const Path&)>& enters);

/// Regular files only.
const Files& disk_files();

class MemoryFiles final : public Files {
 public:
  void add(const Path& path, std::string bytes);
  [[nodiscard]] bool has(const Path& path) const override { return files_.contains(absolute_path(path)); }
  [[nodiscard]] File open(const Path& path) const override;
  [[nodiscard]] std::optional<std::vector<Path>> paths() const override;

 private:
  std::map<Path, File> files_;
};

}  // namespace riglint
