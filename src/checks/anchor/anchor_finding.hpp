#pragma once

#include "checks/anchor/anchors.hpp"
#include "checks/describe.hpp"

namespace riglint {

/// Frames in a row on which one anchor is too far off.
struct Excursion {
  std::size_t anchor;
  FrameRange frames;
  std::size_t worst_index;
  double offset;
  Vec3 began;
  int episode;  // scale that follows on without a pause is one episode
};

/// Says how far the anchor moved on the excursion's worst frame, and where the cause's pivot should be.
Finding anchor_finding(const ClipRun& run, const Anchor& anchor, const Excursion& excursion,
                       ScaleSource cause, double limit);

}  // namespace riglint
