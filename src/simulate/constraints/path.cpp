// A path constraint spaces its bones along a spline by distance, and then turns or stretches each to follow
// it.
#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "rig/constraint.hpp"
#include "simulate/constraints/planar.hpp"
#include "simulate/constraints/solvers.hpp"
#include "simulate/pose.hpp"
#include "simulate/skinning.hpp"
#include "support/thread_scratch.hpp"

namespace riglint {
namespace {

/// A spline in the world, measured so that it can be walked by distance. Reuse one, and it allocates nothing.
class PosedSpline {
 public:
  struct Sample {
    Vec2 point{0.0};
    Vec2 heading{1, 0};  // of any length
  };

  /// `spline` must outlive the calls that follow.
  void place(const Spline& spline, const Pose& pose);

  [[nodiscard]] double length() const { return totals_.back(); }
  /// A closed spline goes round again, and an open one runs straight on past its ends.
  [[nodiscard]] Sample at(double distance) const;

 private:
  using Cubic = std::array<Vec2, 4>;

  void place_vertices(const Pose& pose);
  [[nodiscard]] Cubic curve(std::size_t index) const;

  const Spline* spline_ = nullptr;
  std::vector<Vec2> morphed_;   // as `Mesh::positions`
  std::vector<Vec2> vertices_;  // in the world
  std::vector<double> totals_;  // the length up to the end of each curve
};

using Cubic = std::array<Vec2, 4>;

// Players measure curves by these few chords, and nodes land where those put them, not the true arc length.
constexpr std::size_t chords_for_length = 4;
constexpr std::size_t chords_for_speed = 10;

Vec2 point_on(const Cubic& p, double t) {
  const double u = 1 - t;
  return u * u * u * p[0] + 3 * u * t * (u * p[1] + t * p[2]) + t * t * t * p[3];
}

Vec2 heading_on(const Cubic& p, double t) {
  if (t < 0.001) return p[1] - p[0];
  const double u = 1 - t;
  return u * u * (p[1] - p[0]) + 2 * u * t * (p[2] - p[1]) + t * t * (p[3] - p[2]);
}

/// Running lengths of chords at equal steps of the parameter.
template <std::size_t count>
std::array<double, count> chord_totals(const Cubic& cubic) {
  std::array<double, count> totals{};
  Vec2 from = cubic[0];
  double total = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const Vec2 to = point_on(cubic, static_cast<double>(i + 1) / count);
    totals[i] = total += glm::distance(from, to);
    from = to;
  }
  return totals;
}

struct Spot {
  std::size_t piece;
  double share;
};

/// The first piece whose running total reaches `distance`.
Spot locate(std::span<const double> totals, double distance) {
  const std::size_t piece = std::lower_bound(totals.begin(), totals.end() - 1, distance) - totals.begin();
  const double start = piece == 0 ? 0 : totals[piece - 1];
  return {piece, totals[piece] > start ? (distance - start) / (totals[piece] - start) : 0};
}

PosedSpline::Sample straight_on(const Vec2& from, const Vec2& heading, double distance) {
  return {from + distance * planar::direction(planar::angle_deg(heading)), heading};
}

void PosedSpline::place(const Spline& spline, const Pose& pose) {
  spline_ = &spline;
  place_vertices(pose);
  totals_.resize(spline.curve_count());
  double total = 0;
  for (std::size_t i = 0; i < totals_.size(); ++i) {
    total = spline.constant_speed ? total + chord_totals<chords_for_length>(curve(i)).back()
                                  : spline.stored_lengths[i];
    totals_[i] = total;
  }
}

void PosedSpline::place_vertices(const Pose& pose) {
  const Mesh& mesh = spline_->mesh;
  const Part& part = spline_->part;
  morphed_.resize(mesh.positions.size());
  std::ranges::transform(mesh.positions, morphed_.begin(), [](const Vec3f& p) { return Vec2(p); });
  for (std::size_t m = 0; m < mesh.morphs.size(); ++m) {
    const Morph& morph = mesh.morphs[m];
    const double weight = morph_weight(morph, pose.values.parameters[part.morph_parameters[m]]);
    if (weight == 0) continue;
    for (std::size_t i = 0; i < morph.indices.size(); ++i) {
      morphed_[morph.indices[i]] += weight * Vec2(morph.offsets[i]);
    }
  }
  const auto carried = [&](NodeId node, std::size_t i) {
    return Vec2(pose.nodes[node].world * Vec3(morphed_[i], 0));
  };
  vertices_.assign(mesh.vertex_count(), Vec2{0.0});
  for (std::size_t v = 0; v < vertices_.size(); ++v) {
    if (!mesh.position_per_influence) {
      vertices_[v] = carried(part.node, v);
      continue;
    }
    for (std::size_t i = mesh.influence_starts[v]; i < mesh.influence_starts[v + 1]; ++i) {
      const Influence& influence = mesh.influences[i];
      vertices_[v] += double{influence.weight} * carried(part.joints[influence.joint].node, i);
    }
  }
}

PosedSpline::Cubic PosedSpline::curve(std::size_t index) const {
  Cubic cubic;
  for (std::size_t i = 0; i < cubic.size(); ++i) cubic[i] = vertices_[(3 * index + 1 + i) % vertices_.size()];
  return cubic;
}

PosedSpline::Sample PosedSpline::at(double distance) const {
  if (spline_->closed) {
    distance = length() > 0 ? distance - length() * std::floor(distance / length()) : 0;
  } else if (distance < 0) {
    const Cubic first = curve(0);
    return straight_on(first[0], first[1] - first[0], distance);
  } else if (distance > length()) {
    const Cubic last = curve(totals_.size() - 1);
    return straight_on(last[3], last[3] - last[2], distance - length());
  }
  const Spot place = locate(totals_, distance);
  const Cubic cubic = curve(place.piece);
  double parameter = place.share;
  if (spline_->constant_speed) {
    const auto chords = chord_totals<chords_for_speed>(cubic);
    const Spot chord = locate(chords, place.share * chords.back());
    parameter = (static_cast<double>(chord.piece) + chord.share) / chords_for_speed;
  }
  return {point_on(cubic, parameter), heading_on(cubic, parameter)};
}

using namespace planar;
using PathRule = PathConstraint;

const Spline* shown_spline(const PathRule& path, const Pose& pose) {
  const auto found = std::ranges::find_if(*path.splines, [&](const Spline& spline) {
    return spline.part.shown_by == no_id ||
           pose.values.parameters[spline.part.shown_by] == spline.part.shown_at;
  });
  return found == path.splines->end() ? nullptr : &*found;
}

/// Walks a constraint's nodes along a spline, one after another.
class PathLayout {
 public:
  PathLayout(const PathRule& path, const Spline& spline, const PosedSpline& posed, ConstraintStage& stage)
      : path_(path),
        posed_(posed),
        stage_(stage),
        turn_offset_deg_(path.turn_offset_deg * handedness(stage.world(spline.part.node).axes)),
        distance_(first_distance(spline)),
        sample_(posed.at(distance_)),
        head_(sample_.point) {
    // Along tangents, no gap follows the last node.
    const std::size_t gaps = stage.constraint().nodes.size() - (path.turn == PathRule::Turn::tangent ? 1 : 0);
    for (std::size_t i = 0; i < gaps; ++i) summed_lengths_ += world_length(i);
  }

  void place_node(std::size_t i) {
    const NodeId id = stage_.constraint().nodes[i];
    const double length = world_length(i);
    const double gap = gap_after(i);
    const PosedSpline::Sample next = posed_.at(distance_ += gap);
    const Vec2 span = next.point - head_;
    const double mix = stage_.setting(PathRule::mix_rotation);

    Frame frame = stage_.world(id);
    frame.origin +=
        (head_ - frame.origin) * Vec2{stage_.setting(PathRule::mix_x), stage_.setting(PathRule::mix_y)};
    if (path_.turn == PathRule::Turn::chain_scale && length != 0 && stage_.may_scale()) {
      frame.axes[0] *= std::lerp(1.0, glm::length(span) / length, mix);
    }
    const double heading_deg =
        angle_deg(path_.turn == PathRule::Turn::tangent ? sample_.heading : (gap == 0 ? next.heading : span));
    if (mix > 0) {
      frame.axes =
          turn(mix * wrap_deg(heading_deg + turn_offset_deg_ - angle_deg(frame.axes[0]))) * frame.axes;
    }
    stage_.set_world(id, frame);

    sample_ = next;
    head_ = next.point;
    // A rigid chain starts each node at the tip of the last, even off the spline.
    if (path_.turn == PathRule::Turn::chain && turn_offset_deg_ == 0 && mix > 0) {
      head_ += mix * (length * direction(heading_deg) - span);
    }
  }

 private:
  [[nodiscard]] double first_distance(const Spline& spline) const {
    const double position = stage_.setting(PathRule::position);
    if (path_.position_is_share) return position * posed_.length();
    if (!path_.position_follows_length || spline.stored_lengths.empty()) return position;
    const double stored = spline.stored_lengths.back();
    return stored > 0 ? position * posed_.length() / stored : position;
  }

  [[nodiscard]] double world_scale(std::size_t i) const {
    return glm::length(stage_.world(stage_.constraint().nodes[i]).axes[0]);
  }
  [[nodiscard]] double world_length(std::size_t i) const {
    return world_scale(i) * stage_.constraint().lengths[i];
  }

  [[nodiscard]] double gap_after(std::size_t i) const {
    const double spacing = stage_.setting(PathRule::spacing);
    const double length = stage_.constraint().lengths[i];
    if (path_.spacing_mode == PathRule::Spacing::share) return posed_.length() * spacing;
    if (path_.spacing_mode == PathRule::Spacing::proportional) {
      return summed_lengths_ > 0 ? posed_.length() * spacing * world_length(i) / summed_lengths_ : 0;
    }
    if (length == 0) return path_.packs_lengthless_nodes ? 0 : spacing;
    return world_scale(i) * (path_.spacing_mode == PathRule::Spacing::length ? length + spacing : spacing);
  }

  const PathRule& path_;
  const PosedSpline& posed_;
  ConstraintStage& stage_;
  double turn_offset_deg_;
  double summed_lengths_ = 0;
  double distance_;
  PosedSpline::Sample sample_;  // at `distance_`
  Vec2 head_;                   // where the next node starts
};

}  // namespace

void solve(const PathConstraint& path, ConstraintStage& stage) {
  if (stage.setting(PathRule::mix_rotation) == 0 && stage.setting(PathRule::mix_x) == 0 &&
      stage.setting(PathRule::mix_y) == 0) {
    return;
  }
  const Spline* spline = shown_spline(path, stage.pose());
  if (spline == nullptr) return;
  auto& posed = thread_scratch<PosedSpline>();
  posed.place(*spline, stage.pose());
  PathLayout layout(path, *spline, posed, stage);
  for (std::size_t i = 0; i < stage.constraint().nodes.size(); ++i) layout.place_node(i);
}

}  // namespace riglint
