// A path reduces a body to a few numbers in each drawing: its foot, its centre and its stretch. Smears stand
// for motion and not for shape, so they are left out. A loop is laid out three times, so that what crosses
// its seam is seen whole.
#pragma once

#include <cmath>
#include <limits>
#include <vector>

#include "measure/motion/bodies.hpp"

namespace riglint {

/// A body in one drawing. Its heights are NaN while it is hidden, so that no comparison holds.
struct BodySample {
  double foot = std::numeric_limits<double>::quiet_NaN();       // its lowest point, or lowest floor contact
  double rest_foot = std::numeric_limits<double>::quiet_NaN();  // the same at rest scale
  Vec3 centre{0.0};
  Vec3 rest_centre{0.0};
  double stretch = 0;  // its height over its height at rest scale, less 1, with even growth taken out
  ScaleSource cause;   // of most of that
  FrameRange frames;

  [[nodiscard]] bool is_shown() const { return !std::isnan(foot); }
};

struct BodyPath {
  NodeId top = no_id;
  double height = 0;  // its usual one, at rest scale; 0 where it has no extent
  double ground_level = 0;
  std::vector<BodySample> samples;
  /// The samples whose events count: all, or the middle lap of a loop.
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// One for each of `bodies.tops()`.
std::vector<BodyPath> trace_paths(const ClipRun& run, const Drawings& drawings, const Bodies& bodies);

}  // namespace riglint
