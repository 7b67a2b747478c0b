// GDScript and C# write a scale alike: some object, a word for scale, and a vector. That is all that is read.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "math/affine.hpp"

namespace riglint {

struct ScaleWrite {
  int line = 0;
  std::string target;  // the last name in the way to it; empty for the script's own node
  Vec3 scale{1.0};
};

/// Those whose vector is all plain numbers.
std::vector<ScaleWrite> find_scale_writes(std::string_view script);

}  // namespace riglint
