#pragma once

#include <span>
#include <vector>

#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "project/apply_baseline.hpp"

namespace riglint {

/// What --baseline or --write-baseline asks for, if either was given.
class BaselineFile {
 public:
  /// Fails on a file that cannot be read, or must not be written, before any work is done.
  BaselineFile(const CheckArguments& arguments, const Outputs& outputs, std::span<const Path> art);

  /// Writes the file if asked to; then sets the run's known findings aside.
  void apply(RunResult& run, std::span<const Target> targets, const LintOptions& options);

 private:
  void write(const RunResult& run, const BaselineScope& scope);

  Path path_;
  Path root_;
  bool writes_;
  std::vector<BaselineEntry> entries_;
};

}  // namespace riglint
