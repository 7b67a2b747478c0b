// What `riglint inspect` and `riglint sample` measure, as plain data for their reports.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "rig/rig.hpp"

namespace riglint {

struct Inspection {
  struct NodeRole {
    std::size_t depth = 0;
    bool holds_geometry = false;
    bool skins = false;
  };
  struct ClipSpan {
    FrameRange frames;
    double fps = 0;
    std::vector<std::string> scaled_nodes;
  };
  double height = 0;
  std::vector<NodeRole> nodes;
  std::vector<ClipSpan> clips;
};

Inspection inspect_rig(const Rig& rig);

struct PoseSample {
  std::vector<Affine> world;      // by node
  std::vector<Affine> drawn;      // the same after world passes; empty where there are none
  std::array<double, 3> areas{};  // as `view_names`
};

/// `clip` is null for the rest pose.
PoseSample sample_pose(const Rig& rig, const Clip* clip, double time_s);

}  // namespace riglint
