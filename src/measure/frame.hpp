// Most questions compare a frame as it plays with the same frame at rest scale, so that a crouch or a turn
// counts for nothing. All checks share one cursor, which works out each of those once.
#pragma once

#include "measure/clip_run.hpp"
#include "measure/snapshot.hpp"

namespace riglint {

/// A cursor over a clip's frames. Moving it reuses its memory.
class Frame {
 public:
  explicit Frame(const ClipRun& run)
      : run_(run), played_(run.snapshot()), unsmeared_(run.snapshot()), at_rest_scale_(run.snapshot()) {}

  void seek(std::size_t index);

  [[nodiscard]] std::size_t index() const { return index_; }
  [[nodiscard]] int number() const { return run_.timeline.frame(index_); }
  [[nodiscard]] double time_s() const { return run_.timeline.time_s(index_); }
  [[nodiscard]] const Pose& pose() const { return played_.pose(); }
  /// Whether any scale source is off its rest value.
  [[nodiscard]] bool is_scaled() const { return is_scaled_; }

  Snapshot& played() { return played_; }
  /// The same frame without its smears, for measuring area and contacts; with none, the very same snapshot.
  Snapshot& unsmeared();
  /// The same frame with all scale held at rest; where none is off it, the very same snapshot.
  Snapshot& at_rest_scale();

 private:
  const ClipRun& run_;
  std::size_t index_ = no_id;
  bool is_scaled_ = false;
  bool has_rest_scale_ = false;
  bool has_unsmeared_ = false;
  Snapshot played_;
  Snapshot unsmeared_;
  Snapshot at_rest_scale_;
};

}  // namespace riglint
