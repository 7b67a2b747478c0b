// Advice judges timing, so it reads a clip as a whole, from `ClipRun::motion`, and not frame by frame. One
// habit shows at every bounce, so each check gives one note for each cause and kind.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "checks/check.hpp"
#include "checks/describe.hpp"
#include "measure/motion/clip_motion.hpp"

namespace riglint {

/// Of a body's height: a shallower squash is hardly seen.
constexpr double visible_squash = 0.08;

/// What a finding measured, at its worst.
struct Reading {
  int frame;
  double value;
  double limit;
  std::string_view unit;
};

Finding new_note(const ClipRun& run, std::string_view kind, ScaleSource cause, NodeId node,
                 const Reading& reading);

/// One check's notes on one clip: the worst of each cause and kind, with the frames of them all.
class WorstFindings {
 public:
  void add(Finding note);
  /// The same, on a path's samples from `first` to `last`.
  void add(Finding note, const BodyPath& path, std::size_t first, std::size_t last);
  Outcome outcome(std::string skipped_because = "") &&;

 private:
  std::map<std::pair<ScaleSource, std::string>, Finding> notes_;
};

/// Why a clip's landings and take-offs cannot be looked for, or nothing.
std::string why_no_landings(const ClipRun& run);

/// Advice has no one right pose to compare with, so this is how far the scale that it speaks of moves the
/// picture.
Outcome with_displacements(const ClipRun& run, Outcome outcome);

template <auto advise>
struct WholeClipCheck final : ClipCheck {
  WholeClipCheck(const ClipRun& of, const Limits& within) : run(of), limits(within) {}
  void observe(Frame& /*frame*/) override {}
  Outcome finish() override { return with_displacements(run, advise(run, limits)); }

  const ClipRun& run;
  const Limits& limits;
};

/// For `Check::start`.
template <auto advise>
constexpr auto start_advice = start_check<WholeClipCheck<advise>>;

}  // namespace riglint
