#pragma once

#include "compare/diff_run.hpp"
#include "report/json_text.hpp"

namespace riglint {

/// As diff_main.js reads it.
Json diff_page_data(const DiffRun& run);

}  // namespace riglint
