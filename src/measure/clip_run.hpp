// Most clips scale nothing, and then nothing needs measuring. A run starts by finding, from the keys alone,
// what may scale in its clip.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "measure/curves.hpp"
#include "measure/rig_facts.hpp"
#include "measure/scaled_figures.hpp"
#include "measure/snapshot.hpp"
#include "rig/scale.hpp"
#include "simulate/player.hpp"
#include "simulate/timeline.hpp"
#include "support/lazy.hpp"
#include "support/thread_pool.hpp"

namespace riglint {

class ClipMotion;

/// One clip, or the rest pose, as the checks see it. It belongs to one thread, which may lend its const side.
class ClipRun {
 public:
  /// `fps` replaces the clip's own rate.
  ClipRun(const RigFacts& rig_facts, std::optional<std::size_t> index, std::optional<double> fps,
          ThreadPool& threads);
  /// For an `Excerpt`. `played` is its cut of the scene's clip at `index`.
  ClipRun(const RigFacts& rig_facts, std::optional<std::size_t> index, const Clip* played, Timeline frames,
          ThreadPool& threads, const ClipRun* all_that_moves);

  const RigFacts& facts;
  const Rig& rig;
  const std::optional<std::size_t> clip_index;
  const Clip* const clip;  // null for the rest pose
  const Timeline timeline;
  const Player player;
  ThreadPool& pool;
  Curves curves;

  /// Not for the rest pose.
  [[nodiscard]] const ClipMotion& motion() const;

  /// Every source that may be off its rest scale somewhere in the clip, sorted. Most clips have none. A smear
  /// is never one: it stands for motion, and is not meant to keep its area or its footing.
  [[nodiscard]] const std::vector<ScaleSource>& scale_sources() const { return scale_sources_; }
  /// Whether a node's own scale may be off rest somewhere in the clip, by whatever source.
  [[nodiscard]] bool may_scale(NodeId node) const { return may_scale_[node]; }
  [[nodiscard]] const std::vector<ScaledFigure>& scaled_figures() const;

  [[nodiscard]] Snapshot snapshot() const { return {facts, player}; }
  /// What is held in the pose that is judged: in a clip, nothing.
  [[nodiscard]] const FrozenScales& as_played() const;

  [[nodiscard]] const FrozenScales& rest_scale() const { return rest_scale_; }
  /// Rest scale, with these sources left as they play.
  [[nodiscard]] FrozenScales rest_scale_but(std::vector<ScaleSource> playing) const;

  /// Holds these sources, and every smear.
  [[nodiscard]] FrozenScales smears_and(std::vector<ScaleSource> held) const;

 private:
  friend bool is_loop(const ClipRun& run);

  void find_scale_sources();

  const ClipRun* all_that_moves_;  // null where that is this run
  Lazy<bool> is_loop_;
  std::vector<ScaleSource> scale_sources_;
  std::vector<bool> may_scale_;
  std::vector<ScaleSource> left_hidden_;  // off at rest, with no size to hold or no keys to show it
  FrozenScales rest_scale_;
  Lazy<std::vector<ScaledFigure>> scaled_figures_;
  Lazy<std::shared_ptr<const ClipMotion>> motion_;
};

}  // namespace riglint
