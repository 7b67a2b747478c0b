#include "project/known/apply_baseline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>

#include "lint/settle.hpp"
#include "project/known/coverage.hpp"
#include "support/normal_form.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// The file's entries that the run would have found, were they still true.
std::vector<BaselineEntry> stale_entries(const EntryMap& entries, const FileResult& file,
                                         const FileCoverage& seen) {
  std::set<EntryIdentity> found;
  for (const Finding& finding : file.findings) {
    if (!finding.quiet) found.insert(seen.entry_for(finding).identity());
  }
  std::vector<BaselineEntry> stale;
  for (auto at = entries.lower_bound(BaselineEntry{seen.path()}.identity());
       at != entries.end() && same_name(at->second.file, seen.path()); ++at) {
    if (!found.contains(at->first) && seen.could_show(at->second)) stale.push_back(at->second);
  }
  return stale;
}

/// The files that entries name and that are no longer there, with how many entries each has.
std::map<std::string, std::size_t> gone_files(const std::vector<BaselineEntry>& entries, const Path& root) {
  std::map<std::string, std::size_t> gone;
  for (const BaselineEntry& entry : entries) ++gone[entry.file];
  std::erase_if(gone, [&](const auto& file) {
    // A name that was not UTF-8 cannot be looked up again.
    std::error_code ignored;
    return file.first.find("\xEF\xBF\xBD") != std::string::npos ||
           std::filesystem::symlink_status(as_on_disk(root / path_from_utf8(file.first)), ignored).type() !=
               std::filesystem::file_type::not_found;
  });
  return gone;
}

/// "error of 36.9°", and how far it moved the picture if that has grown.
std::string outgrown_text(const BaselineEntry& entry, const Finding& finding, const Slack& slack) {
  std::string text(severity_name(entry.severity));
  if (!entry.holds_size) return text;
  text += " of " + value_text(entry.unit, entry.value);
  if (moves_farther(size_of(finding), entry.size(), slack)) {
    text +=
        fmt::format(", which moved {} of the height", value_text("share", entry.displacement.value_or(0)));
  }
  return text;
}

void set_known_findings_aside(FileResult& file, const EntryMap& entries,
                              const std::function<BaselineEntry(const Finding&)>& entry_for,
                              std::string_view source, const Slack& slack) {
  const std::string worse_than = fmt::format("worse than {}'s ", source);
  std::vector<Finding> failing;
  for (Finding& finding : file.findings) {
    const auto known = finding.quiet ? entries.end() : entries.find(entry_for(finding).identity());
    const bool is_worse = known != entries.end() && known->second.is_exceeded_by(finding, slack);
    if (known != entries.end()) {
      // A second look at the same source takes the place of the first.
      std::erase_if(finding.details, [&](const Detail& detail) {
        return detail.kind == Detail::Kind::baseline && detail.text.starts_with(worse_than);
      });
    }
    if (is_worse) {
      finding.add(Detail::Kind::baseline, worse_than + outgrown_text(known->second, finding, slack));
    }
    (known == entries.end() || is_worse ? failing : file.baselined).push_back(std::move(finding));
  }
  file.findings = std::move(failing);
  settle_statuses(file.clips, file.findings);
}

bool says_the_same(const BaselineEntry& a, const BaselineEntry& b) {
  constexpr double noise_share = 0.01;  // a re-export that moves a value by less makes no diff
  const double size = magnitude(a.unit, a.value);
  const double moved = a.displacement.value_or(0);
  return a.severity == b.severity && a.measure_version == b.measure_version &&
         std::abs(magnitude(b.unit, b.value) - size) <= noise_share * size &&
         a.displacement.has_value() == b.displacement.has_value() &&
         std::abs(b.displacement.value_or(0) - moved) <=
             std::max(noise_share * moved, slack_for_rounding.least_displacement);
}

}  // namespace

Path baseline_root(const Path& baseline, std::span<const Path> art) {
  const Path folder = absolute_path(baseline).parent_path();
  std::optional<Path> root = work_tree_of(folder);
  if (!root) root = work_tree_of(art.empty() ? Path(".") : art.front());
  return real_path(root.value_or(folder));
}

std::string path_from_root(const Path& file, const Path& root) {
  // The root as the file's own path names it, so that links below the root stay as they are.
  const Path whole = absolute_path(file);
  Path start = root;
  std::error_code ignored;
  for (Path above = whole; above.has_relative_path();) {
    above = above.parent_path();
    if (std::filesystem::equivalent(above, root, ignored)) start = above;
  }
  return valid_utf8(path_text(whole.lexically_proximate(start)));
}

void apply_baseline(RunResult& run, const std::vector<BaselineEntry>& entries, const BaselineScope& scope) {
  const EntryMap known = by_identity(entries);
  for (const auto& [index, seen] : coverage_of(run, scope)) {
    FileResult& file = run.files[index];
    for (const BaselineEntry& entry : stale_entries(known, file, seen)) {
      file.notices.push_back(fmt::format(
          "stale baseline entry: {} from {} in {}{} is no longer found; --write-baseline removes it",
          entry.check, entry.cause_path, entry.clip.value_or("the rest pose"),
          entry.clip_file.empty() ? "" : " of " + entry.clip_file));
    }
    set_known_findings_aside(file, known, std::bind_front(&FileCoverage::entry_for, &seen), "the baseline",
                             slack_for_edits);
  }
  for (const auto& [file, count] : gone_files(entries, scope.root)) {
    run.notices.push_back(fmt::format("stale baseline entry: {} is gone; --write-baseline removes its {}",
                                      file, counted(count, "finding")));
  }
  std::ranges::sort(run.notices);
}

void set_aside(FileResult& file, std::span<const Finding> known, std::string_view source) {
  const auto entry_for = [](const Finding& finding) {
    return baseline_entry(finding, finding.home.file, finding.clip_source.file);
  };
  std::vector<BaselineEntry> entries;
  for (const Finding& finding : known) {
    if (!finding.quiet) entries.push_back(entry_for(finding));
  }
  set_known_findings_aside(file, by_identity(entries), entry_for, source, slack_for_rounding);
}

BaselineUpdate update_baseline(const RunResult& run, const std::vector<BaselineEntry>& old,
                               const BaselineScope& scope) {
  BaselineUpdate update;
  EntryMap entries = by_identity(old);
  const std::map<std::string, std::size_t> gone = gone_files(old, scope.root);
  update.removed =
      std::erase_if(entries, [&](const auto& entry) { return gone.contains(entry.second.file); });
  std::size_t found = 0;
  std::set<std::string> not_linted_alone;
  for (const auto& [index, seen] : coverage_of(run, scope)) {
    const FileResult& file = run.files[index];
    not_linted_alone.insert(seen.stands_for().begin(), seen.stands_for().end());
    for (const BaselineEntry& entry : stale_entries(entries, file, seen)) {
      update.removed += entries.erase(entry.identity());
    }
    for (const Finding& finding : file.findings) {
      if (finding.quiet) continue;
      const BaselineEntry entry = seen.entry_for(finding);
      const auto [at, is_new] = entries.try_emplace(entry.identity(), entry);
      ++found;
      update.added += is_new ? 1 : 0;
      if (!says_the_same(at->second, entry)) {
        at->second = entry;
        ++update.changed;
      }
    }
  }
  update.removed +=
      std::erase_if(entries, [&](const auto& entry) { return not_linted_alone.contains(entry.second.file); });
  update.unseen = entries.size() - std::min(found, entries.size());
  for (auto& [identity, entry] : entries) update.entries.push_back(std::move(entry));
  return update;
}

}  // namespace riglint
