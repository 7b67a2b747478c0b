#pragma once

#include <map>
#include <string>

#include "support/file_source.hpp"

namespace riglint {

/// Other files as they would be after some writes. Copies are cheap.
class OverlayFiles final : public Files {
 public:
  struct Change {
    Path path;  // as it was given: past a linked folder, ".." leads elsewhere than its absolute form does
    File file;
  };

  explicit OverlayFiles(const Files& below) : below_(&below) {}

  void put(const Path& path, std::string bytes) {
    changed_.insert_or_assign(absolute_path(path), Change{path, File(std::move(bytes))});
  }
  /// By absolute path.
  [[nodiscard]] const std::map<Path, Change>& changed() const { return changed_; }

  [[nodiscard]] File open(const Path& path) const override {
    const auto found = changed_.find(absolute_path(path));
    return found == changed_.end() ? below_->open(path) : found->second.file;
  }
  [[nodiscard]] bool has(const Path& path) const override {
    return changed_.contains(absolute_path(path)) || below_->has(path);
  }
  [[nodiscard]] std::optional<std::vector<Path>> paths() const override { return below_->paths(); }
  [[nodiscard]] const Memo& memo() const override { return below_->memo(); }

 private:
  const Files* below_;
  std::map<Path, Change> changed_;
};

}  // namespace riglint
