// A repair sees one rig. Each of its edits goes to the file that its node, clip or deformer came from, in
// that file's own numbers, and is made by that format's editor.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "formats/editor.hpp"

namespace riglint {

/// Clip files that have a copy of the rig's skeleton, which changes in all of them or in none.
struct SkeletonCopies {
  std::set<Path> files;            // absolute; each is linked to the rig
  std::string why_skeleton_stays;  // a clause, where there is one more that could not be linked
};

struct EditRoutes {
  ReadOptions read_options;        // as the rig's own file was read
  bool writes_clip_files = false;  // those that are linked; else the edits to them are refused
  /// Another rig that uses a file, which then may not be rewritten.
  std::function<std::optional<Path>(const Path& file)> other_user;
  SkeletonCopies family;
  bool is_of_a_family = false;  // the rig is itself a clip file that could be repaired with its mesh
};

/// `rig` is as prepared, from `files`. A linked clip file that cannot take its edits is left as it is, for
/// the proof to judge, unless it is of the family or one of the `needed` clips is in it. Throws `InputError`.
EditResult route_edits(const Files& files, const EditRoutes& routes, const Rig& rig,
                       std::span<const Edit> edits, std::span<const std::size_t> needed);

}  // namespace riglint
