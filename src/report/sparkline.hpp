// The shape of a curve tells a creep from a pop, even in a terminal.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "checks/check.hpp"
#include "measure/curves.hpp"
#include "report/facts.hpp"

namespace riglint {

/// A curve in block characters, in no more than `columns`. Where frames share a column it shows the one
/// farthest from the first, so that a one-frame squash is never averaged away.
std::string sparkline(std::span<const double> values, std::size_t columns);

/// A sparkline and its range, in `columns`. Of a curve with views: every view in which it is not zero, or
/// only the one in which it changes most.
std::vector<Fact> curve_facts(const CheckCurve& curve, const Curves& curves, bool every_view,
                              std::size_t columns);

}  // namespace riglint
