#pragma once

#include <optional>

#include "measure/clip_run.hpp"
#include "simulate/silhouette.hpp"

namespace riglint {

/// One pose, with its vertices and silhouette worked out only if they are asked for.
class Snapshot {
 public:
  explicit Snapshot(const ClipRun& run) : run_(run) {}

  void take(std::size_t frame_index, const Held& held) { take_at(run_.timeline.time_s(frame_index), held); }
  void take_at(double time_s, const Held& held);

  [[nodiscard]] const Pose& pose() const { return pose_; }
  const PosedMesh& mesh();
  const ViewAreas& areas();
  /// The same, less the objects that the clip does not scale.
  const ViewAreas& own_areas();
  /// See `RigFacts::vertical_span`.
  std::optional<Vec2> vertical_span(const PartSet& left_out) {
    return run_.facts.vertical_span(pose_, mesh(), hidden_, left_out);
  }

 private:
  const ClipRun& run_;
  Pose pose_;
  PosedMesh mesh_;
  bool skinned_ = false;
  Silhouette silhouette_;
  std::optional<ViewAreas> areas_;
  std::optional<ViewAreas> own_areas_;
  std::vector<std::uint8_t> hidden_;
};

/// A cursor over a clip's frames, which all checks share so that nothing is computed twice. Moving it reuses
/// its memory.
class Frame {
 public:
  explicit Frame(const ClipRun& run) : run_(run), played_(run), unsmeared_(run), at_rest_scale_(run) {}

  void seek(std::size_t index);

  [[nodiscard]] std::size_t index() const { return index_; }
  [[nodiscard]] int number() const { return run_.timeline.frame(index_); }
  [[nodiscard]] const Pose& pose() const { return played_.pose(); }
  /// Whether any scale is off its rest value.
  [[nodiscard]] bool is_scaled() const { return is_scaled_; }

  Snapshot& played() { return played_; }
  /// The same frame without its smears, for measuring area and contacts; with none, the very same snapshot.
  Snapshot& unsmeared();
  /// The same frame with all scale held at rest; where none is off it, the very same snapshot.
  Snapshot& at_rest_scale();

  double size_ratio() {
    return is_scaled_ ? size_ratio_of(unsmeared().own_areas(), at_rest_scale().own_areas()) : 1;
  }

  /// Area over area at rest scale, as the geometric mean over the views. A volume-preserving squash leaves it
  /// near 1.
  static double size_ratio_of(const ViewAreas& areas, const ViewAreas& at_rest_scale);

 private:
  const ClipRun& run_;
  std::size_t index_ = 0;
  bool is_scaled_ = false;
  bool has_rest_scale_ = false;
  bool has_unsmeared_ = false;
  Snapshot played_;
  Snapshot unsmeared_;
  Snapshot at_rest_scale_;
};

/// Fills the run's area and size-ratio curves, in parallel, unless they are there already.
void measure_area_curves(ClipRun& run);

}  // namespace riglint
