#pragma once

#include <map>
#include <string>

#include "support/file_source.hpp"

namespace riglint {

/// Other files as they would be after some writes. Copies are cheap.
class OverlayFiles final : public Files {
 public:
  explicit OverlayFiles(const Files& below) : below_(&below) {}

  void put(const Path& path, std::string bytes) {
    changed_.insert_or_assign(absolute_path(path), File(std::move(bytes)));
  }
  /// By absolute path.
  [[nodiscard]] const std::map<Path, File>& changed() const { return changed_; }

  [[nodiscard]] File open(const Path& path) const override {
    const auto found = changed_.find(absolute_path(path));
    return found == changed_.end() ? below_->open(path) : found->second;
  }
  [[nodiscard]] std::optional<std::vector<Path>> paths() const override { return below_->paths(); }

 private:
  const Files* below_;
  std::map<Path, File> changed_;
};

}  // namespace riglint
