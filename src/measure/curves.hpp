#pragma once

#include <array>
#include <vector>

namespace riglint {

/// One number per frame. A curve that was not measured is empty.
struct Curves {
  std::array<std::vector<double>, 3> area;  // as `view_names`
  std::vector<double> size_ratio;
  std::vector<double> skew_deg;       // the worst on a visible part
  std::vector<double> anchor_offset;  // the worst that scale gives a contact; negative where it sinks
};

}  // namespace riglint
