#include "project/known/migrate_baseline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "project/known/coverage.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// The old entries of one linted file. Release 0.1 knew a borrowed clip by its name in the rig, which a new
/// clip file can take over, so each such entry is given to the one finding that it fits best.
class FileMigration {
 public:
  FileMigration(const FileResult& file, const FileCoverage& seen, EntryMap& entries)
      : file_(file), seen_(seen), entries_(entries) {}

  /// Returns the file's notices.
  std::vector<std::string> run() && {
    adopt_names_with_files();
    adopt_plain_names();
    adopt_entries_of_clip_files();
    release_sizes();
    return std::move(notices_);
  }

 private:
  /// The findings in borrowed clips that no entry is for yet.
  [[nodiscard]] std::vector<const Finding*> unknown_findings() const {
    std::vector<const Finding*> unknown;
    for (const Finding& finding : file_.findings) {
      if (finding.quiet || finding.clip_source.file.empty()) continue;
      if (!entries_.contains(seen_.entry_for(finding).identity())) unknown.push_back(&finding);
    }
    return unknown;
  }

  /// What 0.1 would have written of a finding, under that file and name.
  [[nodiscard]] EntryIdentity old_identity(const Finding& finding, const std::string& file,
                                           const std::string& clip) const {
    BaselineEntry entry = seen_.entry_for(finding);
    entry.file = file;
    entry.clip = clip;
    entry.clip_file.clear();
    return entry.identity();
  }

  /// The same, had it linted the finding's clip file alone.
  [[nodiscard]] EntryIdentity identity_in_clip_file(const Finding& finding) const {
    return old_identity(finding, seen_.entry_for(finding).clip_file, finding.clip_source.name);
  }

  [[nodiscard]] bool is_old(const EntryIdentity& identity) const {
    const auto found = entries_.find(identity);
    return found != entries_.end() && found->second.is_from_first_release();
  }

  void adopt(const Finding& finding, const EntryIdentity& identity) {
    const BaselineEntry old = entries_.at(identity);
    if (old.file == seen_.path()) entries_.erase(identity);
    BaselineEntry entry = seen_.entry_for(finding);
    entry.severity = old.severity;
    entry.value = old.value;
    entry.displacement = old.displacement;
    entry.measure_version = old.measure_version;
    entry.skin = old.skin;
    entries_.emplace(entry.identity(), entry);
  }

  /// "Scene (Jump)" says whose it is.
  void adopt_names_with_files() {
    for (const Finding* finding : unknown_findings()) {
      const std::string long_name = name_with_file(finding->clip_source);
      const bool has_plain_name = finding->clip == finding->clip_source.name;
      if (has_plain_name && std::ranges::count(file_.clips, long_name, &ClipResult::name) > 0) continue;
      const EntryIdentity wanted = has_plain_name ? old_identity(*finding, seen_.path(), long_name)
                                                  : baseline_entry(*finding, seen_.path(), "").identity();
      if (is_old(wanted)) adopt(*finding, wanted);
    }
  }

  /// "Scene" was the rig's own clip if it has one, or else that of the file that came first at the time.
  void adopt_plain_names() {
    std::map<EntryIdentity, std::vector<const Finding*>> rivals;
    for (const Finding* finding : unknown_findings()) {
      const std::string& name = finding->clip_source.name;
      const auto is_own = [&](const ClipResult& clip) {
        return clip.source.file.empty() && clip.name == name;
      };
      const EntryIdentity wanted = old_identity(*finding, seen_.path(), name);
      if (is_old(wanted) && std::ranges::none_of(file_.clips, is_own) &&
          (seen_.saw_every_clip() || finding->clip == name)) {
        rivals[wanted].push_back(finding);
      }
    }
    for (const auto& [identity, findings] : rivals) adopt_best_fit(identity, findings);
  }

  void adopt_best_fit(const EntryIdentity& identity, const std::vector<const Finding*>& rivals) {
    const BaselineEntry old = entries_.at(identity);
    const double size = magnitude(old.unit, old.value);
    // A baseline of a whole folder also has an entry for the clip file alone, which tells whose fault it was.
    std::map<std::pair<bool, double>, std::multimap<std::size_t, const Finding*>> by_misfit;
    for (const Finding* finding : rivals) {
      const double percent_off =
          std::round(100 * std::abs(magnitude(*finding) - size) / std::max(size, 1e-12));
      by_misfit[{!entries_.contains(identity_in_clip_file(*finding)), percent_off}].emplace(
          finding->clip_index.value_or(0), finding);
    }
    const auto& best_by_clip = by_misfit.begin()->second;
    adopt(*best_by_clip.begin()->second, identity);
    if (best_by_clip.size() == 1) return;
    std::vector<std::string> files;
    files.reserve(best_by_clip.size());
    for (const auto& [clip, finding] : best_by_clip) files.push_back(finding->clip_source.file);
    notices_.push_back(fmt::format(
        "the baseline has {} from {} in {}, and does not say in which of {}; it was taken for the first",
        old.check, old.cause_path, old.clip.value_or(""), listed(files, 8)));
  }

  /// What was known of the clip file alone stays known on its mesh.
  void adopt_entries_of_clip_files() {
    for (const Finding* finding : unknown_findings()) {
      const EntryIdentity wanted = identity_in_clip_file(*finding);
      if (is_old(wanted) && seen_.stands_for().contains(entries_.at(wanted).file)) adopt(*finding, wanted);
    }
  }

  /// A value that was measured in another way says nothing of growth, but its severity still does.
  void release_sizes() {
    std::size_t count = 0;
    for (const Finding& finding : file_.findings) {
      const auto known = entries_.find(seen_.entry_for(finding).identity());
      if (finding.quiet || known == entries_.end() ||
          known->second.measure_version >= finding.measure_version) {
        continue;
      }
      known->second.holds_size = false;
      ++count;
    }
    if (count == 0) return;
    notices_.push_back(
        fmt::format("the baseline holds {} by severity alone, since the size is now measured in another way; "
                    "--write-baseline records it anew",
                    counted(count, "finding")));
  }

  const FileResult& file_;
  const FileCoverage& seen_;
  EntryMap& entries_;
  std::vector<std::string> notices_;
};

}  // namespace

MigratedBaseline migrate_baseline(std::vector<BaselineEntry> entries, const RunResult& run,
                                  const BaselineScope& scope) {
  if (std::ranges::none_of(entries, &BaselineEntry::is_from_first_release)) return {std::move(entries)};
  MigratedBaseline migrated;
  EntryMap known = by_identity(entries);
  for (const auto& [index, seen] : coverage_of(run, scope)) {
    for (std::string& notice : FileMigration(run.files[index], seen, known).run()) {
      migrated.notices.emplace_back(index, std::move(notice));
    }
  }
  for (auto& [identity, entry] : known) migrated.entries.push_back(std::move(entry));
  return migrated;
}

}  // namespace riglint
