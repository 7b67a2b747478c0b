#include "project/baseline_ref.hpp"

#include <algorithm>
#include <map>

#include "project/apply_baseline.hpp"
#include "project/lint_file.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// What is known of a file: the findings of its old version, waived or not.
std::vector<Finding> old_findings(FileResult& file, const Target& target, const OldVersions& old_versions,
                                  const LintOptions& options, ThreadPool& pool) {
  const std::optional<OldVersion> old = old_versions.of(target, options);
  if (!old) return {};
  if (!old->differs) return file.findings;
  FileResult was = lint_file(old->target, options, {pool}).value_or(FileResult());
  if (was.error) {
    file.notices.push_back(fmt::format("no finding counts as known, since it could not be linted at {}: {}",
                                       valid_utf8(old_versions.name()), was.error->message));
  }
  for (Waived& waived : was.waived) was.findings.push_back(std::move(waived.finding));
  return std::move(was.findings);
}

}  // namespace

void apply_baseline_ref(RunResult& run, std::span<const Target> targets, const OldVersions& old_versions,
                        const LintOptions& options, ThreadPool& pool) {
  // Names that are not UTF-8 can be shown alike. Files and targets are then in the same order.
  std::multimap<std::string, const Target*> by_path;
  for (const Target& target : targets) by_path.emplace(valid_utf8(path_text(target.path)), &target);
  std::vector<const Target*> target_of;
  target_of.reserve(run.files.size());
  for (const FileResult& file : run.files)
    target_of.push_back(by_path.extract(by_path.lower_bound(file.path)).mapped());

  LintOptions plain = options;
  plain.curves = false;
  pool.for_each(run.files.size(), [&](std::size_t i) {
    FileResult& file = run.files[i];
    if (std::ranges::all_of(file.findings, &Finding::quiet)) return;
    try {
      set_aside(file, old_findings(file, *target_of[i], old_versions, plain, pool),
                valid_utf8(old_versions.name()));
    } catch (const InputError& error) {
      file = {file.path, file.repository_path, file.format,
              FileError{std::string(error_code_name(error.code())), valid_utf8(error.what())}, file.fail_on};
    }
  });
}

}  // namespace riglint
