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

/// For what is no fault by a check's own rules, where the headline needs no reason added.
constexpr Mitigation no_fault{.at_most = Severity::note, .is_firm = true};

/// The one way to lower a severity, and to make a note quiet. A firm reason holds at once. Of the others,
/// the strongest waits for `conclude`, and of equals the first: the configuration may yet overrule it.
void mitigate(Finding& finding, const Mitigation& mitigation);

/// What the eye allows. With no mesh, nothing shows that a fault can be seen, so it is no error.
Mitigation by_sight(std::optional<double> displacement);

/// The severity that a finding has once its mitigation is applied.
inline Severity mitigated_severity(const Finding& finding) {
  return std::min(finding.severity, finding.mitigation.at_most);
}

/// Applies the mitigation that waits, and tells how far the picture moves.
void conclude(Finding& finding);

}  // namespace riglint
