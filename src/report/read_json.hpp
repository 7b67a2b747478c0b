// The JSON report holds all of a result, so `merge` can join shards and write any other report with no rig at
// hand.
#pragma once

#include <string_view>

#include "lint/result.hpp"

namespace riglint {

/// The inverse of `json_report`: writing the result again gives the same bytes. Throws `InputError`.
RunResult read_json_report(std::string_view text);

}  // namespace riglint
