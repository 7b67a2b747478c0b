#pragma once

#include <map>
#include <span>
#include <vector>

#include "checks/describe.hpp"
#include "checks/shear/blame.hpp"
#include "measure/clip_run.hpp"

namespace riglint {

/// Why inherited skew is only worth a note.
enum class Excuse : std::uint8_t { none, popping, small_part, no_geometry };

/// Gathers a clip's blames into one finding per cause and kind.
class ShearTally {
 public:
  /// `foreshortening` is the check's limit of that name.
  explicit ShearTally(const ClipRun& run, double foreshortening = 0)
      : run_(run), foreshortening_(foreshortening) {}

  void add(const Blame& blame, Excuse excuse, const Pose& pose, int frame);

  /// `pops` marks the nodes that appear, vanish or flip somewhere in the clip; it may be empty.
  [[nodiscard]] std::vector<Finding> findings(double warn_deg, double error_deg,
                                              const std::vector<bool>& pops) const;

 private:
  struct Record {
    NodeId node = no_id;
    Excuse excuse = Excuse::none;
    std::vector<FrameRange> frames;
    double worst_deg = 0;
    int worst_frame = 0;
    NodeId culprit = no_id;
    Vec3 culprit_scale{1.0};
  };
  using Cause = std::pair<ScaleSource, SkewKind>;

  [[nodiscard]] bool is_foreshortened(const Record& record) const;
  [[nodiscard]] Finding describe(const Cause& cause, std::vector<const Record*> records, Excuse excuse) const;
  [[nodiscard]] std::vector<Remedy> remedies_for(const Finding& finding, const Record& worst,
                                                 std::span<const Record* const> records) const;

  const ClipRun& run_;
  double foreshortening_;
  std::map<Cause, std::map<std::pair<NodeId, Excuse>, Record>> records_;
};

}  // namespace riglint
