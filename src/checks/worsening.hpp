// A known finding may stay, but not grow. Whatever compares a finding with an older one draws that line here.
#pragma once

#include "checks/finding.hpp"

namespace riglint {

/// Whether a finding is more severe than it was, or larger by over a tenth.
inline bool is_clearly_worse(const Finding& finding, Severity old_severity, double old_magnitude) {
  constexpr double slack = 1.1;  // a re-export, or a touch to the timing, moves a value a little
  return finding.severity > old_severity || magnitude(finding) > slack * old_magnitude;
}

}  // namespace riglint
