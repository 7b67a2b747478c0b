#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "checks/advice/advice.hpp"
#include "checks/advice/stretch.hpp"
#include "checks/describe.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// A stretch that may follow motion, in one drawing.
struct Aim {
  Vec3 axis{0.0};  // none where it is off, or set by a landing
  double speed = 0;
  bool stretches = false;
};

struct AimTrack {
  ScaleSource source;
  NodeId node = no_id;
  int own_axis = 0;  // for a node
  std::vector<Aim> aims;
};

Vec3 velocity_between(const Pose& before, const Pose& now, NodeId node, double each_s) {
  return (now.drawn(node).translation - before.drawn(node).translation) / each_s;
}

/// The bodies' nodes with a keyed stretch along their travel, as a baked velocity stretch has. A stretched
/// body that somersaults does not keep to it.
std::vector<AimTrack> keyed_aims(Performance& performance) {
  const ClipRun& run = performance.run;
  const Bodies& bodies = performance.bodies();
  struct Votes {
    NodeId node;
    Vec3 aligned{0.0};  // the speed with which each axis was stretched along the motion
    double all = 0;
  };
  std::vector<Votes> votes;
  for (const ScaleSource source : run.scale_sources()) {
    if (source.type == ScaleSource::Type::node && bodies.body_of(source.index) != no_id &&
        bodies.mass_under(source.index) >= bodies.mass_around(source.index) / 2) {
      votes.push_back({source.index});
    }
  }
  Pose pose, before;
  for (std::size_t i = 0; i < performance.drawings.size() && !votes.empty(); ++i, std::swap(pose, before)) {
    run.player.pose(performance.drawings.time_s(i), Held::nothing(), pose);
    for (Votes& vote : votes) {
      const Vec3 step = i == 0 ? Vec3{0.0} : velocity_between(before, pose, vote.node, 1);
      const Vec3 factors =
          share_of_rest(pose.values.nodes[vote.node].scale, run.rig.nodes[vote.node].rest_scale());
      const double travel = glm::length(step);
      vote.all += travel;
      for (int axis = 0; axis < run.rig.dimensions; ++axis) {
        if (factors[axis] > 1.02 * smallest_size(factors, run.rig.dimensions) &&
            std::abs(glm::dot(pose.nodes[vote.node].turn[axis], step)) > 0.94 * travel) {
          vote.aligned[axis] += travel;
        }
      }
    }
  }
  std::vector<AimTrack> tracks;
  for (const Votes& vote : votes) {
    for (int axis = 0; axis < 3; ++axis) {
      if (vote.aligned[axis] > std::max(0.75 * vote.all, run.facts.height() / 2)) {
        tracks.push_back({{ScaleSource::Type::node, vote.node}, vote.node, axis});
      }
    }
  }
  return tracks;
}

void follow_aims(const Performance& performance, std::vector<AimTrack>& tracks) {
  const ClipRun& run = performance.run;
  Pose pose, before;
  for (std::size_t i = 0; i < performance.drawings.size() && !tracks.empty(); ++i, std::swap(pose, before)) {
    run.player.pose(performance.drawings.time_s(i), Held::nothing(), pose);
    for (AimTrack& track : tracks) {
      Aim& aim = track.aims.emplace_back();
      if (track.source.type == ScaleSource::Type::deformer) {
        const DeformerPose& now = pose.deformers[track.source.index];
        if (now.active && now.landing_speed == 0) aim = {now.axis, now.speed(), now.amount != 1};
      } else if (i > 0) {
        aim = {pose.nodes[track.node].turn[track.own_axis],
               glm::length(velocity_between(before, pose, track.node, performance.drawings.each_s())),
               is_off_rest(pose.values.nodes[track.node].scale, run.rig.nodes[track.node].rest_scale())};
      }
    }
  }
}

/// Drawings in a row at low speed.
struct Lull {
  std::size_t first = 0, worst = 0, last = 0;
  double turn_deg = 0;
  double worst_deg = 0;
  bool stretches = false;
};

Finding describe_lull(const Performance& performance, const AimTrack& track, const Lull& lull, double slow) {
  const Drawings& drawings = performance.drawings;
  Finding note = new_finding(performance.run, "spin", track.source, track.node);
  note.frames = {{drawings.frames(lull.first).first, drawings.frames(lull.last).last}};
  note.worst_frame = drawings.frames(lull.worst).first;
  note.value = lull.turn_deg;
  note.unit = "degrees";
  note.message = fmt::format(
      "{} spins its stretch axis through {:.0f}° while {} is almost still, {:.0f}° of it at frame {}",
      cause_text(note), lull.turn_deg, note.node, lull.worst_deg, note.worst_frame);
  note.fix =
      track.source.type == ScaleSource::Type::deformer
          ? fmt::format("raise the min_speed of {} to about {}, so that it keeps its last good axis",
                        note.cause, rounded(slow, 2))
          : fmt::format(
                "hold the rotation of {} through these frames, or bring its scale back to rest for them",
                note.cause);
  return note;
}

void find_spins(const Performance& performance, const AimTrack& track, const Limits& limits, Notes& notes) {
  constexpr double drift_deg_per_s = 120;  // a slower turn is just the curve of the path
  const std::vector<Aim>& aims = track.aims;
  const double slow = std::max(limits.at("slow") * std::ranges::max(aims, {}, &Aim::speed).speed,
                               limits.at("slow") * performance.run.facts.height());
  const auto is_slow = [&](std::size_t i) {
    return i < aims.size() && aims[i].speed <= slow && aims[i].axis != Vec3{0.0};
  };
  Lull lull;
  for (std::size_t i = 1; i <= aims.size(); ++i) {
    if (i < aims.size() && (is_slow(i) || is_slow(i - 1)) && aims[i].axis != Vec3{0.0} &&
        aims[i - 1].axis != Vec3{0.0}) {
      const double turn_deg =
          to_degrees(std::acos(std::min(std::abs(glm::dot(aims[i].axis, aims[i - 1].axis)), 1.0)));
      if (turn_deg >= drift_deg_per_s * performance.drawings.each_s()) {
        if (lull.turn_deg == 0) lull.first = i;
        if (turn_deg > lull.worst_deg + 1e-3) {
          lull.worst = i;
          lull.worst_deg = turn_deg;
        }
        lull.turn_deg += turn_deg;
        lull.last = i;
        lull.stretches |= is_slow(i) && aims[i].stretches;
      }
    }
    // Turns that are far apart are changes of direction, and no spin.
    if (is_slow(i) && i <= lull.last + performance.drawings.count_in(0.125)) continue;
    if (lull.stretches && lull.turn_deg > limits.at("turn")) {
      Finding note = describe_lull(performance, track, lull, slow);
      note.limit = limits.at("turn");
      notes.add(std::move(note));
    }
    lull = {};
  }
}

Outcome advise_on_axis_jitter(Performance& performance, const Limits& limits) {
  if (performance.run.scale_sources().empty()) return {};
  std::vector<AimTrack> tracks = keyed_aims(performance);
  const std::vector<Deformer>& deformers = performance.run.rig.deformers;
  for (std::uint32_t i = 0; i < deformers.size(); ++i) {
    // One that holds its axis wherever it stretches by less than 5% turns only with the path.
    const bool is_guarded = deformers[i].stretch.min_speed * deformers[i].stretch.gain > 0.0499;
    if (deformers[i].follows_motion() && !deformers[i].is_smear() && !is_guarded) {
      tracks.push_back({{ScaleSource::Type::deformer, i}, deformers[i].follows.node});
    }
  }
  follow_aims(performance, tracks);
  Notes notes;
  for (const AimTrack& track : tracks) find_spins(performance, track, limits, notes);
  return std::move(notes).outcome();
}

constexpr std::array axis_jitter_limits{
    Limit{"turn", 100, "degrees through which the axis may turn in one slow spell"},
    Limit{"slow", 0.25, "share of the clip's top speed below which a part is almost still"},
};

}  // namespace

extern const Check axis_jitter_check{
    .id = "axis-jitter",
    .summary = "A stretch axis spins while speed is near zero.",
    .what =
        "The angle through which a stretch's axis turns in each spell of low speed, such as the top of an "
        "arc. It covers velocity and sprite deformers, and keyed stretch that follows the motion, as a baked "
        "one does. An axis has no sign, so a toss straight up and down does not turn it.",
    .why =
        "The direction of a velocity near zero is mostly noise. A stretch that follows it whips round just "
        "where the body should hang in the air, and the outline wobbles.",
    .fix =
        "Keep the last good axis below a minimum speed: a deformer's `min_speed`. With keys, hold the "
        "rotation through the slow frames, or take the stretch out of them.",
    .limits = axis_jitter_limits,
    .kinds = {{"spin", "the axis of a stretch that follows motion spins at low speed"}},
    .group = &advice_group,
    .start = start_advice<advise_on_axis_jitter>};

}  // namespace riglint
