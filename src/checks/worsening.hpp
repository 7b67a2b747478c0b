// A known finding may stay, but not grow: neither in its own number, nor in how far it moves the picture.
// Whatever compares a finding with an older one draws that line here.
#pragma once

#include <algorithm>
#include <optional>

#include "checks/finding.hpp"

namespace riglint {

/// How bad a fault is, in the skins and scenes where it is as severe as it gets.
struct FaultSize {
  Severity severity = Severity::note;
  double magnitude = 0;
  std::optional<double> displacement;  // none where it is not known
};

inline double largest_value(const Finding& finding) {
  return finding.value_elsewhere.value_or(finding.value);
}

inline FaultSize size_of(const Finding& finding) {
  return {finding.severity, magnitude(finding.unit, largest_value(finding)), finding.displacement};
}

/// How far a fault may grow, and still be the same.
struct Slack {
  double magnitude_factor;
  double displacement_factor;
  double least_displacement;  // a gain of less than this share of the height is none
};

/// A re-export, or a touch to the timing, moves a value a little. Any edit of the mesh or the pose moves a
/// displacement more.
constexpr Slack slack_for_edits{1.1, 1.25, 0.005};
/// For a comparison that starts afresh with each commit, where any real slack would add up.
constexpr Slack slack_for_rounding{1.005, 1.005, 0.0005};

inline bool moves_farther(const FaultSize& now, const FaultSize& old, const Slack& slack) {
  return now.displacement && old.displacement &&
         *now.displacement > std::max(slack.displacement_factor * *old.displacement,
                                      *old.displacement + slack.least_displacement);
}

inline bool is_clearly_worse(const FaultSize& now, const FaultSize& old, const Slack& slack) {
  return now.severity > old.severity || now.magnitude > slack.magnitude_factor * old.magnitude ||
         moves_farther(now, old, slack);
}

}  // namespace riglint
