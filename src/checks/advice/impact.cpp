// An audience reads the force of a landing from its squash. So a fast landing needs a real one, and of two
// landings the slower should not be the deeper.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "checks/advice/advice.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

constexpr double least_depth_gap = 0.03;  // of a body's height: two squashes that are nearer look alike

std::size_t deepest_of(const Landing& landing) {
  return landing.squash ? landing.squash->peak : landing.touch;
}

void find_token_squashes(const ClipRun& run, const BodyMotion& body, const Limits& limits,
                         WorstFindings& notes) {
  const std::vector<BodySample>& samples = body.path.samples;
  const BodySample& most_stretched =
      *std::ranges::max_element(samples, {}, [](const BodySample& s) { return std::abs(s.stretch); });
  const double least = limits.at("min_squash");
  for (const Landing& landing : body.landings) {
    // A squash lowers the centre by half of its depth, and bent knees that do as much are as good.
    if (landing.speed < limits.at("fast") || landing.depth() + 2 * landing.crouch >= least - 1e-4) continue;
    // A body that never changes shape is rigid on purpose.
    if (!landing.squash && std::abs(most_stretched.stretch) < least) continue;
    const BodySample& deepest = samples[deepest_of(landing)];
    Finding note = new_note(run, "token", (landing.squash ? deepest : most_stretched).cause, body.path.top,
                            {deepest.frames.first, landing.speed, limits.at("fast"), "heights a second"});
    note.headline = fmt::format(
        "{} lands hard, and {}", note.node,
        landing.squash ? "squashes only to " + rounded(1 - landing.depth(), 2) : "does not squash");
    note.add(Detail::Kind::evidence,
             fmt::format("it falls at {} times its height a second at frame {}", rounded(landing.speed, 2),
                         samples[landing.touch].frames.first));
    note.add(Detail::Kind::consequence, "the fall has no weight");
    note.fix =
        fmt::format("take {} down to about {} at frame {}, or slow the fall", cause_text(note),
                    rounded(1 - std::max(least, std::min(0.025 * landing.speed, 0.4)), 2), note.worst_frame);
    notes.add(std::move(note), body.path, landing.touch, deepest_of(landing));
  }
}

void find_inverted_squashes(const ClipRun& run, const BodyMotion& body, const Limits& limits,
                            WorstFindings& notes) {
  const std::vector<BodySample>& samples = body.path.samples;
  std::vector<Landing> landings = body.landings;
  std::erase_if(landings, [](const Landing& landing) { return !landing.squash || landing.springs_off(); });
  std::ranges::stable_sort(landings, std::greater{}, &Landing::speed);
  const double margin = 1 + limits.at("margin");
  const Landing* faster = nullptr;  // the shallowest of those clearly faster
  std::size_t next = 0;
  for (const Landing& landing : landings) {
    for (; landings[next].speed > margin * landing.speed; ++next) {
      if (faster == nullptr || landings[next].depth() < faster->depth()) faster = &landings[next];
    }
    if (faster == nullptr ||
        landing.depth() <= std::max(margin * faster->depth(), faster->depth() + least_depth_gap)) {
      continue;
    }
    const BodySample& deepest = samples[deepest_of(landing)];
    Finding note = new_note(run, "inverted", deepest.cause, body.path.top,
                            {deepest.frames.first, landing.depth() / faster->depth(), margin, "ratio"});
    const int other_frame = samples[deepest_of(*faster)].frames.first;
    note.headline = fmt::format("{} squashes to {} at frame {}, {} times as deep as the {} at frame {}",
                                note.node, rounded(1 - landing.depth(), 2), note.worst_frame,
                                rounded(note.value, 2), rounded(1 - faster->depth(), 2), other_frame);
    note.add(Detail::Kind::remark, fmt::format("it lands at only {}% of that speed",
                                               rounded(100 * landing.speed / faster->speed, 2)));
    note.fix = fmt::format(
        "let depth follow speed: ease {} to about {} at frame {}, or deepen it at frame {}", cause_text(note),
        rounded(1 - faster->depth() * landing.speed / faster->speed, 2), note.worst_frame, other_frame);
    notes.add(std::move(note), body.path, landing.squash->first, landing.squash->last);
  }
}

Outcome advise_on_impact(const ClipRun& run, const Limits& limits) {
  if (run.scale_sources().empty()) return {};
  WorstFindings notes;
  for (const BodyMotion& body : run.motion().body_motions()) {
    find_token_squashes(run, body, limits, notes);
    find_inverted_squashes(run, body, limits, notes);
  }
  return std::move(notes).outcome(why_no_landings(run));
}

constexpr std::array impact_limits{
    Limit{"fast", 6, "landing speed, in the body's heights a second, that calls for a real squash"},
    Limit{"min_squash", visible_squash, "share of its height that a body must lose in a fast landing"},
    Limit{"margin", 0.15, "share by which a landing must be both slower and deeper than another"},
};

}  // namespace

extern const Check impact_check{
    .id = "impact",
    .summary = "A squash's depth disagrees with the speed of the landing.",
    .what =
        "Each landing's incoming speed, in the body's own heights a second, against the share of its height "
        "that it loses. `token` is a fast landing with next to no squash, in a body that does change shape "
        "in the clip; one that never does is taken to be rigid. `inverted` is a landing that is slower than "
        "another in the clip, and yet squashes deeper.",
    .why =
        "The squash is how an audience reads the force of a landing. When depth does not follow speed, the "
        "body seems weightless, or seems to change what it is made of between bounces.",
    .fix = "Give the fastest landing the deepest squash, and scale the others to their speeds.",
    .limits = impact_limits,
    .kinds = {{"token", "a fast landing has next to no squash"},
              {"inverted", "a slower landing squashes deeper than a faster one"}},
    .group = &advice_group,
    .start = start_advice<advise_on_impact>};

}  // namespace riglint
