#include "measure/jumps.hpp"

#include <glm/ext/vector_double4.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "measure/figure_points.hpp"
#include "measure/travel.hpp"

namespace riglint {
namespace {

/// A first step is held against this many that follow, which spans a drawing on threes.
constexpr int compared_steps = 4;
/// A point this near its place, as a share of the height, is there.
constexpr double arrived_share = 0.005;

/// `value`, with the components that the track keys replaced.
glm::dvec4 keyed_value(const Track& track, double time_s, glm::dvec4 value) {
  evaluate(track.curve, time_s, {&value.x + track.first_component, track.curve.width});
  return value;
}

/// Whether a node's keys leave their first value at a leap, and then slow down.
bool leaps_at(const Rig& rig, const Track& track, double first_s, double frame_s, double least_ratio) {
  const bool is_quaternion = track.property == Property::rotation;
  if (track.curve.times_s.size() < 2 ||
      (!is_quaternion && track.property != Property::translation && track.property != Property::euler_deg)) {
    return false;
  }
  const Transform& values = rig.nodes[track.target].rest;
  const Quat& q = values.rotation;
  const glm::dvec4 rest =
      is_quaternion
          ? glm::dvec4{q.x, q.y, q.z, q.w}
          : glm::dvec4{track.property == Property::translation ? values.translation : values.euler_deg, 0};
  const auto apart = [&](const glm::dvec4& a, const glm::dvec4& b) {
    return glm::distance(a, is_quaternion && glm::dot(a, b) < 0 ? -b : b);
  };
  // About a degree, or a hundredth of the bone.
  const double least = is_quaternion                           ? 0.01
                       : track.property == Property::euler_deg ? 1
                                                               : 0.01 * glm::length(rest);
  const glm::dvec4 first = keyed_value(track, first_s, rest);
  if (!rig.origin().rest_pose_is_a_frame && apart(first, rest) > least + 1e-4) return false;
  const glm::dvec4 second = keyed_value(track, first_s + frame_s, rest);
  return apart(first, second) >
         std::max(least + 1e-4, least_ratio * apart(second, keyed_value(track, first_s + 2 * frame_s, rest)));
}

/// Whether a skinned figure has the shape in which it was bound, wherever it stands. Nothing without a skin.
std::optional<bool> is_as_bound(const RigFacts& facts, const Pose& pose, const Figure& figure) {
  std::optional<bool> is_bound;
  for (const std::uint32_t index : figure.parts) {
    const Part& part = facts.rig().parts[index];
    if (part.joints.size() < 2) continue;
    const Affine world_from_mesh = pose.drawn(part.joints[0].node) * part.joints[0].node_from_mesh;
    const double slack = 0.02 * largest(column_lengths(world_from_mesh.linear));
    is_bound = is_bound.value_or(true) && std::ranges::all_of(part.joints, [&](const Joint& joint) {
                 const Mat3 axes = pose.drawn(joint.node).linear * joint.node_from_mesh.linear;
                 return largest(column_lengths(axes - world_from_mesh.linear)) <= slack;
               });
  }
  return is_bound;
}

/// Scale is held at rest throughout: a squash or an entrance may well take one frame.
class RestFrameFinder {
 public:
  RestFrameFinder(const ClipRun& run, const RestFrameLimits& limits, double first_s)
      : run_(run),
        limits_(limits),
        first_s_(first_s),
        unkeyed_(run.rig, nullptr),
        at_rest_(run.facts, unkeyed_),
        last_(run.snapshot()) {
    at_rest_.take(0, run.rest_scale());
    last_.take(run.clip->end_s, run.rest_scale());
    for (int frame = 0; frame < compared_steps + 2; ++frame) {
      const double time_s = first_s + frame / run.clip->fps + (frame > 0 ? key_rounding_s : 0);
      frames_.push_back(run.snapshot());
      frames_.back().take(std::min(time_s, run.clip->end_s), run.rest_scale());
    }
  }

  std::optional<RestFrame> find(const Figure& figure) {
    if (!starts_at_rest(figure)) return std::nullopt;
    const Jump jump = sudden_jump(figure);
    // A recoil or a flinch leaps from rest too, and then goes back to it.
    if (jump.length <= limits_.least_share * figure.height ||
        farthest_jump(frames_[0], last_, figure).length < jump.length / 4) {
      return std::nullopt;
    }
    // What grows from nothing is not at rest on that frame, and may not be seen at all.
    const Pose played = run_.player.pose(first_s_);
    if (is_off_rest(played.nodes[jump.owner].total_scale, frames_[0].pose().nodes[jump.owner].total_scale)) {
      return std::nullopt;
    }
    const NodeId cause =
        carrier_of(run_.facts, jump, frames_[0].pose(), frames_[1].pose(), {}, figure.height);
    return RestFrame{cause == no_id ? jump.owner : cause, jump.owner, jump.length / figure.height};
  }

 private:
  bool starts_at_rest(const Figure& figure) {
    if (run_.rig.origin().rest_pose_is_a_frame) {
      if (const std::optional<bool> is_bound = is_as_bound(run_.facts, frames_[0].pose(), figure)) {
        return *is_bound;
      }
    }
    return farthest_jump(at_rest_, frames_[0], figure).length <= arrived_share * figure.height;
  }

  /// The farthest first step that dwarfs the same point's next ones. None if others go much farther.
  Jump sudden_jump(const Figure& figure) {
    std::vector<std::vector<Vec3>> points(frames_.size());
    for (std::size_t frame = 0; frame < frames_.size(); ++frame) {
      take_points(frames_[frame], figure, points[frame]);
    }
    const std::vector<NodeId> owners = point_owners(run_.facts, figure);
    Jump jump;
    for (std::size_t i = 0; i < owners.size(); ++i) {
      const double length = glm::distance(points[0][i], points[1][i]);
      bool dwarfs = length > jump.length;
      for (std::size_t frame = 2; frame < points.size(); ++frame) {
        dwarfs &= length > limits_.least_ratio * glm::distance(points[frame - 1][i], points[frame][i]);
      }
      if (dwarfs) jump = {points[0][i], owners[i], length};
    }
    return 2 * jump.length > farthest_jump(frames_[0], frames_[1], figure).length ? jump : Jump{};
  }

  const ClipRun& run_;
  RestFrameLimits limits_;
  double first_s_;
  Player unkeyed_;
  Snapshot at_rest_;
  Snapshot last_;
  std::vector<Snapshot> frames_;  // from the first key on
};

}  // namespace

Jump farthest_jump(Snapshot& from, Snapshot& to, const Figure& figure) {
  std::array<std::vector<Vec3>, 2> points;
  take_points(from, figure, points[0]);
  take_points(to, figure, points[1]);
  const std::vector<NodeId> owners = point_owners(from.facts(), figure);
  Jump jump;
  for (std::size_t i = 0; i < owners.size(); ++i) {
    const double length = glm::distance(points[0][i], points[1][i]);
    if (length > jump.length) jump = {points[0][i], owners[i], length};
  }
  return jump;
}

NodeId carrier_of(const RigFacts& facts, const Jump& jump, const Pose& from, const Pose& to,
                  const Affine& travel, double height) {
  constexpr double least_cause_share = 1.0 / 3;
  NodeId carrier = no_id;
  for (NodeId node = jump.owner; node != no_id; node = facts.rig().nodes[node].parent) {
    const std::optional<Affine> node_from_world = inverse(from.drawn(node));
    if (node_from_world && differs_locally(facts, node, from, to, height) &&
        glm::distance(to.drawn(node) * (*node_from_world * jump.from), travel * jump.from) >=
            least_cause_share * jump.length) {
      carrier = node;
    }
  }
  return carrier;
}

std::vector<RestFrame> find_rest_frames(const ClipRun& run, const RestFrameLimits& limits) {
  const Clip& clip = *run.clip;
  const double first_s = first_key_s(clip);
  const double frame_s = 1 / clip.fps;
  const auto leaps = [&](const Track& track) {
    return leaps_at(run.rig, track, first_s, frame_s + key_rounding_s, limits.least_ratio);
  };
  // Where the file gives a range, a first key that comes later ends a hold that the animator set.
  const bool is_held = !clip.ends_on_last_key && first_s - clip.start_s > 1.5 * frame_s;
  // With fewer than two more steps, there is nothing to dwarf.
  const bool is_short = clip.end_s - first_s < 2.5 * frame_s;
  if (clip.mixed_from || is_held || is_short || std::ranges::none_of(clip.tracks, leaps)) return {};

  std::size_t next_index = 0;
  while (next_index + 1 < run.timeline.size() && run.timeline.time_s(next_index) < first_s + 0.99 * frame_s) {
    ++next_index;
  }
  RestFrameFinder finder(run, limits, first_s);
  const std::vector<Figure> joints{run.facts.has_geometry() ? Figure{}
                                                            : figure_or_skeleton(run.facts, no_id)};
  std::vector<RestFrame> found;
  for (const Figure& figure : run.facts.has_geometry() ? run.facts.figures().all : joints) {
    if (figure.is_scenery) continue;
    if (const std::optional<RestFrame> frame = finder.find(figure)) {
      found.emplace_back(*frame).next_index = next_index;
    }
  }
  return found;
}

}  // namespace riglint
