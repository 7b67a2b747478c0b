#include "formats/unity/new_keys.hpp"

#include <algorithm>
#include <cmath>

namespace riglint::unity {
namespace {

/// Unity takes keys that are nearer than this for one.
constexpr double least_gap_s = 1e-4;
/// Where a glide must end just before a step.
constexpr double before_step_s = 1e-3;

/// One component of a curve.
struct Axis {
  Curve curve;
  std::size_t component = 0;

  [[nodiscard]] double at(double time_s) const {
    std::array<double, 4> values{};
    evaluate(curve, time_s, values);
    return values[component];
  }

  /// Sets the slopes and weights between two keys, which have no key of the curve between them.
  void join(Key& from, Key& to) const {
    const std::vector<double>& times_s = curve.times_s;
    const auto next =
        static_cast<std::size_t>(std::ranges::upper_bound(times_s, from.time_s) - times_s.begin());
    if (next == 0 || next == times_s.size()) return;
    if (interpolation_after(curve, next - 1) == Interpolation::step) {
      if (from.value != to.value) from.out_slope = to.in_slope = HUGE_VAL;
      return;
    }
    Handles handles;
    if (is_cubic_after(curve, next - 1) && times_s[next - 1] == from.time_s && times_s[next] == to.time_s) {
      handles = curve.handles[(next - 1) * curve.width + component];
    } else {
      // The cubic through four evenly spaced values.
      const double b = at(std::lerp(from.time_s, to.time_s, 1.0 / 3));
      const double c = at(std::lerp(from.time_s, to.time_s, 2.0 / 3));
      handles.out_value = (-5 * from.value + 18 * b - 9 * c + 2 * to.value) / 6;
      handles.in_value = (2 * from.value - 9 * b + 18 * c - 5 * to.value) / 6;
    }
    const auto slope = [&](double low, double high, double weight) {
      return is_same_number(low, high) || weight <= 0 ? 0
                                                      : (high - low) / (weight * (to.time_s - from.time_s));
    };
    from.out_weight = handles.out_time;
    to.in_weight = 1 - handles.in_time;
    from.out_slope = slope(from.value, handles.out_value, from.out_weight);
    to.in_slope = slope(handles.in_value, to.value, to.in_weight);
  }
};

std::vector<double> key_times(std::span<const Axis> axes) {
  std::vector<double> times_s;
  for (const Axis& axis : axes) {
    times_s.insert(times_s.end(), axis.curve.times_s.begin(), axis.curve.times_s.end());
  }
  std::ranges::sort(times_s);
  times_s.erase(std::unique(times_s.begin(), times_s.end()), times_s.end());
  std::vector<double> spaced_s;
  for (std::size_t i = 0; i < times_s.size(); ++i) {
    const bool is_crowded = i + 1 < times_s.size() && times_s[i + 1] - times_s[i] < least_gap_s;
    const double time_s = is_crowded ? times_s[i + 1] - before_step_s : times_s[i];
    if (!is_crowded || (!spaced_s.empty() && time_s - spaced_s.back() >= least_gap_s)) {
      spaced_s.push_back(time_s);
    }
  }
  return spaced_s;
}

bool is_held(const Key& from, const Key& to) { return !std::isfinite(from.out_slope + to.in_slope); }

/// The file's own slopes stay wherever they give the same curve, as many do that hold a value.
void keep_old_slopes(std::vector<Key>& keys, std::span<const Key> old) {
  for (std::size_t i = 0; i + 1 < keys.size(); ++i) {
    Key& from = keys[i];
    Key& to = keys[i + 1];
    const Key* was = key_at(old, from.time_s);
    if (was == nullptr || key_at(old, to.time_s) != was + 1) continue;
    if (!is_held(*was, was[1])) {
      const auto keep = [&](double& slope, double old_slope, double value) {
        const double reach_s = (to.time_s - from.time_s) * Key::hermite_weight;
        if (is_same_number(value + slope * reach_s, value + old_slope * reach_s)) slope = old_slope;
      };
      keep(from.out_slope, was->out_slope, from.value);
      keep(to.in_slope, was[1].in_slope, to.value);
    } else if (is_held(from, to) || (from.value == to.value && from.out_slope == 0 && to.in_slope == 0)) {
      from.out_slope = was->out_slope;
      from.out_weight = was->out_weight;
      to.in_slope = was[1].in_slope;
      to.in_weight = was[1].in_weight;
    }
  }
  // The outer slopes play no part. One that was joined to its inner slope stays so.
  Key& first = keys.front();
  Key& last = keys.back();
  const Key old_first = key_at(old, first.time_s) != nullptr ? *key_at(old, first.time_s) : Key{};
  const Key old_last = key_at(old, last.time_s) != nullptr ? *key_at(old, last.time_s) : Key{};
  first.in_slope =
      keys.size() > 1 && old_first.in_slope == old_first.out_slope ? first.out_slope : old_first.in_slope;
  last.out_slope =
      keys.size() > 1 && old_last.in_slope == old_last.out_slope ? last.in_slope : old_last.out_slope;
  first.in_weight = old_first.in_weight;
  last.out_weight = old_last.out_weight;
}

bool lies_on_span(const Key& from, const Key& key, const Key& to) {
  const double length_s = to.time_s - from.time_s;
  const double t = (key.time_s - from.time_s) / length_s;
  const double a = from.out_slope * length_s;
  const double b = 3 * (to.value - from.value) - (2 * from.out_slope + to.in_slope) * length_s;
  const double c = to.value - from.value - a - b;
  const auto is_near = [&](double x, double y) {
    return std::abs(x - y) <= 1e-5 * std::max(1.0, std::abs(key.value));
  };
  const double rise = a + t * (2 * b + 3 * t * c);
  return is_near(from.value + t * (a + t * (b + t * c)), key.value) &&
         is_near(rise, key.in_slope * length_s) && is_near(rise, key.out_slope * length_s) &&
         std::ranges::all_of(std::array{from.out_weight, key.in_weight, key.out_weight, to.in_weight},
                             [](double weight) { return is_same_number(weight, Key::hermite_weight); });
}

}  // namespace

bool is_same_number(double a, double b) {
  if (!std::isfinite(a) || !std::isfinite(b)) return !std::isfinite(a) && !std::isfinite(b);
  return std::abs(a - b) <= 2e-7 * std::max({1.0, std::abs(a), std::abs(b)});
}

bool is_same_key(const Key& a, const Key& b) {
  return std::ranges::all_of(std::array{&Key::time_s, &Key::value, &Key::in_slope, &Key::out_slope,
                                        &Key::in_weight, &Key::out_weight},
                             [&](double Key::*number) { return is_same_number(a.*number, b.*number); });
}

const Key* key_at(std::span<const Key> keys, double time_s) {
  const auto found = std::ranges::lower_bound(keys, time_s - least_gap_s / 2, {}, &Key::time_s);
  return found != keys.end() && found->time_s < time_s + least_gap_s / 2 ? &*found : nullptr;
}

KeyTable keys_for(std::span<const Track* const> tracks, const Vec3& rest, const KeyTable& old) {
  std::array<Axis, 3> axes;
  for (int i = 0; i < 3; ++i) {
    axes[i].curve = {.times_s = {tracks.back()->curve.times_s.front()}, .values = {rest[i]}};
  }
  for (const Track* track : tracks) {
    for (std::size_t i = 0; i < track->curve.width; ++i) axes[track->first_component + i] = {track->curve, i};
  }
  const std::vector<double> times_s = key_times(axes);
  KeyTable table(axes.size());
  for (std::size_t i = 0; i < axes.size(); ++i) {
    std::vector<Key>& keys = table[i];
    for (const double time_s : times_s) {
      keys.push_back({time_s, axes[i].at(time_s)});
      if (keys.size() > 1) axes[i].join(keys[keys.size() - 2], keys.back());
    }
    keep_old_slopes(keys, old.empty() ? std::span<const Key>() : old[i]);
  }
  return without_idle_keys(table, old.empty() ? std::span<const Key>() : old.front());
}

KeyTable without_idle_keys(const KeyTable& table, std::span<const Key> old) {
  KeyTable kept(table.size());
  const std::size_t count = table.front().size();
  std::size_t last_kept = 0;
  for (std::size_t key = 0; key < count; ++key) {
    const auto is_idle = [&](const std::vector<Key>& keys) {
      for (std::size_t skipped = last_kept + 1; skipped <= key; ++skipped) {
        if (!lies_on_span(keys[last_kept], keys[skipped], keys[key + 1])) return false;
      }
      return true;
    };
    const bool may_go = key > 0 && key + 1 < count && key_at(old, table.front()[key].time_s) == nullptr;
    if (may_go && std::ranges::all_of(table, is_idle)) continue;
    last_kept = key;
    for (std::size_t i = 0; i < table.size(); ++i) kept[i].push_back(table[i][key]);
  }
  return kept;
}

}  // namespace riglint::unity
