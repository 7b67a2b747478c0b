#pragma once

#include <optional>
#include <vector>

#include "cli/commands.hpp"
#include "report/report.hpp"

namespace riglint {

/// The reports that one run writes.
class Outputs {
 public:
  /// Fails on an unknown format, or a file that cannot be a report's, before any work is done.
  explicit Outputs(const OutputArguments& arguments);

  [[nodiscard]] std::optional<FailOn> fail_on() const;
  [[nodiscard]] bool need_playback() const;

  /// Fails where a report would be written over this file, which the run reads or writes itself.
  void keep_off(const Path& file) const;

  /// Writes every report, even if one fails; then says what could not be linted.
  [[nodiscard]] ExitStatus deliver(const RunResult& run) const;

 private:
  struct Output {
    const ReportFormat* format;
    std::optional<Path> file;  // else standard output
  };
  void add(std::string_view format, std::string_view file);

  const OutputArguments& arguments_;
  std::vector<Output> outputs_;
};

}  // namespace riglint
