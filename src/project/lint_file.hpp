#pragma once

#include <optional>

#include "lint/lint_rig.hpp"
#include "lint/result.hpp"
#include "project/find_files.hpp"
#include "project/options.hpp"

namespace riglint {

/// Nothing for a file that was not named and is no rig. Bad input comes back in the result, never as an
/// exception.
std::optional<FileResult> lint_file(const Target& target, const LintOptions& options, const Workers& workers);

}  // namespace riglint
