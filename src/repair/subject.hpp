// `repair` opens no file. This is what it must be told of one rig by the project that the rig is in.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "formats/editor.hpp"
#include "lint/settings.hpp"
#include "repair/version.hpp"

namespace riglint {

/// Another reading of the rig's files, which a repair must keep too.
struct RigView {
  std::string where;  // "in the skin elf"
  std::function<Rig(const Files&)> read;
  std::function<FileResult(const RepairedVersion&)> lint;  // null for a view that no check looks at
};

/// A clip for the rig's skeleton, in a file that is not linked to it. It is bound to the original.
struct UnlinkedClip {
  Clip clip;
  Path file;
};

/// Each function works on any version of the files, and may throw `InputError`.
struct RepairSubject {
  RigSettings settings;
  std::function<Rig(const Files&)> read;
  std::function<FileResult(const RepairedVersion&)> lint;
  std::vector<RigView> views;
  /// With every mesh that the file stores. Null where the rig has them all.
  std::function<Rig(const Files&)> read_stored;
  /// It may leave a clip file as it is, unless one of the `needed` clips is in it.
  std::function<EditResult(const RepairedVersion&, std::span<const Edit>,
                           std::span<const std::size_t> needed)>
      edit;
  /// Why the user's choice leaves a finding alone, as a clause. Empty for one to try.
  std::function<std::string(const Finding&)> why_left;

  /// Why other rigs cannot take the same change to their shared files. It is told how far this one's picture
  /// moves. Null where none is looked for.
  std::function<std::optional<std::string>(const RepairedVersion& before, const RepairedVersion& after,
                                           double moved)>
      object_elsewhere;

  /// Asked only for a repair that needs them.
  std::function<const std::vector<UnlinkedClip>&()> unlinked_clips;
};

}  // namespace riglint
