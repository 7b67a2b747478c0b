// Files that are no rig are passed over. These are the ones that must not be.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "lint/result.hpp"
#include "project/find/find_files.hpp"

namespace riglint {

/// Gives a `refusal` to each JSON file that is now empty or broken beyond telling, and that is known to have
/// been a rig: to its baseline, or to git at `HEAD` or one of `refs`.
void refuse_lost_rigs(std::span<Target> targets, std::vector<std::string> refs,
                      const std::function<bool(const Target&)>& is_in_baseline);

/// Takes out the files of animation that no reader takes or that no scene plays, and tells of them in `run`.
/// Those of a change are all named, and of a library's only the first few.
void take_unread_files(std::vector<Target>& targets, RunResult& run, bool are_a_change);

}  // namespace riglint
