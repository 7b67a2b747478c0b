// On most frames an engine poses a rig just as its file does. Matrices show that, so vertices are skinned
// only where they differ.
#pragma once

#include "measure/clip_run.hpp"
#include "measure/displacement.hpp"
#include "simulate/engine.hpp"

namespace riglint {

/// How far an engine's picture of one clip is from the file's.
class EngineGap {
 public:
  EngineGap(const ClipRun& run, PoseRules rules);
  EngineGap(const EngineGap&) = delete;
  EngineGap& operator=(const EngineGap&) = delete;

  /// `in_file` is the file's pose at that time, with those sources held. With `top`, only that node and those
  /// under it are posed as the engine would.
  Displacement from(Snapshot& in_file, double time_s, const FrozenScales& held, NodeId top = no_id);

 private:
  const RigFacts& facts_;
  Player player_;
  Snapshot in_engine_;
};

}  // namespace riglint
