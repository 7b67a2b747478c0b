// `riglint explain` is written from the checks' own tables, so it cannot fall behind them.
#pragma once

#include <string>

#include "checks/check.hpp"

namespace riglint {

/// One line for each check.
std::string check_list_text();

/// What a check measures, why it matters, how to mend it, its kinds and its limits.
std::string explanation_text(const Check& check);

}  // namespace riglint
