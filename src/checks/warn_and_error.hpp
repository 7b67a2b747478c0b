// For checks with a `warn` and an `error` limit. Two of them compare the file's picture with another, and
// share the limits themselves.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "checks/check.hpp"
#include "checks/mitigation.hpp"
#include "support/text.hpp"

namespace riglint {

/// Where a finding starts. A lower `error` brings it down too.
inline double warn_limit(const Limits& limits) { return std::min(limits.at("warn"), limits.at("error")); }

/// Gives a finding that is past `warn_limit` its severity and its limit, by its value.
inline void grade(Finding& finding, const Limits& limits) {
  const bool is_error = finding.value > limits.at("error");
  finding.severity = is_error ? Severity::error : Severity::warning;
  finding.limit = is_error ? limits.at("error") : warn_limit(limits);
}

inline constexpr std::array difference_limits{
    Limit{"warn", least_seen_displacement, "share of the height above which a difference is a warning"},
    Limit{"error", least_plain_displacement,
          "share of the height above which it is an error; unless set, at least warn", "warn"},
};

inline std::vector<LimitLine> difference_lines(const ClipRun& /*run*/, const Limits& limits) {
  return {{limits.at("warn"), fmt::format("warning {}%", rounded(100 * limits.at("warn")))},
          {limits.at("error"), fmt::format("error {}%", rounded(100 * limits.at("error")))}};
}

}  // namespace riglint
