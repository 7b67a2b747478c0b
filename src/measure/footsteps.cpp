#include "measure/footsteps.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>

#include "measure/figure_points.hpp"
#include "measure/floor.hpp"

namespace riglint {
namespace {

/// A sole that rises or falls faster than this, in heights a second, is still landing or already lifting.
constexpr double most_standing_rise = 0.1;
/// A root that ends nearer than this share of the height to where it began has only swayed.
constexpr double least_travel_share = 0.05;
/// A drawing that is held no longer, as on twos or threes, makes one stride with the next. Past it, the
/// figure rests.
constexpr double longest_drawing_s = 0.13;
/// A briefer touch is a scuff, and bears no weight.
constexpr double least_stand_s = 0.12;
/// A figure whose top is lower than this share of its height is lying, and may well skid.
constexpr double least_upright_share = 0.5;

/// A foot that is tipped this far from how it stands at rest is on its toe or its heel.
constexpr double least_tipped_deg = 15;
/// And this far, on its side or its back.
constexpr double least_overturned_deg = 60;

Box widened_by(const Box& box, const Vec3& margin) { return {box.low - margin, box.high + margin}; }

/// Pairs are a value and its weight.
double weighted_median(std::vector<std::pair<double, double>> values) {
  std::ranges::sort(values);
  double left = 0;
  for (const auto& [value, weight] : values) left += weight / 2;
  for (const auto& [value, weight] : values) {
    left -= weight;
    if (left <= 0) return value;
  }
  return 0;
}

}  // namespace

const Footstep::Moment& Footstep::farthest() const {
  return *std::ranges::max_element(moments, {},
                                   [](const Moment& moment) { return glm::length(moment.slid); });
}

void Footsteps::observe(Frame& frame) {
  const Pose& pose = frame.pose();
  const bool is_still = std::ranges::equal(
      figure_.nodes, nodes_before_,
      [&](NodeId node, const NodePose& before) { return pose.nodes[node].world == before.world; });
  // A figure that never moves costs no more than this.
  if (is_still && (strides_.empty() || frame.index() + 1 < run_.timeline.size())) return;

  if (!nodes_before_.empty()) {
    const std::size_t held_until = is_still ? frame.index() : frame.index() - 1;
    if (run_.timeline.time_s(held_until) - run_.timeline.time_s(before_index_) > longest_drawing_s) {
      points_ = points_before_;
      nodes_ = nodes_before_;
      add_stride(held_until);
    }
  }
  if (is_still) return;
  take_points(frame.played(), figure_, points_);
  nodes_.clear();
  for (const NodeId node : figure_.nodes) nodes_.push_back(pose.nodes[node]);
  if (!nodes_before_.empty()) add_stride(frame.index());
  points_before_.swap(points_);
  nodes_before_.swap(nodes_);
}

void Footsteps::add_stride(std::size_t to_index) {
  if (owners_.empty()) find_soles();
  const bool is_upright = std::ranges::any_of(points_, [&](const Vec3& point) {
    return glm::dot(point, run_.rig.up) - figure_.floor_level >= least_upright_share * figure_.height;
  });
  strides_.push_back({before_index_, to_index,
                      run_.timeline.time_s(to_index) - run_.timeline.time_s(before_index_),
                      is_upright ? find_treads() : std::vector<Tread>()});
  before_index_ = to_index;
}

void Footsteps::find_soles() {
  std::vector<Vec3> at_rest;
  take_points(rest_, figure_, at_rest);
  stands_at_rest_.resize(figure_.nodes.size());
  for (const NodeId node : point_owners(run_.facts, figure_)) {
    const auto place = std::ranges::lower_bound(figure_.nodes, node);
    const double level = glm::dot(at_rest[owners_.size()], run_.rig.up) - figure_.floor_level;
    owners_.push_back(
        place == figure_.nodes.end() ? 0 : static_cast<std::uint32_t>(place - figure_.nodes.begin()));
    if (level <= standing_share * figure_.height) stands_at_rest_[owners_.back()] = true;
  }
}

std::vector<Footsteps::Tread> Footsteps::find_treads() const {
  const Vec3& up = run_.rig.up;
  const double sole = touching_share * figure_.height;
  const auto level_of = [&](std::size_t point) {
    if (!is_finite(points_[point] - points_before_[point])) return std::numeric_limits<double>::infinity();
    return std::max(glm::dot(points_[point], up), glm::dot(points_before_[point], up)) - figure_.floor_level;
  };
  std::vector<Tread> treads(figure_.nodes.size(), {.level = landing_reach_share * figure_.height});
  for (std::size_t point = 0; point < points_.size(); ++point) {
    Tread& tread = treads[owners_[point]];
    if (level_of(point) >= tread.level) continue;
    tread.level = level_of(point);
    tread.node = figure_.nodes[owners_[point]];
  }
  for (std::size_t point = 0; point < points_.size(); ++point) {
    Tread& tread = treads[owners_[point]];
    if (tread.node == no_id || level_of(point) > std::max(tread.level, 0.0) + sole) continue;
    const Vec3 move = points_[point] - points_before_[point];
    tread.moves.add({move, move});
    tread.places.add({points_[point], points_[point]});
  }
  for (std::size_t i = 0; i < treads.size(); ++i) {
    Tread& tread = treads[i];
    if (tread.node == no_id) continue;
    const NodePose& now = nodes_[i];
    // A part rolls about a spot on the floor, where it may have no vertex.
    const double turn_rad = largest(column_lengths(now.turn - nodes_before_[i].turn));
    tread.moves = widened_by(tread.moves, Vec3{turn_rad * (sole + std::max(-tread.level, 0.0))});
    const Vec3 own_up = now.turn * (glm::transpose(rest_.pose().nodes[tread.node].turn) * up);
    const double tipped_deg = to_degrees(std::acos(std::clamp(glm::dot(own_up, up), -1.0, 1.0)));
    if (stands_at_rest_[i] && tipped_deg < least_overturned_deg) {
      tread.bearing = tipped_deg < least_tipped_deg ? Bearing::flat : Bearing::tipped;
    }
    tread.yaw_rad = std::abs(yaw_rad(nodes_before_[i], now, up));
  }
  std::erase_if(treads, [&](const Tread& tread) {
    return tread.node == no_id || tread.level < -landing_reach_share * figure_.height;
  });
  return treads;
}

/// A whole clip may hover a little above the rest pose's floor.
double Footsteps::ground_level() const {
  double lowest = std::numeric_limits<double>::max();
  for (const Stride& stride : strides_) {
    for (const Tread& tread : stride.treads) lowest = std::min(lowest, tread.level);
  }
  return std::max(lowest, 0.0);
}

std::vector<Footsteps::Stand> Footsteps::find_stands() const {
  const Vec3& up = run_.rig.up;
  const double most_level = ground_level() + touching_share * figure_.height;
  std::set<NodeId> soles;
  for (const Stride& stride : strides_) {
    for (const Tread& tread : stride.treads) {
      if (tread.level <= most_level) soles.insert(tread.node);
    }
  }
  // Heel and toe are one foot. Parents come first.
  std::map<NodeId, NodeId> foot_of;
  for (const NodeId node : soles) {
    const auto parent = foot_of.find(run_.rig.nodes[node].parent);
    foot_of[node] = parent == foot_of.end() ? node : parent->second;
  }

  std::map<NodeId, std::vector<Stand>> by_foot;
  for (const Stride& stride : strides_) {
    Box support;
    Bearing best = Bearing::no_sole;
    std::map<NodeId, Bearing> bearing_of;  // by foot
    for (const Tread& tread : stride.treads) {
      if (tread.level > most_level) continue;
      support.add(tread.places);
      best = std::max(best, tread.bearing);
      Bearing& own = bearing_of[foot_of[tread.node]];
      own = std::max(own, tread.bearing);
    }
    for (const Tread& tread : stride.treads) {
      if (tread.level > most_level || bearing_of[foot_of[tread.node]] < best) continue;
      std::vector<Stand>& stands = by_foot[foot_of[tread.node]];
      if (stands.empty() || &stride - stands.back().moves.back().stride > 1) {
        stands.push_back({foot_of[tread.node]});
      }
      auto& moves = stands.back().moves;
      if (moves.empty() || moves.back().stride != &stride) {
        moves.push_back({&stride, {}, best != Bearing::no_sole});
      }
      // A turn on the spot swings both feet about a point between them.
      const double swing = tread.yaw_rad * glm::distance(tread.places.middle(), support.middle());
      moves.back().box.add(widened_by(tread.moves, swing * (1.0 - glm::abs(up))));
    }
  }

  std::vector<Stand> all;
  for (auto& [foot, stands] : by_foot) {
    if (is_known_loop(*run_.clip) && stands.size() > 1 &&
        stands.front().moves.front().stride == &strides_.front() &&
        stands.back().moves.back().stride == &strides_.back()) {
      auto& over_seam = stands.back().moves;
      over_seam.insert(over_seam.end(), stands.front().moves.begin(), stands.front().moves.end());
      stands.erase(stands.begin());
    }
    for (Stand& stand : stands) {
      std::erase_if(stand.moves, [&](const Move& move) {
        const double rise = glm::dot(glm::clamp(Vec3{0.0}, move.box.low, move.box.high), up);
        return std::abs(rise) > most_standing_rise * figure_.height * move.stride->duration_s;
      });
      double duration_s = 0;
      for (const Move& move : stand.moves) duration_s += move.stride->duration_s;
      if (duration_s >= least_stand_s) all.push_back(std::move(stand));
    }
  }
  return all;
}

Vec3 Footsteps::ground_velocity(const std::vector<Stand>& stands) const {
  Vec3 velocity{0.0};
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<std::pair<double, double>> speeds;
    for (const Stand& stand : stands) {
      for (const auto& [stride, moves, on_sole] : stand.moves) {
        if (stride->duration_s > 0) {
          speeds.emplace_back(moves.middle()[axis] / stride->duration_s, stride->duration_s);
        }
      }
    }
    velocity[axis] = weighted_median(std::move(speeds));
  }
  return along_floor(velocity, run_.rig.up);
}

Gait Footsteps::gait(const ClipEnds& ends) const {
  Gait gait;
  if (const NodeId root = Travel(run_.facts, figure_, ends).root(); root != no_id) {
    gait.travel =
        along_floor(ends.last.drawn(root).translation - ends.first.drawn(root).translation, run_.rig.up);
    if (glm::length(gait.travel) >= least_travel_share * figure_.height) gait.root = root;
  }
  const std::vector<Stand> stands = find_stands();
  if (gait.root == no_id) gait.ground_velocity = ground_velocity(stands);
  for (const Stand& stand : stands) {
    Footstep& step = gait.steps.emplace_back(Footstep{stand.foot});
    step.is_on_sole = 2 * static_cast<std::size_t>(std::ranges::count(stand.moves, true, &Move::on_sole)) >
                      stand.moves.size();
    Vec3 slid{0.0};
    for (const auto& [stride, moves, on_sole] : stand.moves) {
      const Vec3 ground_move = gait.ground_velocity * stride->duration_s;
      slid += along_floor(glm::clamp(ground_move, moves.low, moves.high) - ground_move, run_.rig.up);
      step.moments.push_back({stride->from_index, stride->to_index, slid});
    }
  }
  return gait;
}

}  // namespace riglint
