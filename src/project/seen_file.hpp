#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "project/apply_baseline.hpp"

namespace riglint {

using EntryIdentity = decltype(BaselineEntry().identity());
using EntryMap = std::map<EntryIdentity, BaselineEntry>;

/// A borrowed clip goes by `clip_file` and its name there. With no `clip_file`, it goes by its name in the
/// rig.
BaselineEntry baseline_entry(const Finding& finding, const std::string& file, const std::string& clip_file);

/// A file that was linted, as a baseline sees it.
class SeenFile {
 public:
  SeenFile(const FileResult& file, const Target& target, const BaselineScope& scope);

  [[nodiscard]] const std::string& path() const { return path_; }
  /// The clip files that are linted on this rig, and not alone.
  [[nodiscard]] const std::set<std::string>& stands_for() const { return stands_for_; }

  [[nodiscard]] BaselineEntry entry_for(const Finding& finding) const;
  [[nodiscard]] bool could_show(const BaselineEntry& entry) const;

  /// Release 0.1 knew a borrowed clip by its name in the rig, which a new clip file can take over. This gives
  /// each such entry to the one finding that it fits best. Returns a notice wherever several fit alike.
  std::vector<std::string> adopt_old_entries(const FileResult& file, EntryMap& entries) const;

 private:
  [[nodiscard]] BaselineEntry entry_named(const Finding& finding, const std::string& file,
                                          const std::string& clip) const;
  void adopt(const Finding& finding, BaselineEntry old, EntryMap& entries) const;
  [[nodiscard]] std::string adopt_by_plain_name(const EntryIdentity& identity,
                                                std::vector<const Finding*> rivals, EntryMap& entries) const;

  std::string path_;
  bool every_clip_;
  bool usual_frames_;  // another rate may step over a short fault
  std::string skin_;
  std::set<std::string> checks_;
  std::map<std::string, std::string> clip_files_;  // from the root, by their paths as shown; "" for its own
  std::set<std::pair<std::string, std::string>> clips_;  // as entries have them: a clip file and a name
  std::set<std::string> names_in_rig_;
  std::set<std::string> stands_for_;
};

}  // namespace riglint
