// CI systems differ in syntax, and not in what they should be told. Their reports are written from this one
// list.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "lint/result.hpp"

namespace riglint {

/// One thing that a CI system should show: a finding, or something that was not checked.
struct Annotation {
  enum class Kind : std::uint8_t { not_linted, finding, not_simulated, notice, skipped };

  Kind kind = Kind::finding;
  Severity severity = Severity::note;
  std::string rule;  // a check's id, or the kind's own name
  std::string path;  // from the repository's root, unescaped; empty for the run as a whole
  int line = 1;
  std::vector<std::string> text;  // lines, each already through `printable`
  std::string fingerprint;        // unique in the run
  const Finding* finding = nullptr;
};

/// The rule of every file that could not be linted.
constexpr std::string_view not_linted_rule = "not-linted";

/// Worst first, without quiet notes. With `fold_clips`, one cause's findings in a file make one annotation.
std::vector<Annotation> annotations_of(const RunResult& run, bool fold_clips);

/// A finding in a borrowed clip belongs on the file that has its keys.
void point_at_other_file(const Finding& finding, Annotation& annotation);

/// Where and what, what else it touches, and the fix; each line through `printable`.
std::vector<std::string> finding_lines(const Finding& finding);

}  // namespace riglint
