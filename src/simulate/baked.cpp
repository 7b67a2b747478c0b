#include "simulate/baked.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "simulate/skinning.hpp"
#include "simulate/springs.hpp"
#include "simulate/stages.hpp"
#include "simulate/timeline.hpp"
#include "support/capacity.hpp"
#include "support/glob.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

// An engine stretches a part by how far it went since the last drawing, and squashes it where a fall stops
// short. This does the same, drawing by drawing.

/// A clip's drawings as a sequence, in which a loop's last drawing is also its first.
struct DrawingTimes {
  const std::vector<double>& times_s;
  bool loops;

  [[nodiscard]] std::size_t last() const { return times_s.size() - 1; }
  /// The time since the drawing before.
  [[nodiscard]] double gap_s(std::size_t index) const {
    if (index == 0) index = loops ? last() : 1;
    return times_s[index] - times_s[index - 1];
  }
};

/// As an engine measures it: the way covered since the last drawing, over the time. No deformer's scale
/// counts as motion.
void measure_velocities(const Rig& rig, const Clip& clip, const DrawingTimes& drawings, Baked& baked) {
  const FrozenScales frozen = FrozenScales::only(
      deformers_where(rig, [](const Deformer& each) { return each.stage != Deformer::Stage::motion; }));
  std::vector<Vec3> before(rig.deformers.size());
  Pose pose;
  for (std::size_t at = 0; at <= drawings.last(); ++at) {
    run_stages({rig, &clip, &baked, drawings.times_s[at], frozen}, pose);
    for (std::size_t i = 0; i < baked.drives.size(); ++i) {
      if (baked.drives[i].empty()) continue;
      const Vec3 now = pose.drawn(rig.deformers[i].follows);
      const Vec3 travel = now - std::exchange(before[i], now);
      const Vec3 velocity = travel / drawings.gap_s(at);
      // Rounding in a point that stands still has a direction too.
      const bool moves = glm::length(travel) > 1e-12 * glm::length(now);
      if (at > 0 && moves && std::isfinite(glm::length(velocity))) baked.drives[i][at].velocity = velocity;
    }
  }
  for (std::vector<Drive>& drives : baked.drives) {
    if (!drives.empty()) drives.front().velocity = drives[drawings.loops ? drawings.last() : 1].velocity;
  }
}

/// Follows a fall, drawing by drawing, to find where it is stopped short.
class LandingDetector {
 public:
  /// Takes the downward speeds into a drawing and out of it. Returns the incoming speed, or 0 for no landing.
  double landing_speed(double down, double next_down) {
    // The floor may be met between two drawings, which makes the last step a short one.
    const double incoming = std::max(down, std::exchange(last_down_, down));
    peak_ = down > 0 ? std::max(peak_, down) : 0;
    constexpr double stopped_share = 1e-3;  // of the incoming speed: what rounding in the keys leaves
    const bool stops = down > 0 && next_down <= stopped_share * incoming && down > stopped_share * incoming;
    // What has lost half of its speed already is easing to a halt, and hits nothing.
    return stops && incoming >= peak_ / 2 ? incoming : 0;
  }

 private:
  double last_down_ = 0;
  double peak_ = 0;
};

void drive_stretch(const Rig& rig, const Clip& clip, const Deformer& deformer, const DrawingTimes& drawings,
                   std::vector<Drive>& drives) {
  const SpeedStretch& stretch = deformer.stretch;
  const LandingSquash& landing = deformer.landing;
  const auto down_at = [&](std::size_t at) { return -glm::dot(drives[at].velocity, rig.up); };
  Vec3 axis = rig.up;
  LandingDetector detector;
  double landing_speed = 0;
  double frames_since = 0;
  // A loop's second lap starts from what the first one left.
  for (int lap = 0; lap < (drawings.loops ? 2 : 1); ++lap) {
    for (std::size_t at = lap; at <= drawings.last(); ++at) {
      Drive& drive = drives[at];
      const double speed = glm::length(drive.velocity);
      if (speed > 0 && speed >= stretch.min_speed) axis = drive.velocity / speed;
      const std::size_t next = at < drawings.last() ? at + 1 : drawings.loops ? 1 : at;
      const double incoming = detector.landing_speed(down_at(at), down_at(next));
      frames_since += drawings.gap_s(at) * clip.fps;
      if (incoming > stretch.min_speed) {
        landing_speed = incoming;
        frames_since = 0;
      }

      const double left = 1 - frames_since / landing.frames;
      const double depth = left > 1e-3 ? left * std::min(landing_speed * landing.gain, landing.max) : 0;
      drive = depth > 0 ? Drive{drive.velocity, rig.up, 1 - depth, landing_speed}
                        : Drive{drive.velocity, axis, 1 + std::min(speed * stretch.gain, stretch.max)};
    }
  }
  if (drawings.loops) drives.front() = drives.back();
}

/// How far the vertices that mostly follow `top`, or a node below it, reach along `axis`, back and forth from
/// `from`.
std::optional<std::pair<double, double>> reach_of(const Rig& rig, const PosedMesh& posed, NodeId top,
                                                  const Vec3& from, const Vec3& axis) {
  const std::vector<bool> is_moved = nodes_within(rig, top);
  double back = std::numeric_limits<double>::infinity();
  double front = -back;
  for (const PosedMesh::Piece& piece : posed.pieces()) {
    const std::span<const Float4> points = posed.points(piece);
    for (std::size_t v = 0; v < points.size(); ++v) {
      double share = 0;
      for_each_influence(*piece.part, *piece.mesh, v,
                         [&](NodeId node, double weight) { share += is_moved[node] ? weight : 0; });
      if (share < 0.5) continue;
      const double along =
          glm::dot(posed.origin() - from + Vec3{points[v][0], points[v][1], points[v][2]}, axis);
      back = std::min(back, along);
      front = std::max(front, along);
    }
  }
  if (!std::isfinite(front - back)) return std::nullopt;
  return std::pair(back, front);
}

void drive_smear(const Rig& rig, const Deformer& deformer, const Pose& pose, const PosedMesh& posed,
                 double gap_s, Drive& drive) {
  const double speed = glm::length(drive.velocity);
  if (speed == 0) return;
  drive.axis = drive.velocity / speed;
  const auto reach = reach_of(rig, posed, deformer.node, pose.drawn(deformer.follows), drive.axis);
  const double length = deformer.smear.length.value_or(reach ? reach->second - reach->first : 0);
  const double travel = speed * gap_s;
  // A sheet that moves along its normal has no length to stretch. Vertices are floats, hence the margin.
  if (length <= 1e-4 * travel || travel <= deformer.smear.threshold * length * (1 + 1e-6)) return;
  drive.amount = 1 + deformer.smear.trail * travel / length;
  drive.lead = reach ? reach->second : length / 2;
}

/// A part is measured as the other deformers leave it, since that is what the eye follows.
void drive_smears(const Rig& rig, const Clip& clip, const DrawingTimes& drawings, Baked& baked) {
  const std::vector<ScaleSource> smears =
      deformers_where(rig, [&](const Deformer& each) { return each.is_smear() && runs_in(each, &clip); });
  if (smears.empty()) return;
  const FrozenScales frozen = FrozenScales::only(smears);
  const Surface surface(rig);
  PosedMesh posed;
  Pose pose;
  for (std::size_t at = 0; at <= drawings.last(); ++at) {
    run_stages({rig, &clip, &baked, drawings.times_s[at], frozen}, pose);
    posed.skin(surface, pose);
    for (const ScaleSource smear : smears) {
      drive_smear(rig, rig.deformers[smear.index], pose, posed, drawings.gap_s(at),
                  baked.drives[smear.index][at]);
    }
  }
}

/// Fills `baked.drives` for each deformer that follows motion, given the drawings and the springs.
void bake_drives(const Rig& rig, const Clip& clip, Baked& baked) {
  const auto is_driven = [&](const Deformer& each) { return each.follows_motion() && runs_in(each, &clip); };
  if (baked.drawings_s.size() < 2 || std::ranges::none_of(rig.deformers, is_driven)) return;
  const DrawingTimes drawings{baked.drawings_s, is_known_loop(clip)};
  for (const Deformer& deformer : rig.deformers) {
    baked.drives.emplace_back(is_driven(deformer) ? baked.drawings_s.size() : 0);
  }
  measure_velocities(rig, clip, drawings, baked);
  for (std::size_t i = 0; i < rig.deformers.size(); ++i) {
    if (!baked.drives[i].empty() && !rig.deformers[i].is_smear()) {
      drive_stretch(rig, clip, rig.deformers[i], drawings, baked.drives[i]);
    }
  }
  drive_smears(rig, clip, drawings, baked);
}

/// About 100 bytes each.
constexpr capacity::Limit baked_frames{3'000'000, "frames of procedural deformers"};

bool has_state_in(const Deformer& deformer, const Clip& clip) {
  return deformer.type != Deformer::Type::squash && runs_in(deformer, &clip);
}

}  // namespace

const Drive* Baked::drive_at(std::uint32_t deformer, double time_s) const {
  if (deformer >= drives.size() || drives[deformer].empty()) return nullptr;
  constexpr double latest_s = 1.1 * key_rounding_s;  // by which a drawing may follow its frame, with a margin
  const auto after = std::upper_bound(drawings_s.begin() + 1, drawings_s.end(), time_s + latest_s);
  return &drives[deformer][after - drawings_s.begin() - 1];
}

bool runs_in(const Deformer& deformer, const Clip* clip) {
  return deformer.clips.empty() || (clip != nullptr && any_name_matches(deformer.clips, clip->name));
}

bool needs_baking(const Rig& rig, const Clip& clip) {
  return std::ranges::any_of(rig.deformers, [&](const Deformer& each) { return has_state_in(each, clip); });
}

Baked bake(const Rig& rig, const Clip& clip) {
  const Timeline timeline(clip);
  const auto count =
      std::ranges::count_if(rig.deformers, [&](const Deformer& each) { return has_state_in(each, clip); });
  capacity::require(static_cast<double>(count) * static_cast<double>(timeline.size()), baked_frames,
                    fmt::format("clip \"{}\"", clip.name));
  Baked baked;
  for (std::size_t i = 0; i < timeline.size(); ++i) {
    if (i % clip.step == 0 || i + 1 == timeline.size()) baked.drawings_s.push_back(timeline.time_s(i));
  }
  baked.springs = bake_springs(rig, clip, timeline.size());
  bake_drives(rig, clip, baked);
  return baked;
}

}  // namespace riglint
