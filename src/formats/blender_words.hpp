#pragma once

#include "rig/fix_words.hpp"

namespace riglint {

/// For glTF and FBX files from Blender. They never advise turning off Inherit Scale: neither exporter keeps
/// it, so a rig that is square in the viewport exports with all of its shear.
inline FixWords blender_words() {
  FixWords words;
  words.keyed_shear =
      "key the scale on a new childless bone under {cause} and give it {cause}'s vertex group; or parent "
      "{node} to an unscaled bone. Inherit Scale is not exported";
  words.rest_shear =
      "select {cause} and use Object > Apply > Scale (for a bone, Pose > Apply > Pose as Rest Pose)";
  words.double_scale =
      "keep the scale on {node} alone: clear the scale keys of {cause}, or set its Copy Scale constraint to "
      "World Space";
  words.drift = "copy the first scale key of {cause} to the action's last frame";
  words.pivot = "move the head of {cause} (for an object, its origin)";
  return words;
}

}  // namespace riglint
