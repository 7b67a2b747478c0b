#include "measure/motion/drawings.hpp"

#include <algorithm>
#include <cmath>

namespace riglint {

Drawings::Drawings(const ClipRun& run)
    : run_(run), timeline_(*run.clip), step_(static_cast<std::size_t>(std::max(run.clip->step, 1))) {}

std::size_t Drawings::count_in(double duration_s) const {
  return static_cast<std::size_t>(std::clamp(std::round(duration_s / each_s()), 1.0, 1e7));
}

FrameRange Drawings::frames(std::size_t index) const {
  const Timeline& reported = run_.timeline;
  const auto number = [&](double own_frame) {
    return static_cast<int>(std::clamp<double>(std::round(own_frame * reported.fps() / timeline_.fps()),
                                               reported.frame(0), reported.frame(reported.size() - 1) + 1));
  };
  const double own_frame = timeline_.frame(index * step_);
  const int first = std::min(number(own_frame), reported.frame(reported.size() - 1));
  return {first, std::max(first, number(own_frame + static_cast<double>(step_)) - 1)};
}

}  // namespace riglint
