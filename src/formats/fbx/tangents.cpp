// An automatic or TCB key stores no slopes, only the settings from which to work them out. Each becomes a
// pair of Bezier handles here, so that playing a curve needs nothing of FBX.
#include "formats/fbx/tangents.hpp"

#include <algorithm>
#include <cmath>

namespace riglint::fbx {
namespace {

double sign(double number) { return number > 0 ? 1 : number < 0 ? -1 : 0; }

double chord(const Key& from, const Key& to) {
  return to.time_s > from.time_s ? (to.value - from.value) / (to.time_s - from.time_s) : 0;
}

/// A key between its neighbours, either of which may be missing.
struct Corner {
  const Key* before;
  const Key& key;
  const Key* after;

  [[nodiscard]] bool is_end() const { return before == nullptr || after == nullptr; }
  [[nodiscard]] double chord_in() const { return before == nullptr ? 0 : chord(*before, key); }
  [[nodiscard]] double chord_out() const { return after == nullptr ? 0 : chord(key, *after); }
};

/// Past 500, a bias adds a slope of its own.
double steep_bias(double bias) { return 40 * std::pow(std::max(0.0, std::abs(bias) / 100 - 5), 2); }

double without_overshoot(const Corner& corner, double slope) {
  const double direction = sign(slope);
  const auto most = [&](double chord_slope, double weight) {
    return weight > 0 ? direction * chord_slope / weight : 0;
  };
  return direction *
         std::max(0.0, std::min({std::abs(slope), most(corner.chord_in(), corner.before->end_weight),
                                 most(corner.chord_out(), corner.key.start_weight)}));
}

double automatic_slope(const Corner& corner, double bias) {
  const Key& key = corner.key;
  const auto is_level = [&](const Key* other) { return other != nullptr && other->value == key.value; };
  if (key.flat_beside_equal && (is_level(corner.before) || is_level(corner.after))) return 0;
  const double in = corner.chord_in();
  const double out = corner.chord_out();
  if (corner.is_end()) {
    return key.no_overshoot ? 0 : in + out + (key.time_independent ? 0 : sign(bias) * steep_bias(bias));
  }
  const double span_s = corner.after->time_s - corner.before->time_s;
  double slope = chord(*corner.before, *corner.after);
  if (!key.time_independent && span_s > 0) {
    const double share = (key.time_s - corner.before->time_s) / span_s;
    slope = (slope + (1 - share) * in + share * out) / 2;
    const double lean = (bias > 0 ? out : in) - slope;
    slope += lean * std::abs(bias) / 100 + sign(std::abs(lean) > 1e-5 ? lean : bias) * steep_bias(bias);
  }
  return key.no_overshoot ? without_overshoot(corner, slope) : slope;
}

/// Kochanek and Bartels' slope out of a key; the slope into it has the continuity negated.
double tcb_slope(const Corner& corner, double continuity) {
  const Key& key = corner.key;
  return (1 - key.tension) / (corner.is_end() ? 1 : 2) *
         ((1 + key.bias) * (1 + continuity) * corner.chord_in() +
          (1 - key.bias) * (1 - continuity) * corner.chord_out());
}

/// The slope that a key's segment ends with, unless the next key works out its own.
double stored_end_slope(const Key& key, const Key& next) {
  if (key.interpolation == Interpolation::cubic) return key.end_slope;
  return key.interpolation == Interpolation::linear ? chord(key, next) : 0;
}

struct Slopes {
  double in = 0;
  double out = 0;
};

Slopes slopes_at(std::span<const Key> keys, std::size_t i) {
  const Key& key = keys[i];
  const Corner corner{i > 0 ? &keys[i - 1] : nullptr, key, i + 1 < keys.size() ? &keys[i + 1] : nullptr};
  const Slopes stored{i > 0 ? stored_end_slope(keys[i - 1], key) : 0, key.start_slope};
  if (key.interpolation != Interpolation::cubic || key.tangent == Key::Tangent::stored) return stored;
  if (key.tangent == Key::Tangent::tcb) {
    return {tcb_slope(corner, -key.continuity), tcb_slope(corner, key.continuity)};
  }
  return {automatic_slope(corner, -stored.in), automatic_slope(corner, stored.out)};
}

std::vector<Handles> handles_of(std::span<const Key> keys) {
  const auto finite_or = [](double number, double fallback) {
    return std::abs(number) < 1e300 ? number : fallback;
  };
  std::vector<Handles> handles(keys.size());
  Slopes here = slopes_at(keys, 0);
  for (std::size_t i = 0; i + 1 < keys.size(); ++i) {
    const Key& from = keys[i];
    const Key& to = keys[i + 1];
    const Slopes next = slopes_at(keys, i + 1);
    const double length_s = to.time_s - from.time_s;
    const double start = std::clamp(finite_or(from.start_weight, 1.0 / 3), 0.0, 1.0);
    const double end = std::clamp(finite_or(from.end_weight, 1.0 / 3), 0.0, 1.0);
    handles[i] = {start, finite_or(from.value + here.out * start * length_s, from.value), 1 - end,
                  finite_or(to.value - next.in * end * length_s, to.value)};
    here = next;
  }
  return handles;
}

}  // namespace

Curve curve_through(std::span<const Key> keys) {
  Curve curve{.interpolation = keys[0].interpolation};
  curve.times_s.reserve(keys.size());
  curve.values.reserve(keys.size());
  bool is_mixed = false;
  bool has_cubic = false;
  for (const Key& key : keys) {
    curve.times_s.push_back(key.time_s);
    curve.values.push_back(key.value);
    is_mixed = is_mixed || key.interpolation != curve.interpolation;
    has_cubic = has_cubic || key.interpolation == Interpolation::cubic;
  }
  if (is_mixed) {
    for (const Key& key : keys) curve.segments.push_back(key.interpolation);
  }
  if (has_cubic) curve.handles = handles_of(keys);
  return curve;
}

}  // namespace riglint::fbx
