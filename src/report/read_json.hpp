#pragma once

#include <string_view>

#include "lint/result.hpp"

namespace riglint {

/// The inverse of `json_report`: writing the result again gives the same bytes. Throws `InputError`.
RunResult read_json_report(std::string_view text);

}  // namespace riglint
