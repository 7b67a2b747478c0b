#include "project/known/baseline_ref.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "lint/settle.hpp"
#include "project/diff_files.hpp"
#include "project/find/shown_paths.hpp"
#include "project/known/apply_baseline.hpp"
#include "project/lint_file.hpp"
#include "project/scenes/lint_scene.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// The file's findings that go on from old ones under another name, as when a clip or a bone was renamed.
/// Each comes back at the largest size that it had, in any skin or scene.
std::vector<Finding> carried_over(const FileResult& file, const Target& old, const Target& target,
                                  const LintOptions& options, ThreadPool& pool) {
  const std::vector<FileDiff> diffs = diff_files({FileVersion{old}, FileVersion{target}}, options,
                                                 default_tolerance, pool, {}, ToldVariants::all);
  const auto key_of = [](const Finding& f) {
    return std::tuple(f.check, f.kind, f.clip_index, f.cause_type, f.cause_path,
                      f.scene.empty() ? 0 : f.cause_place.index, f.subject.vertices.empty() ? "" : f.skin);
  };
  std::map<decltype(key_of(Finding())), std::vector<const WorseFinding*>> lasting;
  for (const FileDiff& diff : diffs) {
    for (const auto* list : {&diff.difference.findings.worse, &diff.difference.findings.no_worse}) {
      for (const WorseFinding& each : *list) lasting[key_of(each.finding)].push_back(&each);
    }
  }
  std::vector<Finding> carried;
  for (const Finding& finding : file.findings) {
    const auto found = lasting.find(key_of(finding));
    if (found == lasting.end()) continue;
    const std::vector<const WorseFinding*>& olds = found->second;
    Finding& was = carried.emplace_back(finding);
    was.severity = std::ranges::max(olds, {}, &WorseFinding::old_severity)->old_severity;
    was.displacement = std::ranges::max(olds, {}, &WorseFinding::old_displacement)->old_displacement;
    was.value = std::ranges::max(olds, {}, [&](const WorseFinding* each) {
                  return magnitude(was.unit, each->old_value);
                })->old_value;
    was.value_elsewhere.reset();
  }
  return carried;
}

std::size_t count_of(std::span<const Finding> findings) {
  return static_cast<std::size_t>(std::ranges::count(findings, false, &Finding::quiet));
}

void set_old_findings_aside(FileResult& file, const Target& target, const OldVersions& old_versions,
                            const LintOptions& options, ThreadPool& pool) {
  const std::optional<OldVersion> old = old_versions.of(target, options);
  if (!old) return;
  if (old->missing) throw InputError(*old->missing);
  const std::string revision = valid_utf8(old_versions.name());
  const FileResult was = old->differs ? lint_file(old->target, options, {pool}).value_or(FileResult()) : file;
  if (was.error) {
    file.notices.push_back(fmt::format("no finding counts as known, since it could not be linted at {}: {}",
                                       revision, was.error->message));
  }
  const std::size_t known_before = file.baselined.size();
  set_aside(file, was.findings, revision);
  // The rigs are compared in full only where an old finding is left over that a new one could be.
  if (count_of(file.findings) > 0 && count_of(was.findings) > file.baselined.size() - known_before) {
    set_aside(file, carried_over(file, old->target, target, options, pool), revision);
  }
}

/// A fault of an instanced scene is known if that scene had it, whether or not it was instanced here then.
void set_aside_at_home(FileResult& file, const Target& target, const OldVersions& old_versions,
                       const LintOptions& options, ThreadPool& pool) {
  std::map<std::string, std::set<std::string>> known;  // fingerprints, by home
  for (const Finding& finding : file.findings) {
    if (finding.home.file.empty() || finding.quiet) continue;
    const auto [fingerprints, is_new] = known.try_emplace(finding.home.file);
    if (!is_new) continue;
    Target home = target_beside(target, path_from_utf8(finding.home.file));
    home.named = true;
    FileResult alone = lint_file(home, options, {pool}).value_or(FileResult());
    set_old_findings_aside(alone, home, old_versions, options, pool);
    for (const Finding& old : alone.baselined) fingerprints->second.insert(old.fingerprint);
  }
  if (known.empty()) return;
  std::erase_if(file.findings, [&](const Finding& finding) {
    const bool is_known = known[finding.home.file].contains(finding.fingerprint);
    if (is_known) file.baselined.push_back(finding);
    return is_known;
  });
  settle_statuses(file.clips, file.findings);
}

}  // namespace

void apply_baseline_ref(RunResult& run, std::span<const Target> targets, const OldVersions& old_versions,
                        const LintOptions& options, ThreadPool& pool) {
  // Names that are not UTF-8 can be shown alike. Files and targets are then in the same order.
  std::multimap<std::string, const Target*> by_path;
  for (const Target& target : targets) by_path.emplace(path_as_shown(target.path), &target);
  std::vector<const Target*> target_of;
  target_of.reserve(run.files.size());
  for (const FileResult& file : run.files) {
    target_of.push_back(by_path.extract(by_path.lower_bound(file.path)).mapped());
  }

  LintOptions plain = options;
  plain.curves = false;
  pool.for_each(run.files.size(), [&](std::size_t i) {
    FileResult& file = run.files[i];
    if (count_of(file.findings) == 0) return;
    try {
      set_aside_at_home(file, *target_of[i], old_versions, plain, pool);
      set_old_findings_aside(file, *target_of[i], old_versions, plain, pool);
    } catch (const InputError& error) {
      file = {file.path, file.repository_path, file.format, file_error(error.code(), error.what()),
              file.fail_on};
    }
  });
}

}  // namespace riglint
