#pragma once

#include <span>
#include <string>

#include "project/known/baseline.hpp"

namespace riglint {

/// A baseline file, with one entry on each line, so that a diff reads as a list of faults.
std::string baseline_json(std::span<const BaselineEntry> entries);

}  // namespace riglint
