// Git finds a repository by the `.git` in its work tree, unless GIT_DIR or GIT_WORK_TREE says otherwise, as
// on a build machine that keeps the two apart.
#pragma once

#include <optional>

#include "support/files.hpp"

namespace riglint {

/// Both paths are real.
struct NamedRepository {
  Path git_folder;
  Path work_tree;
};

/// What the environment names. Nothing where that is only what git would find anyway, as in a hook, or where
/// git does not accept it.
const std::optional<NamedRepository>& named_repository();

/// Throws `InputError`, starting with `flag`, where GIT_DIR names no repository with a work tree.
void require_usable_git_dir(const std::string& flag);

}  // namespace riglint
