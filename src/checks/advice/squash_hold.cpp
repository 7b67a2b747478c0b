#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "checks/advice/advice.hpp"
#include "checks/describe.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// A squash this near its deepest looks the same.
constexpr double held_share = 0.9;
constexpr double film_fps = 24;

Outcome advise_on_squash_hold(Performance& performance, const Limits& limits) {
  const ClipRun& run = performance.run;
  if (run.scale_sources().empty()) return {};
  const double each_s = performance.drawings.each_s();
  const double most_s = std::max(limits.at("frames") / film_fps, each_s);
  Notes notes;
  for (const Action& action : performance.actions()) {
    const std::vector<Stance>& stances = action.path.stances;
    for (const Landing& landing : action.landings) {
      if (!landing.squash || landing.depth() < limits.at("min_squash")) continue;
      const Swing& squash = *landing.squash;
      const auto is_held = [&](std::size_t i) { return -stances[i].stretch >= held_share * squash.size; };
      std::size_t first = squash.peak;
      std::size_t last = squash.peak;
      while (first > squash.first && is_held(first - 1)) --first;
      while (last < squash.last && is_held(last + 1)) ++last;
      const double held_s = static_cast<double>(last - first + 1) * each_s;
      // One that never recovers is a splat.
      if (held_s < most_s + 0.5 / film_fps || last + 1 == stances.size()) continue;

      Finding note = new_finding(run, "held", stances[squash.peak].cause, action.path.top);
      note.worst_frame = stances[first].frames.first;
      note.value = held_s * run.timeline.fps();
      note.limit = most_s * run.timeline.fps();
      note.unit = "frames";
      note.message =
          fmt::format("{} holds the landing squash of {} for {} frames ({} s), which reads as rubber",
                      cause_text(note), rounded(1 - squash.size, 2), rounded(note.value), rounded(held_s, 2));
      note.fix =
          fmt::format("hit the squash at frame {}, and be on the way out of it by frame {}", note.worst_frame,
                      note.worst_frame + std::max(1.0, std::floor(note.limit + 1e-6)));
      notes.add(std::move(note), action.path, first, last);
    }
  }
  return {std::move(notes).outcome().findings, why_no_actions(performance)};
}

constexpr std::array squash_hold_limits{
    Limit{"frames", 2, "the longest hold, in frames at 24 fps; other rates get the same time"},
    Limit{"min_squash", 0.08, "share of its height that a body must lose for the hold to show"},
};

}  // namespace

extern const Check squash_hold_check{
    .id = "squash-hold",
    .summary = "A landing squash is held for longer than one drawing.",
    .what =
        "After each landing, the time for which the body stays within a tenth of its deepest squash. A "
        "single drawing always passes, however long it is shown, and so does a splat that never recovers. A "
        "crouch that follows no fall is a wind-up, and may be held.",
    .why =
        "An impact is over in an instant. A squash that lasts one drawing is felt as weight; one that lasts "
        "long enough to be seen makes the body read as rubber, and stick to the floor.",
    .fix = "Keep the deepest pose for one drawing, and spend the time that you save on the recovery.",
    .limits = squash_hold_limits,
    .kinds = {{"held", "a landing squash stays near its deepest for too long"}},
    .group = &advice_group,
    .start = start_advice<advise_on_squash_hold>};

}  // namespace riglint
