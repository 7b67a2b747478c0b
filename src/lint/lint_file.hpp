#pragma once

#include <optional>

#include "lint/find_files.hpp"
#include "lint/lint_rig.hpp"
#include "lint/options.hpp"
#include "lint/result.hpp"

namespace riglint {

/// Nothing for a file that was not named and is no rig. Bad input comes back in the result, never as an
/// exception.
std::optional<FileResult> lint_file(const Target& target, const LintOptions& options, const Crew& crew);

}  // namespace riglint
