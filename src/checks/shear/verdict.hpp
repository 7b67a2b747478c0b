// An angle alone is no verdict: 30 degrees on a fingertip cannot be seen, and on a whole-body squash it is
// meant. The limits in degrees speak first. Then the pose is squared, to see how far the skew moves the
// picture.
#pragma once

#include "checks/check.hpp"
#include "checks/shear/tally.hpp"
#include "measure/clip_run.hpp"
#include "measure/pops.hpp"

namespace riglint {

class ShearJudge {
 public:
  /// `player` gives the poses that were tallied.
  ShearJudge(const ClipRun& run, const Player& player, const Limits& limits, const Pops& pops);

  Finding judge(const SkewCause& cause);

  /// Whether the clip only shows a fault of the rest pose again, at the same angles. This is stricter
  /// than `settle_findings`, which compares finished findings of any check, and it spares the measuring.
  bool repeats_rest_pose(const SkewCause& cause);

 private:
  /// Whether it holds for each node that is skewed past the error limit.
  template <typename Holds>
  bool all_errors(const SkewCause& cause, Holds holds) const;
  [[nodiscard]] bool is_foreshortened(const SkewedNode& skewed) const;
  [[nodiscard]] bool is_brief(const Finding& finding) const;
  /// Brings `played_` to a frame.
  void play(int frame);
  std::optional<double> displacement_on(int frame, const SkewCause& cause);
  void look_at(const SkewCause& cause, Finding& finding);

  const ClipRun& run_;
  const Limits& limits_;
  const Pops& pops_;
  double error_deg_;
  double warn_deg_;
  Snapshot played_;
  Snapshot squared_;
  std::optional<int> played_frame_;
  std::optional<Pose> rest_pose_;
};

}  // namespace riglint
