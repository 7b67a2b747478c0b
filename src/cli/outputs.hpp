// Where reports go. Every path is checked before any work starts, so that a slip on the command line cannot
// overwrite art.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/commands.hpp"
#include "report/report.hpp"

namespace riglint {

template <typename Format>
std::vector<std::string> names_of_formats(std::span<const Format> formats) {
  std::vector<std::string> names;
  for (const Format& format : formats) names.emplace_back(format.name);
  return names;
}

/// The reports that one run writes.
class Outputs {
 public:
  /// Fails on an unknown format, or a file that cannot be a report's, before any work is done.
  explicit Outputs(const OutputArguments& arguments,
                   std::span<const std::string> formats = names_of_formats(all_report_formats()));

  [[nodiscard]] std::optional<FailOn> fail_on() const;
  [[nodiscard]] bool wants(std::string_view format) const;

  /// Fails where a report would be written over this file, which the run reads or writes itself.
  void keep_off(const Path& file) const;

  /// The same for all that a run names or reads: the paths and flags given, and what its targets need.
  void keep_off_inputs(const RigArguments& rig, std::span<const Path> named,
                       std::span<const Target> targets) const;

  /// Has the text name these flags in its commands for `fix`, and quote no line where the files on disk are
  /// not those that were linted.
  void describe_run(std::vector<std::string> fix_flags, bool quotes_lines);

  /// Writes every report, even if one fails, and returns whether all were written. `formats` are those that
  /// the constructor had the names of.
  template <typename Run>
  [[nodiscard]] bool write(std::span<const FormatOf<Run>> formats, const Run& run) const {
    return write_each([&](std::size_t format, const ReportOptions& options) {
      return formats[format].render(run, options);
    });
  }

  /// Writes the reports of `check`; then says what could not be linted.
  [[nodiscard]] ExitStatus deliver(const RunResult& run) const;

 private:
  struct Output {
    std::size_t format;
    std::optional<Path> file;  // else standard output
  };
  void add(std::string_view format, std::string_view file);
  [[nodiscard]] bool write_each(
      const std::function<std::string(std::size_t format, const ReportOptions&)>& render) const;

  const OutputArguments& arguments_;
  std::vector<std::string> formats_;
  std::vector<Output> outputs_;
  std::vector<std::string> fix_flags_;
  bool quotes_lines_ = true;
};

/// Says what could not be linted, and gives the exit status of `check`.
ExitStatus conclude_run(const RunResult& run, bool reports_were_written);

}  // namespace riglint
