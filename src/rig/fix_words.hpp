#pragma once

#include <string>

namespace riglint {

/// How to mend each fault, in the words of the program that made the file. `{cause}` stands for the node,
/// deformer or constraint to change, and `{node}` for where the fault shows. The defaults suit any engine
/// that always inherits scale.
struct FixWords {
  /// Keyed uneven scale skews a descendant.
  std::string keyed_shear =
      "key the scale on a childless bone under {cause}, and bind {cause}'s skin to that bone; or take {node} "
      "out of the chain, and parent it to an unscaled bone";
  /// The same, where all that is skewed is a rigid object.
  std::string prop_shear = "parent {node} to a bone that is not scaled, instead of {cause}";
  /// The uneven scale is in the rest pose.
  std::string rest_shear =
      "apply the scale of {cause} to what it holds, so that it is 1 on every axis, and export again";
  /// A constraint makes the uneven scale.
  std::string constraint_shear = "make {cause} scale evenly, or stop {node} from inheriting scale";
  /// A deformer in a node makes the uneven scale.
  std::string deformer_shear = "apply {cause} as a final pass, with \"apply\" set to \"world\"";
  /// `{node}` is here the route that should keep the scale.
  std::string double_scale =
      "keep the scale on {node} alone: delete the scale keys of {cause}, or the constraint that copies them";
  std::string drift = "give {cause} the same scale on the last frame as on the first";
  /// Followed by where the pivot should be.
  std::string pivot = "move the origin of {cause}";
};

}  // namespace riglint
