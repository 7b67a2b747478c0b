// A body must gather itself before it can throw itself. So a fast take-off should follow a move the other
// way, a crouch or a squash.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "checks/advice/advice.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

Outcome advise_on_anticipation(const ClipRun& run, const Limits& limits) {
  WorstFindings notes;
  for (const BodyMotion& body : run.motion().body_motions()) {
    const BodyPath& path = body.path;
    for (const TakeOff& take_off : body.take_offs) {
      const double sudden = limits.at(take_off.is_upward ? "jump" : "dash");
      if (take_off.speed < sudden || take_off.wind_up >= limits.at("wind_up")) continue;
      Finding note =
          new_note(run, "no-wind-up", {ScaleSource::Type::node, path.top}, path.top,
                   {path.samples[take_off.start].frames.last, take_off.speed, sudden, "heights a second"});
      note.headline = fmt::format("{} {} at {} times its height a second at frame {} with no wind-up",
                                  note.node, take_off.is_upward ? "takes off" : "darts off",
                                  rounded(take_off.speed, 2), note.worst_frame);
      note.add(Detail::Kind::consequence, "it seems to be pulled");
      note.fix = fmt::format(
          "{} over the {} before frame {}",
          take_off.is_upward ? "crouch, or squash to about 0.8," : "draw back by about a fifth of its height",
          counted(static_cast<std::size_t>(std::ceil(run.timeline.fps() / 6)), "frame"), note.worst_frame);
      notes.add(std::move(note), path, take_off.start, take_off.start + 1);
    }
  }
  return std::move(notes).outcome(why_no_landings(run));
}

constexpr std::array anticipation_limits{
    Limit{"jump", 3, "speed, in the body's heights a second, that makes an upward start sudden"},
    Limit{"dash", 6, "the same for a sideways start, which must be faster than a run"},
    Limit{"wind_up", 0.03, "share of its height by which it must first draw back, crouch or squash"},
};

}  // namespace

extern const Check anticipation_check{
    .id = "anticipation",
    .summary = "A sudden take-off has no wind-up in the opposite direction.",
    .what =
        "Each jump or dash that reaches its speed within a twelfth of a second, and whether the body drew "
        "back, crouched or squashed in the second before. A landing is the wind-up of the bounce that "
        "follows it. Falls and cuts are exempt, and so is a take-off in a clip's first eighth of a second, "
        "since games start a jump on the button and play any wind-up in another clip.",
    .why =
        "A wind-up shows where the energy comes from, and tells the eye where to look. Without one, the body "
        "seems to be yanked by a wire, and the audience misses the start of the move.",
    .fix =
        "Move the other way first, for three to six frames at 24 fps: down before a jump, back before a "
        "dash.",
    .limits = anticipation_limits,
    .kinds = {{"no-wind-up", "a sudden take-off has no move the other way before it"}},
    .group = &advice_group,
    .start = start_advice<advise_on_anticipation>};

}  // namespace riglint
