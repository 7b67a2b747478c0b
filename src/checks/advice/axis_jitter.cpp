// The direction of a velocity near zero is mostly noise, so a stretch that follows it spins where the body
// hangs. This finds the stretches that follow motion, and adds up how far each turns while it is slow.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "checks/advice/advice.hpp"
#include "measure/motion/stretch.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

constexpr double trunk_share = 0.5;       // of a body's mass: a node with less stretches a limb, not the body
constexpr double stretched_ratio = 1.02;  // over the shortest axis; less is not seen
constexpr double aligned_cosine = 0.94;   // 20 degrees: an axis keyed by eye is this near its motion
constexpr double aligned_share = 0.75;    // of its travel: a tumbling body is aligned for far less
constexpr double least_aligned_travel = 0.5;  // heights: over a shorter way, it may be aligned by chance
constexpr double drift_deg_per_s = 120;       // a slower turn is just the curve of the path

/// A stretch that may follow motion, in one drawing.
struct AxisSample {
  Vec3 axis{0.0};  // none where it is off, or set by a landing
  double speed = 0;
  bool stretches = false;
};

struct AxisTrack {
  ScaleSource source;
  NodeId node = no_id;
  int own_axis = 0;  // for a node
  std::vector<AxisSample> samples;
};

Vec3 step_between(const Pose& before, const Pose& now, NodeId node) {
  return now.drawn(node).translation - before.drawn(node).translation;
}

/// The bodies' nodes with a keyed stretch along their travel, as a baked velocity stretch has. A stretched
/// body that somersaults does not keep to it.
std::vector<AxisTrack> keyed_axes(const ClipRun& run) {
  const ClipMotion& motion = run.motion();
  const Bodies& bodies = motion.bodies();
  struct AxisTravel {
    NodeId node;
    Vec3 aligned{0.0};  // the speed with which each axis was stretched along the motion
    double all = 0;
  };
  std::vector<AxisTravel> travels;
  for (const ScaleSource source : run.scale_sources()) {
    if (source.type == ScaleSource::Type::node && bodies.body_of(source.index) != no_id &&
        bodies.mass_under(source.index) >= trunk_share * bodies.mass_around(source.index)) {
      travels.push_back({source.index});
    }
  }
  Pose pose, before;
  for (std::size_t i = 0; i < motion.drawings.size() && !travels.empty(); ++i, std::swap(pose, before)) {
    run.player.pose(motion.drawings.time_s(i), motion.unsmeared, pose);
    for (AxisTravel& sums : travels) {
      const Vec3 step = i == 0 ? Vec3{0.0} : step_between(before, pose, sums.node);
      const Vec3 factors =
          share_of_rest(pose.values.nodes[sums.node].scale, run.rig.nodes[sums.node].rest_scale());
      const double travel = glm::length(step);
      sums.all += travel;
      for (int axis = 0; axis < run.rig.dimensions; ++axis) {
        if (factors[axis] > stretched_ratio * smallest_size(factors, run.rig.dimensions) &&
            std::abs(glm::dot(pose.nodes[sums.node].turn[axis], step)) > aligned_cosine * travel) {
          sums.aligned[axis] += travel;
        }
      }
    }
  }
  std::vector<AxisTrack> tracks;
  for (const AxisTravel& sums : travels) {
    for (int axis = 0; axis < 3; ++axis) {
      if (sums.aligned[axis] >
          std::max(aligned_share * sums.all, least_aligned_travel * run.facts.height())) {
        tracks.push_back({{ScaleSource::Type::node, sums.node}, sums.node, axis});
      }
    }
  }
  return tracks;
}

void sample_axes(const ClipRun& run, std::vector<AxisTrack>& tracks) {
  const ClipMotion& motion = run.motion();
  Pose pose, before;
  for (std::size_t i = 0; i < motion.drawings.size() && !tracks.empty(); ++i, std::swap(pose, before)) {
    run.player.pose(motion.drawings.time_s(i), motion.unsmeared, pose);
    for (AxisTrack& track : tracks) {
      AxisSample& sample = track.samples.emplace_back();
      if (track.source.type == ScaleSource::Type::deformer) {
        const DeformerPose& now = pose.deformers[track.source.index];
        if (now.active && now.landing_speed == 0) sample = {now.axis, now.speed(), now.amount != 1};
      } else if (i > 0) {
        sample = {pose.nodes[track.node].turn[track.own_axis],
                  glm::length(step_between(before, pose, track.node) / motion.drawings.each_s()),
                  is_off_rest(pose.values.nodes[track.node].scale, run.rig.nodes[track.node].rest_scale())};
      }
    }
  }
}

/// Drawings in a row at low speed.
struct SlowSpan {
  std::size_t first = 0, worst = 0, last = 0;
  double turn_deg = 0;
  double worst_deg = 0;
  bool stretches = false;
};

Finding describe_spin(const ClipRun& run, const AxisTrack& track, const SlowSpan& span, double slow,
                      const Limits& limits) {
  const Drawings& drawings = run.motion().drawings;
  Finding note = new_note(run, "spin", track.source, track.node,
                          {drawings.frames(span.worst).first, span.turn_deg, limits.at("turn"), "degrees"});
  note.frames = {{drawings.frames(span.first).first, drawings.frames(span.last).last}};
  note.headline = fmt::format("{} spins its stretch axis through {:.0f}° while {} is almost still",
                              cause_text(note), span.turn_deg, note.node);
  note.add(Detail::Kind::remark,
           fmt::format("{:.0f}° of that is at frame {}", span.worst_deg, note.worst_frame));
  note.fix =
      track.source.type == ScaleSource::Type::deformer
          ? fmt::format("raise the min_speed of {} to about {}, so that it keeps its last good axis",
                        note.cause, rounded(slow, 2))
          : fmt::format(
                "hold the rotation of {} through these frames, or bring its scale back to rest for them",
                note.cause);
  return note;
}

void find_spins(const ClipRun& run, const AxisTrack& track, const Limits& limits, WorstFindings& notes) {
  const std::vector<AxisSample>& samples = track.samples;
  const double slow = std::max(limits.at("slow") * std::ranges::max(samples, {}, &AxisSample::speed).speed,
                               limits.at("slow") * run.facts.height());
  const auto is_slow = [&](std::size_t i) {
    return i < samples.size() && samples[i].speed <= slow && samples[i].axis != Vec3{0.0};
  };
  SlowSpan span;
  for (std::size_t i = 1; i <= samples.size(); ++i) {
    if (i < samples.size() && (is_slow(i) || is_slow(i - 1)) && samples[i].axis != Vec3{0.0} &&
        samples[i - 1].axis != Vec3{0.0}) {
      const double turn_deg =
          to_degrees(std::acos(std::min(std::abs(glm::dot(samples[i].axis, samples[i - 1].axis)), 1.0)));
      if (turn_deg >= drift_deg_per_s * run.motion().drawings.each_s()) {
        if (span.turn_deg == 0) span.first = i;
        if (turn_deg > span.worst_deg + 1e-3) {
          span.worst = i;
          span.worst_deg = turn_deg;
        }
        span.turn_deg += turn_deg;
        span.last = i;
        span.stretches |= is_slow(i) && samples[i].stretches;
      }
    }
    // Turns that are far apart are changes of direction, and no spin.
    if (is_slow(i) && i <= span.last + run.motion().drawings.count_in(longest_step_s)) continue;
    if (span.stretches && span.turn_deg > limits.at("turn")) {
      notes.add(describe_spin(run, track, span, slow, limits));
    }
    span = {};
  }
}

Outcome advise_on_axis_jitter(const ClipRun& run, const Limits& limits) {
  if (run.scale_sources().empty()) return {};
  std::vector<AxisTrack> tracks = keyed_axes(run);
  const std::vector<Deformer>& deformers = run.rig.deformers;
  for (std::uint32_t i = 0; i < deformers.size(); ++i) {
    // One that holds its axis wherever it stretches too little to be seen turns only with the path.
    const bool is_guarded =
        deformers[i].stretch.min_speed * deformers[i].stretch.gain > least_seen_stretch - 1e-4;
    if (deformers[i].follows_motion() && !deformers[i].is_smear() && !is_guarded) {
      tracks.push_back({{ScaleSource::Type::deformer, i}, deformers[i].follows.node});
    }
  }
  sample_axes(run, tracks);
  WorstFindings notes;
  for (const AxisTrack& track : tracks) find_spins(run, track, limits, notes);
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
