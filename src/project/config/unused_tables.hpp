// A table that applies to nothing is most likely a slip, unless the run sees only some of its files.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "lint/result.hpp"
#include "project/find/find_files.hpp"

namespace riglint {

/// What the targets' configurations have to be told, such as that a table's `files` match nothing; sorted.
std::vector<std::string> configuration_notices(std::span<const Target> targets);

/// For a run over only the files of a change: a contact or waiver that other files share is not called
/// unused.
void excuse_shared_entries(RunResult& run, std::span<const Target> targets);

}  // namespace riglint
