#include "simulate/springs.hpp"

#include <algorithm>
#include <cmath>

#include "simulate/deformers.hpp"
#include "simulate/subtrees.hpp"
#include "support/thread_scratch.hpp"

namespace riglint {
namespace {

/// Within a step the base moves in a straight line, and the spring's answer to that is exact.
constexpr std::size_t steps_per_frame = 4;
/// A spring is steady one lap after the spring that carries it.
constexpr int most_laps = 32;

struct SpringState {
  Vec3 lag{0.0};
  Vec3 velocity{0.0};  // the tip's own, in the world
};

/// What some time does to a spring whose base stands still: a linear map of its state.
struct Swing {
  double lag_from_lag, lag_from_velocity, velocity_from_lag, velocity_from_velocity;

  SpringState operator()(const SpringState& state) const {
    return {lag_from_lag * state.lag + lag_from_velocity * state.velocity,
            velocity_from_lag * state.lag + velocity_from_velocity * state.velocity};
  }
};

/// The closed form, written so that no term overflows or cancels however stiff or damped the spring is.
Swing swing_of(const Spring& spring, double time_s) {
  const double omega = spring.omega_per_s;
  const double decay = spring.damping * omega;
  const double spread = omega * std::sqrt(std::abs(spring.damping * spring.damping - 1));
  double even = std::exp(-decay * time_s);  // the decaying cosine, and the decaying sine over its frequency
  double odd = even * time_s;
  if (spring.damping < 1) {
    odd = even * std::sin(spread * time_s) / spread;
    even *= std::cos(spread * time_s);
  } else if (spring.damping > 1) {
    const double slow = std::exp(-omega * omega / (decay + spread) * time_s);
    const double gap = -slow * std::expm1(-2 * spread * time_s);  // the slow mode less the fast one
    odd = gap / (2 * spread);
    even = slow - gap / 2;
  }
  return {even + decay * odd, odd, -omega * omega * odd, even - decay * odd};
}

/// Behind a base of steady velocity u the tip settles at a lag of -2 damping u / omega, and swings about
/// that.
SpringState stepped(const Spring& spring, const Swing& swing, const SpringState& state, const Vec3& u) {
  const Vec3 steady_lag = -2 * spring.damping / spring.omega_per_s * u;
  const SpringState about = swing({state.lag - steady_lag, state.velocity - u});
  return {about.lag + steady_lag, about.velocity + u};
}

/// The state that one lap of a loop brings back to itself, given a lap from `first` to `last`.
SpringState steady_start(const Swing& lap, const SpringState& first, const SpringState& last) {
  const Swing rest{1 - lap.lag_from_lag, -lap.lag_from_velocity, -lap.velocity_from_lag,
                   1 - lap.velocity_from_velocity};
  const double determinant =
      rest.lag_from_lag * rest.velocity_from_velocity - rest.lag_from_velocity * rest.velocity_from_lag;
  if (std::abs(determinant) < 1e-6) return first;  // undamped and in resonance: it has no steady state
  const Swing inverse{rest.velocity_from_velocity / determinant, -rest.lag_from_velocity / determinant,
                      -rest.velocity_from_lag / determinant, rest.lag_from_lag / determinant};
  const SpringState correction = inverse({last.lag - first.lag, last.velocity - first.velocity});
  return {first.lag + correction.lag, first.velocity + correction.velocity};
}

Vec3 base_of(const Deformer& deformer, const Pose& pose) {
  return pose.nodes[deformer.node].world * deformer.spring.tip.value_or(Vec3{0.0});
}

/// A share of the shortest turn from one direction to another.
Mat3 turn_between(const Vec3& from, const Vec3& to, double share) {
  const Vec3 normal = glm::cross(from, to);
  const double sine = glm::length(normal);
  if (!std::isnormal(sine)) return Mat3{1.0};
  const double half = share * std::atan2(sine, glm::dot(from, to)) / 2;
  return rotation_from_quat(Quat{std::cos(half), normal / sine * std::sin(half)});
}

void follow_tip(const Rig& rig, const Subtrees& subtrees, const Deformer& deformer, const Vec3& lag,
                Pose& pose) {
  const double strength = strength_of(deformer, pose);
  Affine move{.translation = strength * lag};
  if (deformer.spring.tip) {
    const Vec3 origin = pose.nodes[deformer.node].world.translation;
    const Vec3 arm = base_of(deformer, pose) - origin;
    move = about(origin, turn_between(arm, arm + lag, strength));
  }
  subtrees.for_each_within(rig, deformer.node, [&](NodeId id) {
    NodePose& placed = pose.nodes[id];
    placed.world = move * placed.world;
    placed.unscaled = move.linear * placed.unscaled;
    placed.turn = move.linear * placed.turn;
  });
}

/// Fills the springs with one lap of the clip from these states, and returns those at its end.
std::vector<SpringState> play_lap(const Rig& rig, const Clip& clip, std::vector<SpringState> states,
                                  std::vector<SpringLags>& springs) {
  const std::size_t steps = springs.front().lags.size() - 1;
  const double step_s = (clip.end_s - clip.start_s) / static_cast<double>(steps);
  std::vector<Swing> swings;
  swings.reserve(springs.size());
  for (const SpringLags& spring : springs) {
    swings.push_back(swing_of(rig.deformers[spring.deformer].spring, step_s));
  }
  // World passes come after the springs, which therefore never feel them.
  const FrozenScales frozen = FrozenScales::only(
      deformers_where(rig, [](const Deformer& each) { return each.stage == Deformer::Stage::world; }));
  std::vector<Vec3> bases(springs.size());
  Subtrees subtrees;
  subtrees.index(rig);
  Pose pose;
  for (std::size_t step = 0; step <= steps; ++step) {
    const double time_s = step == steps ? clip.end_s : clip.start_s + static_cast<double>(step) * step_s;
    run_stages({rig, &clip, nullptr, time_s, frozen}, pose);
    for (std::size_t i = 0; i < springs.size(); ++i) {
      const Deformer& deformer = rig.deformers[springs[i].deformer];
      const Vec3 base = base_of(deformer, pose);
      if (step > 0) states[i] = stepped(deformer.spring, swings[i], states[i], (base - bases[i]) / step_s);
      if (!is_finite(states[i].lag + states[i].velocity)) states[i] = {};
      bases[i] = base;
      springs[i].lags[step] = states[i].lag;
      follow_tip(rig, subtrees, deformer, states[i].lag, pose);
    }
  }
  return states;
}

/// The most springs that hang one from another.
int longest_chain(const Rig& rig, const std::vector<SpringLags>& springs) {
  std::vector<int> springs_above(rig.nodes.size());
  for (const SpringLags& spring : springs) ++springs_above[rig.deformers[spring.deformer].node];
  for (NodeId id = 0; id < rig.nodes.size(); ++id) {
    if (rig.nodes[id].parent != no_id) springs_above[id] += springs_above[rig.nodes[id].parent];
  }
  return std::ranges::max(springs_above);
}

Vec3 lag_at(const SpringLags& spring, const Clip& clip, double time_s) {
  const auto steps = static_cast<double>(spring.lags.size() - 1);
  const double place = std::clamp((time_s - clip.start_s) / (clip.end_s - clip.start_s), 0.0, 1.0) * steps;
  const double before = std::min(std::floor(place), steps - 1);
  const auto index = static_cast<std::size_t>(before);
  return glm::mix(spring.lags[index], spring.lags[index + 1], place - before);
}

}  // namespace

std::vector<SpringLags> bake_springs(const Rig& rig, const Clip& clip, std::size_t frames) {
  std::vector<SpringLags> springs;
  if (frames < 2 || clip.end_s <= clip.start_s) return springs;
  for (std::uint32_t i = 0; i < rig.deformers.size(); ++i) {
    if (rig.deformers[i].type == Deformer::Type::spring && runs_in(rig.deformers[i], &clip)) {
      springs.push_back({i, std::vector<Vec3>((frames - 1) * steps_per_frame + 1)});
    }
  }
  if (springs.empty()) return springs;
  std::ranges::sort(springs, {}, [&](const SpringLags& spring) {
    return std::pair(rig.deformers[spring.deformer].node, spring.deformer);
  });

  std::vector<SpringState> first(springs.size());
  const int warm_up_laps = is_known_loop(clip) ? std::min(longest_chain(rig, springs), most_laps) : 0;
  for (int lap = 0; lap < warm_up_laps; ++lap) {
    const std::vector<SpringState> last = play_lap(rig, clip, first, springs);
    for (std::size_t i = 0; i < springs.size(); ++i) {
      const Swing whole = swing_of(rig.deformers[springs[i].deformer].spring, clip.end_s - clip.start_s);
      first[i] = steady_start(whole, first[i], last[i]);
    }
  }
  play_lap(rig, clip, first, springs);
  return springs;
}

void apply_springs(const Moment& moment, Pose& pose) {
  if (moment.baked == nullptr || moment.baked->springs.empty()) return;
  auto& subtrees = thread_scratch<Subtrees>();
  subtrees.index(moment.rig);
  for (const SpringLags& spring : moment.baked->springs) {
    if (!moment.plays(spring.deformer)) continue;
    pose.deformers[spring.deformer].active = true;
    follow_tip(moment.rig, subtrees, moment.rig.deformers[spring.deformer],
               lag_at(spring, *moment.clip, moment.time_s), pose);
  }
}

}  // namespace riglint
