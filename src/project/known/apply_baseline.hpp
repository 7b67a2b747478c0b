// A known finding is matched by what it is, never by its words or its frames, and passes until it is clearly
// worse. Entries must be in today's form: see migrate_baseline.hpp.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "lint/result.hpp"
#include "project/find/find_files.hpp"
#include "project/known/baseline.hpp"
#include "project/options.hpp"

namespace riglint {

/// Where a baseline's paths start: the repository that it is in, else the one that the art is in, else its
/// own folder. None of them depends on the working folder.
Path baseline_root(const Path& baseline, std::span<const Path> art);

/// A file as the entries of a baseline name it.
std::string path_from_root(const Path& file, const Path& root);

/// What a run looked at, which decides the entries that it can speak for.
struct BaselineScope {
  Path root;
  std::span<const Target> targets;
  const LintOptions& options;
};

/// Moves known findings to their file's `baselined`, marks those that got worse, and adds a notice for each
/// entry that the run could have found and did not.
void apply_baseline(RunResult& run, const std::vector<BaselineEntry>& entries, const BaselineScope& scope);

/// The same for one file, given the findings of another version of it, which `source` names in messages.
/// This program measured both, so only rounding is allowed for.
void set_aside(FileResult& file, std::span<const Finding> known, std::string_view source);

struct BaselineUpdate {
  std::vector<BaselineEntry> entries;  // sorted
  std::size_t added = 0;
  std::size_t changed = 0;
  std::size_t removed = 0;
  std::size_t unseen = 0;  // kept, since the run could not have found them
};

/// The run's findings, and those of `old` that the run cannot speak for.
BaselineUpdate update_baseline(const RunResult& run, const std::vector<BaselineEntry>& old,
                               const BaselineScope& scope);

}  // namespace riglint
