// A native track names its target, so the same clip can be bound to a rig of any format.
#pragma once

#include <string>
#include <vector>

#include "rig/rig.hpp"
#include "support/json.hpp"

namespace riglint::native {

/// Appends the "clips" of a rig or a clip file to `rig`. A track that names nothing in it is an error.
void read_own_clips(JsonValue file, Rig& rig);

struct BorrowedClips {
  std::vector<Clip> clips;
  std::vector<std::string> unmatched_targets;  // each once, in quotes
  std::vector<std::string> unmatched_clips;    // left out, since none of their tracks has a target
};

/// The same for a clip file that may have been made for another rig, where such a track is left out.
BorrowedClips read_borrowed_clips(JsonValue file, const Rig& rig);

}  // namespace riglint::native
