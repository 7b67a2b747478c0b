#include "support/file_source.hpp"

#include <algorithm>
#include <memory>

#include "support/capacity.hpp"
#include "support/error.hpp"

namespace riglint {
namespace {

class DiskFiles final : public Files {
 public:
  /// A link that leads nowhere counts, so that opening it says what is wrong.
  [[nodiscard]] bool has(const Path& path) const override {
    std::error_code ignored;
    return std::filesystem::exists(std::filesystem::symlink_status(path, ignored));
  }

  /// No handle is kept between reads, since a rig may name more files than a process may hold open.
  [[nodiscard]] File open(const Path& path) const override {
    return {regular_file_size(path),
            [path](std::size_t offset, std::size_t length) { return read_range(path, offset, length); }};
  }
};

/// Names are sorted a folder at a time, which is far quicker than whole paths are. Links to folders are not
/// entered.
void add_files_on_disk(const Path& folder, const std::function<bool(const Path&)>& enters,
                       std::vector<Path>& found) {
  std::vector<std::filesystem::directory_entry> entries;
  std::error_code error;
  for (std::filesystem::directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
    entries.push_back(*at);
  }
  std::ranges::sort(entries,
                    [](const auto& a, const auto& b) { return a.path().native() < b.path().native(); });
  for (const std::filesystem::directory_entry& entry : entries) {
    if (!entry.is_directory(error)) {
      found.push_back(entry.path());
    } else if (!entry.is_symlink(error) && enters(entry.path())) {
      add_files_on_disk(entry.path(), enters, found);
    }
  }
}

}  // namespace

File::File(std::string bytes)
    : size_(bytes.size()),
      reader_([kept = std::make_shared<std::string>(std::move(bytes))](
                  std::size_t offset, std::size_t length) { return kept->substr(offset, length); }) {}

std::string File::read(std::size_t offset, std::size_t length) const {
  offset = std::min(offset, size_);
  length = std::min(length, size_ - offset);
  capacity::require(static_cast<double>(length), capacity::file_bytes, "too large");
  return reader_(offset, length);
}

File File::part(std::size_t offset, std::size_t length) const {
  return {length, [whole = *this, offset](std::size_t at, std::size_t count) {
            return whole.read(offset + at, count);
          }};
}

const Files& disk_files() {
  static const DiskFiles disk;
  return disk;
}

std::vector<Path> files_under(const Files& files, const Path& folder,
                              const std::function<bool(const Path&)>& enters) {
  const Path top = absolute_path(folder);
  std::vector<Path> found;
  if (std::optional<std::vector<Path>> all = files.paths()) {
    for (Path& path : *all) {
      Path above = path.parent_path();
      while (above.native().size() > top.native().size() && enters(above)) above = above.parent_path();
      if (above == top) found.push_back(std::move(path));
    }
    return found;
  }
  add_files_on_disk(top, enters, found);
  return found;
}

void MemoryFiles::add(const Path& path, std::string bytes) {
  files_.insert_or_assign(absolute_path(path), File(std::move(bytes)));
}

std::optional<std::vector<Path>> MemoryFiles::paths() const {
  std::vector<Path> all;
  all.reserve(files_.size());
  for (const auto& [path, file] : files_) all.push_back(path);
  return all;
}

File MemoryFiles::open(const Path& path) const {
  const auto found = files_.find(absolute_path(path));
  if (found == files_.end()) fail(ErrorCode::unreadable, "no such file");
  return found->second;
}

}  // namespace riglint
