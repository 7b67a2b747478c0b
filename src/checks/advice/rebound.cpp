#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "checks/advice/advice.hpp"
#include "checks/describe.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

void judge_rebound_size(const ClipRun& run, const Path& path, const Landing& landing, double limit,
                        Notes& notes) {
  // Keys of 0.8 and 1.2 are a match, give or take the silhouette's own error.
  if (!landing.rebound || landing.springs_off() || landing.rebound->size <= limit * landing.depth() + 0.01) {
    return;
  }
  const Swing& rebound = *landing.rebound;
  const Stance& peak = path.stances[rebound.peak];
  Finding note = new_finding(run, "too-large", peak.cause, path.top);
  note.worst_frame = peak.frames.first;
  note.value = rebound.size / landing.depth();
  note.limit = limit;
  note.unit = "ratio";
  note.message = fmt::format(
      "{} rebounds to {} at frame {} from a squash to {}: the stretch is {} times the squash, so the bounce "
      "gains energy",
      cause_text(note), rounded(1 + rebound.size), note.worst_frame, rounded(1 - landing.depth()),
      rounded(note.value, 2));
  note.fix = fmt::format("bring the rebound down to between {} and {}, a half to two thirds of the squash",
                         rounded(1 + landing.depth() / 2), rounded(1 + landing.depth() * 2 / 3));
  notes.add(std::move(note), path, rebound.first, rebound.last);
}

/// Judges the last swing's way back to rest. One that goes on into another swing is rightly fastest there.
void judge_settle(const Performance& performance, const Path& path, const Landing& landing, double limit,
                  Notes& notes) {
  const std::vector<Stance>& stances = path.stances;
  const Swing& swing = landing.rebound ? *landing.rebound : *landing.squash;
  const auto left = [&](std::size_t i) { return stances[i].stretch / stances[swing.peak].stretch; };
  const std::size_t end = swing.last + 1;
  const std::size_t after = std::min(end + performance.drawings.count_in(1.0 / 12), stances.size() - 1);
  if (end >= landing.until || end > landing.leave ||
      std::max(std::abs(left(end)), std::abs(left(after))) > 0.1) {
    return;
  }
  std::size_t start = swing.peak;
  while (left(start + 1) > 0.999) ++start;
  if (end - start < 3 || static_cast<double>(end - start) * performance.drawings.each_s() < 0.16) return;
  const double done = 1 - (left((start + end) / 2) + left((start + end + 1) / 2)) / 2;
  if (done >= limit) return;

  Finding note = new_finding(performance.run, "settle", stances[swing.peak].cause, path.top);
  note.worst_frame = stances[end].frames.first;
  note.value = 100 * (1 - done);
  note.limit = 100 * (1 - limit);
  note.unit = "percent left at half time";
  note.message = fmt::format(
      "{} settles from {} slowly first and fast last: {}% of the way is left at half time, and it stops dead "
      "at frame {}",
      cause_text(note), rounded(1 + stances[swing.peak].stretch), rounded(note.value, 2), note.worst_frame);
  note.fix = fmt::format("turn the easing round: leave frame {} fast, and slow into frame {}",
                         stances[start].frames.first, note.worst_frame);
  notes.add(std::move(note), path, start, end);
}

Outcome advise_on_rebound(Performance& performance, const Limits& limits) {
  if (performance.run.scale_sources().empty()) return {};
  Notes notes;
  for (const Action& action : performance.actions()) {
    for (const Landing& landing : action.landings) {
      if (!landing.squash || landing.depth() < limits.at("min_squash")) continue;
      judge_rebound_size(performance.run, action.path, landing, limits.at("size"), notes);
      judge_settle(performance, action.path, landing, limits.at("settle"), notes);
    }
  }
  return {std::move(notes).outcome().findings, why_no_actions(performance)};
}

constexpr std::array rebound_limits{
    Limit{"size", 1, "the largest rebound, as a multiple of its squash"},
    Limit{"settle", 0.35, "share of the way back to rest that must be done at half time"},
    Limit{"min_squash", 0.08, "share of its height that a body must lose for its rebound to be judged"},
};

}  // namespace

extern const Check rebound_check{
    .id = "rebound",
    .summary = "A rebound is larger than its squash, or settles slowly first and fast last.",
    .what =
        "`too-large` compares the stretch that follows a landing squash with that squash, each as its "
        "distance from rest: 1.2 after 0.7 is two thirds. A body that leaves faster than it came is jumping, "
        "and is exempt. `settle` is a return to rest on the ground that has most of its way still to go at "
        "half time, and then stops dead.",
    .why =
        "A landing loses energy, so each swing is smaller than the last and the motion dies away. A larger "
        "rebound looks driven from inside, and a settle that speeds up ends with a pop.",
    .fix = "Make the rebound a half to two thirds of the squash, and ease into the last key.",
    .limits = rebound_limits,
    .kinds = {{"too-large", "a stretch is larger than the landing squash before it"},
              {"settle", "a return to rest is slow first and fast last"}},
    .group = &advice_group,
    .start = start_advice<advise_on_rebound>};

}  // namespace riglint
