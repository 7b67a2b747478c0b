// An artist may save while riglint works. Times and sizes can miss that, so what was read is remembered by
// its content, and can be read again to see whether it still holds.
#pragma once

#include <memory>
#include <optional>

#include "support/file_source.hpp"

namespace riglint {

class WatchedFiles final : public Files {
 public:
  explicit WatchedFiles(const Files& below);

  [[nodiscard]] File open(const Path& path) const override;
  [[nodiscard]] bool has(const Path& path) const override { return below_.has(path); }
  [[nodiscard]] std::optional<std::vector<Path>> paths() const override { return below_.paths(); }
  [[nodiscard]] const Memo& memo() const override { return below_.memo(); }

  /// All that have been opened, by absolute path and sorted.
  [[nodiscard]] std::vector<Path> opened() const;

  /// Fails, naming it, if any file no longer has all that was read from it.
  void require_unchanged() const;
  /// The same for one file, whose present content lies at `moved_to`. One that was never read passes.
  void require_unchanged(const Path& path, const Path& moved_to) const;

 private:
  struct Reads;

  const Files& below_;
  std::shared_ptr<Reads> reads_;  // shared with each `File`, which may outlive this
};

}  // namespace riglint
