// One run of `riglint diff`, as its reports read it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compare/difference.hpp"
#include "lint/result.hpp"

namespace riglint {

struct DiffPlayback;

/// Two versions of one file, in one skin or scene.
struct FileDiff {
  std::optional<std::string> old_path;  // as the user would type it; none for a file that was added
  std::optional<std::string> new_path;  // none for one that was removed
  std::string repository_path;          // of the newest version: see `FileResult`
  std::string skin;                     // empty where the format has none
  std::string scene;                    // empty where the file has only one
  std::optional<FileError> error;       // its message names the file
  RigDifference difference;
  std::vector<SettingUse> clip_uses;             // one for each `--clip`, and each name in a mix
  std::shared_ptr<const DiffPlayback> playback;  // null unless it was recorded

  [[nodiscard]] const std::string& path() const { return new_path ? *new_path : *old_path; }
};

enum class FileStatus : std::uint8_t { same, changed, added, removed, unrelated, not_compared };

/// `changed` takes in all that a report tells of, such as a new finding or parent, which `differs` does not.
FileStatus status_of(const FileDiff& file);
std::string_view file_status_name(FileStatus status);

struct DiffRun {
  double tolerance = default_tolerance;
  std::vector<FileDiff> files;
  std::vector<std::string> notices;
};

/// What kept the run from comparing all that it was asked to: a message for each.
std::vector<std::string> problems_of(const DiffRun& run);

/// Whether a file came or went, or its rig `differs`.
bool differs(const DiffRun& run);

}  // namespace riglint
