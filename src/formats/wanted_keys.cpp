#include "formats/wanted_keys.hpp"

#include <algorithm>
#include <cmath>

#include "simulate/timeline.hpp"
#include "support/error.hpp"

namespace riglint {
namespace {

/// Keys nearer than this are one key. Spine's times are 32-bit floats.
constexpr double same_time_s = 2e-5;
/// A jump after a slope needs a key of its own, this long before.
constexpr double before_jump_s = 1e-4;
/// As a share of the largest value: what is lost by writing seven digits.
constexpr double rounding_share = 1e-6;

// How far an easing may miss the repair's curve and still be kept, as a share of the largest change. A
// position holds a contact, so it must be exact. A scale between its keys is a matter of taste, up to 0.5%.
constexpr double position_slack_share = 1e-3;
constexpr double scale_slack_share = 0.1;
constexpr double most_scale_slack = 0.005;
constexpr double turn_slack_share = 0.1;

const Vec3& rest_value(const Transform& rest, Property property) {
  return property == Property::scale       ? rest.scale
         : property == Property::euler_deg ? rest.euler_deg
                                           : rest.translation;
}

}  // namespace

WantedKeys::WantedKeys(const Rig& rig, const Clip& clip, NodeId node, Property property)
    : clip_(clip), property_(property), rest_(rest_value(rig.nodes[node].rest, property)) {
  for (const Track& track : clip.tracks) {
    if (track.property == property && track.target == node) tracks_.push_back(&track);
  }
  old_tracks_ = tracks_.size();
  const Timeline frames(clip);
  for (std::size_t i = 0; i < frames.size(); ++i) times_s_.push_back(frames.time_s(i));
}

void WantedKeys::set(const Track& track) {
  tracks_.push_back(&track);
  times_s_.insert(times_s_.end(), track.curve.times_s.begin(), track.curve.times_s.end());
  std::ranges::sort(times_s_);
  // Of two that are as good as one, the later has the value that a step leads to.
  const auto kept =
      std::unique(times_s_.rbegin(), times_s_.rend(), [](double a, double b) { return a - b < same_time_s; });
  times_s_.erase(times_s_.begin(), kept.base());
  for (const double time_s : times_s_) {
    const Vec3 value = at(time_s);
    largest_change_ =
        glm::max(largest_change_, glm::abs(value - value_of(std::span(tracks_).first(old_tracks_), time_s)));
    size_ = std::max({size_, std::abs(value.x), std::abs(value.y), std::abs(value.z)});
  }
}

Vec3 WantedKeys::value_of(std::span<const Track* const> tracks, double time_s) const {
  Vec3 value = rest_;
  for (const Track* track : tracks) {
    const std::span<double> keyed(&value.x + track->first_component, track->curve.width);
    std::copy_n(&rest_.x + track->first_component, keyed.size(), keyed.begin());
    evaluate(track->curve, time_s, keyed);
  }
  return value;
}

bool WantedKeys::is_same(double a, double b) const { return std::abs(a - b) <= rounding_share * size_; }

bool WantedKeys::is_same(const Vec3& a, const Vec3& b, Components components) const {
  for (int c = components.first; c < components.first + components.width; ++c) {
    if (!is_same(a[c], b[c])) return false;
  }
  return true;
}

bool WantedKeys::changes(Components components) const {
  return !is_same(largest_change_, Vec3{0.0}, components);
}

std::span<const double> WantedKeys::times_between(double from_s, double to_s) const {
  const auto first = std::ranges::upper_bound(times_s_, from_s + same_time_s);
  return {first, std::lower_bound(first, times_s_.end(), to_s - same_time_s)};
}

bool WantedKeys::follows(const std::function<double(double, int)>& way, double from_s, double to_s,
                         Components components) const {
  const double change = std::max({largest_change_.x, largest_change_.y, largest_change_.z});
  const double slack =
      property_ == Property::scale
          ? std::min(scale_slack_share * change, most_scale_slack * size_)
          : (property_ == Property::euler_deg ? turn_slack_share : position_slack_share) * change;
  for (const double time_s : times_between(from_s, to_s)) {
    const Vec3 value = at(time_s);
    for (int c = components.first; c < components.first + components.width; ++c) {
      if (!(std::abs(way(time_s, c) - value[c]) <= slack + rounding_share * size_)) return false;
    }
  }
  return true;
}

Handles WantedKeys::fitted(Handles old, double from_s, double to_s, int component) const {
  // Least squares over the points at which Spine joins its straight pieces.
  constexpr int pieces = 10;
  glm::dmat2 normal{0.0};
  Vec2 sums{0.0};
  for (int i = 1; i < pieces; ++i) {
    const double t = static_cast<double>(i) / pieces;
    const double u = 1 - t;
    const Vec2 weights{3 * u * u * t, 3 * u * t * t};
    const double share = glm::dot(weights, Vec2{old.out_time, old.in_time}) + t * t * t;
    const double ends = u * u * u * at(from_s)[component] + t * t * t * at(to_s)[component];
    normal += glm::outerProduct(weights, weights);
    sums += weights * (at(std::lerp(from_s, to_s, share))[component] - ends);
  }
  const Vec2 values = glm::inverse(normal) * sums;
  return {old.out_time, values.x, old.in_time, values.y};
}

std::vector<StraightKey> WantedKeys::straight_keys(double from_s, double to_s, Components components) const {
  std::vector<StraightKey> keys{{from_s, at(from_s)}};
  const auto add = [&](double time_s) {
    const Vec3 value = at(time_s);
    if (keys.size() > 1) {
      const StraightKey& before = keys[keys.size() - 2];
      const StraightKey& last = keys.back();
      const Vec3 on_line =
          glm::mix(before.value, value, (last.time_s - before.time_s) / (time_s - before.time_s));
      const bool holds_on = last.is_held && is_same(before.value, last.value, components);
      if (holds_on || (!before.is_held && !last.is_held && is_same(on_line, last.value, components))) {
        keys.pop_back();
        keys.back().is_held = holds_on;
      }
    }
    keys.push_back({time_s, value});
  };
  const auto reach = [&](double time_s) {
    const Vec3 just_before = at(time_s - same_time_s);
    const Vec3 run_up = just_before - at(time_s - 2 * same_time_s);
    const bool jumps =
        glm::length(at(time_s) - just_before) > 10 * glm::length(run_up) + 100 * rounding_share * size_;
    if (jumps && !is_same(just_before, keys.back().value, components) &&
        time_s - keys.back().time_s > 2 * before_jump_s) {
      add(time_s - before_jump_s);
    }
    keys.back().is_held = jumps && !is_same(at(time_s), just_before, components);
    add(time_s);
  };
  std::ranges::for_each(times_between(from_s, to_s), reach);
  if (to_s > from_s) reach(to_s);
  return keys;
}

std::vector<StraightKey> WantedKeys::keys_before(double time_s, const Vec3& held,
                                                 Components components) const {
  if (time_s - clip_.start_s < same_time_s) return {};
  std::vector<StraightKey> keys = straight_keys(clip_.start_s, time_s, components);
  keys.pop_back();
  const auto holds = [&](const StraightKey& key) { return is_same(key.value, held, components); };
  if (std::ranges::all_of(keys, holds) && (keys.back().is_held || is_same(at(time_s), held, components))) {
    return {};
  }
  return keys;
}

std::vector<StraightKey> WantedKeys::keys_after(double time_s, Components components) const {
  if (clip_.end_s - time_s < same_time_s) return {};
  std::vector<StraightKey> keys = straight_keys(time_s, clip_.end_s, components);
  if (is_same(keys.back().value, keys[keys.size() - 2].value, components)) keys.pop_back();
  if (keys.size() == 1) keys.clear();
  return keys;
}

std::vector<StraightKey> WantedKeys::all_keys(Components components) const {
  return straight_keys(clip_.start_s, clip_.end_s, components);
}

std::map<KeyedProperty, WantedKeys> wanted_keys(const Rig& rig, std::span<const Edit> edits) {
  std::map<KeyedProperty, WantedKeys> all;
  for (const Edit& edit : edits) {
    const auto* set = std::get_if<SetTrack>(&edit.change);
    if (set == nullptr) continue;
    const Track& track = set->track;
    if (track.property != Property::translation && track.property != Property::scale &&
        track.property != Property::euler_deg) {
      fail(ErrorCode::unsupported,
           "in this format, only keys of position, scale and rotation in degrees are rewritten");
    }
    all.try_emplace({set->clip, track.target, track.property}, rig, rig.clips[set->clip], track.target,
                    track.property)
        .first->second.set(track);
  }
  return all;
}

}  // namespace riglint
