#include "project/lint_files.hpp"

#include <algorithm>
#include <atomic>

#include "project/lint_file.hpp"
#include "project/scenes/identity.hpp"

namespace riglint {

std::vector<FileResult> lint_files(std::span<const Target> targets, const LintOptions& options,
                                   ThreadPool& pool, const Progress& progress) {
  std::vector<std::optional<FileResult>> results(targets.size());
  pool.for_each(targets.size(), [&](std::size_t i) {
    std::atomic<double> left = 1;
    const auto advance = [&](double share) {
      left -= share;
      progress(targets[i], share);
    };
    advance(0);
    results[i] = lint_file(targets[i], options, {pool, advance});
    advance(left);
  });
  std::vector<FileResult> files;
  for (std::optional<FileResult>& result : results) {
    if (result) files.push_back(std::move(*result));
  }
  // As they are shown, which is all that `merge_runs` has to sort by.
  std::ranges::stable_sort(files, {}, &FileResult::path);
  report_once(files);
  return files;
}

}  // namespace riglint
