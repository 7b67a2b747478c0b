#pragma once

#include <string>
#include <vector>

#include "support/files.hpp"

namespace riglint {

/// What was added, edited or deleted in a work tree since it branched from `ref`, committed or not. A rename
/// gives both names, and a submodule its folder. Throws `InputError`, saying what to do.
std::vector<Path> changed_since(const Path& work_tree, const std::string& ref);

}  // namespace riglint
