// The numbers that reports plot. They are plain data, so that a report can take them without playing a rig.
#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace riglint {

/// The planes on which a figure is seen, as `view_axes`.
constexpr std::array<std::string_view, 3> view_names{"xy", "yz", "xz"};

/// One number per frame, by its path under `curves` in the JSON report: "skew", or "area/xy" for one view of
/// a curve. A curve that was not measured is absent.
using Curves = std::map<std::string, std::vector<double>>;

inline std::string view_key(std::string_view curve, std::size_t view) {
  return std::string(curve).append("/").append(view_names[view]);
}

}  // namespace riglint
