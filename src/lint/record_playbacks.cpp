#include "lint/record_playbacks.hpp"

#include <algorithm>

#include "lint/lint_file.hpp"
#include "lint/playback.hpp"
#include "support/text.hpp"

namespace riglint {

void record_playbacks(RunResult& run, std::span<const Target> targets, const LintOptions& options,
                      ThreadPool& pool) {
  LintOptions with_curves = options;
  with_curves.curves = true;
  for (const Target& target : targets) {
    const auto file = std::ranges::find(run.files, valid_utf8(path_text(target.path)), &FileResult::path);
    if (file == run.files.end() || file->findings.empty()) continue;
    if (auto again = lint_file(target, with_curves, {pool}))
      file->playback = std::make_shared<Playback>(Playback{std::move(again->clips)});
  }
}

}  // namespace riglint
