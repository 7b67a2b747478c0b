// Baselines on disk. They are opened before any rig is linted, so that a bad one costs no work, and are
// written under a lock, so that shards can share one.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "project/known/apply_baseline.hpp"

namespace riglint {

/// The baselines of a run: the one that --baseline or --write-baseline names, or else for each rig the one
/// that its configuration names.
class Baselines {
 public:
  /// Fails on a file that cannot be read, or must not be written, before any work is done.
  Baselines(const CheckArguments& arguments, const Outputs& outputs, std::span<const Path> art,
            std::span<const Target> targets);

  /// The findings that the target's baseline has in it.
  [[nodiscard]] std::vector<BaselineEntry> entries_of(const Target& target) const;

  /// Writes the file if asked to; then sets the run's known findings aside.
  void apply(RunResult& run, std::span<const Target> targets, const LintOptions& options);

 private:
  struct Baseline {
    Path root;
    std::vector<BaselineEntry> entries;
  };
  [[nodiscard]] const Path& path_for(const Target& target) const;

  Path named_;  // by a flag
  bool writes_;
  std::map<Path, Baseline> by_path_;
};

}  // namespace riglint
