#include "support/watched_files.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <set>
#include <tuple>

#include "support/error.hpp"

namespace riglint {

/// All that was seen of one file. If it changed between two looks, no content can agree with both.
struct Sightings {
  Path path;
  std::set<std::size_t> sizes;
  std::set<std::tuple<std::size_t, std::size_t, std::size_t>> ranges;  // offset, length and hash
};

namespace {

void require_as_seen(const Sightings& seen, const Files& files, const Path& now_at) {
  const auto agrees = [&]() {
    try {
      const File file = files.open(now_at);
      return seen.sizes == std::set{file.size()} && std::ranges::all_of(seen.ranges, [&](const auto& range) {
               const auto [offset, length, hash] = range;
               return std::hash<std::string>{}(file.read(offset, length)) == hash;
             });
    } catch (const InputError&) {
      return false;
    }
  };
  if (agrees()) return;
  fail(ErrorCode::unreadable, "{} changed while riglint was at work, so nothing was written; run it again",
       path_text(seen.path));
}

}  // namespace

struct WatchedFiles::Reads {
  std::mutex mutex;
  std::map<Path, Sightings> by_file;  // by absolute path
};

WatchedFiles::WatchedFiles(const Files& below) : below_(below), reads_(std::make_shared<Reads>()) {}

File WatchedFiles::open(const Path& path) const {
  const File file = below_.open(path);
  const std::lock_guard lock(reads_->mutex);
  Sightings* seen = &reads_->by_file.try_emplace(absolute_path(path), Sightings{path}).first->second;
  seen->sizes.insert(file.size());
  return {file.size(), [file, seen, reads = reads_](std::size_t offset, std::size_t length) {
            std::string bytes = file.read(offset, length);
            const std::size_t hash = std::hash<std::string>{}(bytes);
            const std::lock_guard recording(reads->mutex);
            seen->ranges.emplace(offset, length, hash);
            return bytes;
          }};
}

std::vector<Path> WatchedFiles::opened() const {
  const std::lock_guard lock(reads_->mutex);
  std::vector<Path> files;
  for (const auto& [absolute, seen] : reads_->by_file) files.push_back(absolute);
  return files;
}

void WatchedFiles::require_unchanged() const {
  const std::lock_guard lock(reads_->mutex);
  for (const auto& [absolute, seen] : reads_->by_file) require_as_seen(seen, below_, seen.path);
}

void WatchedFiles::require_unchanged(const Path& path, const Path& moved_to) const {
  const std::lock_guard lock(reads_->mutex);
  const auto found = reads_->by_file.find(absolute_path(path));
  if (found != reads_->by_file.end()) require_as_seen(found->second, below_, moved_to);
}

}  // namespace riglint
