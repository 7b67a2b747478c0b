// A waiver says that a finding is meant. It stays in the report with its reason, and a waiver that covers
// nothing is named.
#pragma once

#include <span>

#include "lint/result.hpp"
#include "lint/selection.hpp"
#include "project/find/find_files.hpp"

namespace riglint {

/// Moves the findings that `[[allow]]` tables cover to `waived`, and notes which tables applied. `checks` are
/// those that ran.
void apply_waivers(const Target& target, std::span<const ActiveCheck> checks, bool every_clip,
                   FileResult& file);

}  // namespace riglint
