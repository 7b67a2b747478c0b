// An impact is over in an instant. So the time that a landing spends near its deepest squash should be no
// longer than a drawing or two.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "checks/advice/advice.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// A squash this near its deepest looks the same.
constexpr double held_share = 0.9;
constexpr double film_fps = 24;  // the rate in which animators quote timing

Outcome advise_on_squash_hold(const ClipRun& run, const Limits& limits) {
  if (run.scale_sources().empty()) return {};
  const double each_s = run.motion().drawings.each_s();
  const double most_s = std::max(limits.at("frames") / film_fps, each_s);
  WorstFindings notes;
  for (const BodyMotion& body : run.motion().body_motions()) {
    const std::vector<BodySample>& samples = body.path.samples;
    for (const Landing& landing : body.landings) {
      if (!landing.squash || landing.depth() < limits.at("min_squash")) continue;
      const StretchSpan& squash = *landing.squash;
      const auto is_held = [&](std::size_t i) { return -samples[i].stretch >= held_share * squash.size; };
      std::size_t first = squash.peak;
      std::size_t last = squash.peak;
      while (first > squash.first && is_held(first - 1)) --first;
      while (last < squash.last && is_held(last + 1)) ++last;
      const double held_s = static_cast<double>(last - first + 1) * each_s;
      // One that never recovers is a splat.
      if (held_s < most_s + 0.5 / film_fps || last + 1 == samples.size()) continue;

      Finding note = new_note(
          run, "held", samples[squash.peak].cause, body.path.top,
          {samples[first].frames.first, held_s * run.timeline.fps(), most_s * run.timeline.fps(), "frames"});
      note.headline = fmt::format("{} holds the landing squash of {} for {} frames ({} s)", cause_text(note),
                                  rounded(1 - squash.size, 2), rounded(note.value), rounded(held_s, 2));
      note.add(Detail::Kind::consequence, "it reads as rubber");
      note.fix =
          fmt::format("hit the squash at frame {}, and be on the way out of it by frame {}", note.worst_frame,
                      note.worst_frame + std::max(1.0, std::floor(note.limit + 1e-6)));
      notes.add(std::move(note), body.path, first, last);
    }
  }
  return std::move(notes).outcome(why_no_landings(run));
}

constexpr std::array squash_hold_limits{
    Limit{"frames", 2, "the longest hold, in frames at 24 fps; other rates get the same time"},
    Limit{"min_squash", visible_squash, "share of its height that a body must lose for the hold to show"},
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
