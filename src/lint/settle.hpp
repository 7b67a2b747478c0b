// Checks judge one clip at a time, so a static fault turns up in every clip. Only with all findings at hand
// can the repeats be dropped, and each check be called passed or failed.
#pragma once

#include <span>
#include <vector>

#include "lint/result.hpp"

namespace riglint {

/// Drops findings that repeat another, and sorts the rest, worst first. A fault of the rest pose stands once,
/// and in a clip only if it is worse there.
void settle_findings(std::vector<Finding>& findings);

/// Marks the checks that the findings fail. Call it again after setting findings aside.
void settle_statuses(std::span<ClipResult> clips, std::span<const Finding> findings);

}  // namespace riglint
