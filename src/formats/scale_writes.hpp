// GDScript and C# write a scale alike: some object, a word for scale, and a vector. That is all that is read.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "math/affine.hpp"

namespace riglint {

struct ScaleWrite {
  int line = 0;
  std::string
      target;  // the last name in the way to it; empty for the script's own node, and ".." for its parent
  Vec3 scale{1.0};
};

/// Those of plain numbers: a whole vector, or single axes, which count as one write where they follow each
/// other.
std::vector<ScaleWrite> find_scale_writes(std::string_view script);

}  // namespace riglint
