// A landing loses energy. So the stretch that follows its squash should be the smaller of the two, and the
// way back to rest should slow down as it ends.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "checks/advice/advice.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

constexpr double stretch_error = 0.01;            // of a measured outline: keys of 0.8 and 1.2 are a match
constexpr double settled_share = 0.1;             // of the peak: with less left, it looks at rest
constexpr double at_peak_share = 0.999;           // a hold at the peak is no part of the settle
constexpr double least_settle_s = 0.16;           // four frames of film: a shorter settle shows no easing
constexpr std::size_t least_settle_drawings = 3;  // nor does one with a single in-between

void judge_rebound_size(const ClipRun& run, const BodyPath& path, const Landing& landing, double limit,
                        WorstFindings& notes) {
  if (!landing.rebound || landing.springs_off() ||
      landing.rebound->size <= limit * landing.depth() + stretch_error) {
    return;
  }
  const StretchSpan& rebound = *landing.rebound;
  const BodySample& peak = path.samples[rebound.peak];
  Finding note = new_note(run, "too-large", peak.cause, path.top,
                          {peak.frames.first, rebound.size / landing.depth(), limit, "ratio"});
  note.headline = fmt::format("{} rebounds to {} at frame {} from a squash to {}", cause_text(note),
                              rounded(1 + rebound.size), note.worst_frame, rounded(1 - landing.depth()));
  note.add(Detail::Kind::evidence, fmt::format("the stretch is {} times the squash", rounded(note.value, 2)));
  note.add(Detail::Kind::consequence, "the bounce gains energy");
  note.fix = fmt::format("bring the rebound down to between {} and {}, a half to two thirds of the squash",
                         rounded(1 + landing.depth() / 2), rounded(1 + landing.depth() * 2 / 3));
  notes.add(std::move(note), path, rebound.first, rebound.last);
}

/// Judges the last swing's way back to rest. One that goes on into another swing is rightly fastest there.
void judge_settle(const ClipRun& run, const BodyPath& path, const Landing& landing, double limit,
                  WorstFindings& notes) {
  const std::vector<BodySample>& samples = path.samples;
  const StretchSpan& swing = landing.rebound ? *landing.rebound : *landing.squash;
  const auto left = [&](std::size_t i) { return samples[i].stretch / samples[swing.peak].stretch; };
  const std::size_t end = swing.last + 1;
  const std::size_t after = std::min(end + run.motion().drawings.count_in(drawing_s), samples.size() - 1);
  if (end >= landing.until || end > landing.leave ||
      std::max(std::abs(left(end)), std::abs(left(after))) > settled_share) {
    return;
  }
  std::size_t start = swing.peak;
  while (left(start + 1) > at_peak_share) ++start;
  const double settle_s = static_cast<double>(end - start) * run.motion().drawings.each_s();
  if (end - start < least_settle_drawings || settle_s < least_settle_s) return;
  const double done = 1 - (left((start + end) / 2) + left((start + end + 1) / 2)) / 2;
  if (done >= limit) return;

  Finding note =
      new_note(run, "settle", samples[swing.peak].cause, path.top,
               {samples[end].frames.first, 100 * (1 - done), 100 * (1 - limit), "percent left at half time"});
  note.headline = fmt::format("{} settles from {} slowly first and fast last", cause_text(note),
                              rounded(1 + samples[swing.peak].stretch));
  note.add(Detail::Kind::evidence,
           fmt::format("{}% of the way is left at half time, and it stops dead at frame {}",
                       rounded(note.value, 2), note.worst_frame));
  note.fix = fmt::format("turn the easing round: leave frame {} fast, and slow into frame {}",
                         samples[start].frames.first, note.worst_frame);
  notes.add(std::move(note), path, start, end);
}

Outcome advise_on_rebound(const ClipRun& run, const Limits& limits) {
  if (run.scale_sources().empty()) return {};
  WorstFindings notes;
  for (const BodyMotion& body : run.motion().body_motions()) {
    for (const Landing& landing : body.landings) {
      if (!landing.squash || landing.depth() < limits.at("min_squash")) continue;
      judge_rebound_size(run, body.path, landing, limits.at("size"), notes);
      judge_settle(run, body.path, landing, limits.at("settle"), notes);
    }
  }
  return std::move(notes).outcome(why_no_landings(run));
}

constexpr std::array rebound_limits{
    Limit{"size", 1, "the largest rebound, as a multiple of its squash"},
    Limit{"settle", 0.35, "share of the way back to rest that must be done at half time"},
    Limit{"min_squash", visible_squash,
          "share of its height that a body must lose for its rebound to be judged"},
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
