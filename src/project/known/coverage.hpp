// A baseline may only call an entry stale, or drop it, if this run could have found it. So each linted file
// is described by what the run looked at: its checks, clips, skin and rate.
#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "project/known/apply_baseline.hpp"

namespace riglint {

using EntryIdentity = decltype(BaselineEntry().identity());
using EntryMap = std::map<EntryIdentity, BaselineEntry>;

EntryMap by_identity(const std::vector<BaselineEntry>& entries);

/// A borrowed clip goes by `clip_file` and its name there. With no `clip_file`, it goes by its name in the
/// rig.
BaselineEntry baseline_entry(const Finding& finding, const std::string& file, const std::string& clip_file);

/// A file that was linted, as a baseline sees it.
class FileCoverage {
 public:
  FileCoverage(const FileResult& file, const Target& target, const BaselineScope& scope);

  [[nodiscard]] const std::string& path() const { return path_; }
  /// The clip files that are linted on this rig, and not alone.
  [[nodiscard]] const std::set<std::string>& stands_for() const { return stands_for_; }
  [[nodiscard]] bool saw_every_clip() const { return every_clip_; }

  [[nodiscard]] BaselineEntry entry_for(const Finding& finding) const;
  [[nodiscard]] bool could_show(const BaselineEntry& entry) const;

 private:
  Path root_;
  std::string path_;
  bool every_clip_;
  bool usual_frames_;  // another rate may step over a short fault
  std::string skin_;
  std::set<std::string> checks_;
  std::map<std::string, std::string> clip_files_;  // from the root, by their paths as shown; "" for its own
  std::set<std::pair<std::string, std::string>> clips_;  // as entries have them: a clip file and a name
  std::set<std::string> stands_for_;
};

/// By index in `run.files`, for the scope's targets that could be read.
std::map<std::size_t, FileCoverage> coverage_of(const RunResult& run, const BaselineScope& scope);

}  // namespace riglint
