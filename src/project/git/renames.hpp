#pragma once

#include <map>
#include <set>

#include "project/git/revision.hpp"

namespace riglint {

/// What became of the files of a commit that are no longer in their places. Paths are absolute and real.
struct Renames {
  std::map<Path, Path> old_by_new;
  std::set<Path> deleted;
};

/// Looks at the whole work tree, so that the answer does not depend on which rigs a run or a shard takes. A
/// file has one successor at most, and a copy is a new file. Throws `InputError`.
Renames find_renames(const RevisionFiles& revision);

/// By name alone, since to look into every texture that came or went would cost too much.
bool may_be_rig(const Path& path);

/// Reads no further than the first difference.
bool have_same_bytes(const File& a, const File& b);

}  // namespace riglint
