// A rig is a file and the files that it names. Its copy in another place must still find them all, and must
// cost nobody a file. So that a sound rig comes out byte for byte, links stay as they are wherever a copy of
// their file can stand at the same relative path.
#pragma once

#include <map>
#include <span>
#include <string>

#include "support/overlay_files.hpp"

namespace riglint {

/// Fails where `output` is the input, is of another format, or would replace something that is no rig.
void require_fit_output(const Path& input, const Path& output);

/// What to write so that `output` is the rig at `input`, as `files` has it. None of it lands on a file that
/// the input names, or on one of `others_in_use`. Throws `InputError`.
std::map<Path, std::string> files_of_copy(const OverlayFiles& files, const Path& input, const Path& output,
                                          std::span<const Path> others_in_use);

}  // namespace riglint
