// What `riglint inspect` and `riglint sample` measure, as plain data for their reports.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "measure/roles.hpp"
#include "rig/rig.hpp"
#include "simulate/engine.hpp"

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
  struct FigureSize {
    std::vector<std::string> parts;
    bool is_scenery = false;
    double height = 0;
    std::optional<double> floor_level;  // none where it stands on nothing
  };
  double height = 0;
  std::optional<double> ground_level;  // none in a scene, where each figure has its own
  std::vector<FigureSize> figures;
  std::vector<NodeRole> nodes;
  std::vector<ClipSpan> clips;
};

Inspection inspect_rig(const Rig& rig, const Roles& roles);

struct PoseSample {
  std::vector<Affine> world;      // by node
  std::vector<Affine> drawn;      // the same after world passes; empty where there are none
  std::array<double, 3> areas{};  // as `view_names`
};

/// `clip` is null for the rest pose.
PoseSample sample_pose(const Rig& rig, const Clip* clip, double time_s, Engine engine = Engine::none);

}  // namespace riglint
