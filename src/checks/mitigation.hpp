// An error is a fault that can be seen, and that nobody would mean. What can be seen but may be meant is a
// warning, and what cannot be seen is a note. A check's limits give the first verdict, and these only lower
// it.
#pragma once

#include <algorithm>
#include <optional>

#include "checks/finding.hpp"

namespace riglint {

/// As shares of the height. A generated rig's residue moves 0.1% to 0.6%, and planted faults 1.5% and more.
constexpr double least_seen_displacement = 0.01;
constexpr double least_plain_displacement = 0.02;

/// Keeps the strongest reason, and of equals the first.
void mitigate(Finding& finding, const Mitigation& mitigation);

/// What the eye allows. With no mesh there is nothing to go by, and it allows all.
Mitigation by_sight(std::optional<double> displacement);

/// The severity that a finding has once its mitigation is applied.
inline Severity mitigated_severity(const Finding& finding) {
  return std::min(finding.severity, finding.mitigation.at_most);
}

/// Lowers the severity, and ends the message with how far the picture moves and why that is excused.
void conclude(Finding& finding);

}  // namespace riglint
