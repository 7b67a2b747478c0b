#pragma once

#include <map>
#include <vector>

#include "checks/finding.hpp"
#include "measure/frame.hpp"
#include "playback/stage_view.hpp"

namespace riglint {

/// Follows what one finding points at through its clip.
class Marker {
 public:
  Marker(const ClipRun& run, const Finding& finding, const Pose& worst_pose);

  Mark mark(Frame& frame, const StageView& stage);

 private:
  const std::vector<std::uint32_t>& triangles_of(const PosedMesh::Piece& piece);
  Outlines part_outlines(const PosedMesh& posed, const StageView& stage);

  const Rig& rig_;
  NodeId node_;
  ScaleSource cause_;
  std::optional<std::array<int, 2>> skewed_pair_;
  std::vector<bool> in_part_;  // by node; empty where the fault is the whole figure's
  std::map<const Part*, std::vector<std::uint32_t>> triangles_;
};

}  // namespace riglint
