#include "simulate/constraints/posed_spline.hpp"

#include <algorithm>
#include <span>

#include "simulate/constraints/planar.hpp"
#include "simulate/skinning.hpp"

namespace riglint {
namespace {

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

struct Place {
  std::size_t piece;
  double share;
};

/// The first piece whose running total reaches `distance`.
Place locate(std::span<const double> totals, double distance) {
  const std::size_t piece = std::lower_bound(totals.begin(), totals.end() - 1, distance) - totals.begin();
  const double start = piece == 0 ? 0 : totals[piece - 1];
  return {piece, totals[piece] > start ? (distance - start) / (totals[piece] - start) : 0};
}

PosedSpline::Sample straight_on(const Vec2& from, const Vec2& heading, double distance) {
  return {from + distance * planar::direction(planar::angle_deg(heading)), heading};
}

}  // namespace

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
  const Place place = locate(totals_, distance);
  const Cubic cubic = curve(place.piece);
  double parameter = place.share;
  if (spline_->constant_speed) {
    const auto chords = chord_totals<chords_for_speed>(cubic);
    const Place chord = locate(chords, place.share * chords.back());
    parameter = (static_cast<double>(chord.piece) + chord.share) / chords_for_speed;
  }
  return {point_on(cubic, parameter), heading_on(cubic, parameter)};
}

}  // namespace riglint
