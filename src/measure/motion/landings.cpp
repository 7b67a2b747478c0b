#include "measure/motion/landings.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "measure/floor.hpp"

namespace riglint {
namespace {

// Lengths are in the body's heights.
constexpr double stillness = 1e-3;        // a smaller move between drawings is noise in the keys
constexpr double on_ground = 0.02;        // a foot rolls by this much without leaving the ground
constexpr double least_drop = 0.2;        // a run bobs by less
constexpr double least_stop_speed = 2;    // a second; anything slower may be coming to a hover
constexpr double sudden_share = 0.8;      // of a fall's top speed: what has lost more is braking by itself
constexpr double least_stretch = 0.01;    // less cannot be seen
constexpr double past_peak_share = 0.8;   // of a span's peak: a shallower dip is a wobble within it
constexpr double crouch_s = 0.25;         // knees have taken a landing by then
constexpr double least_start = 0.05;      // in a moment; less is a drift
constexpr double standstill_share = 0.2;  // of a start's first move: with more before it, it was under way
constexpr double flight_s = 0.4;          // a jump has peaked by then
constexpr double least_reach = 0.4;       // a shorter move is a step or a flinch
constexpr double cut_share = 0.9;         // of the way: so much in one drawing is a cut
constexpr double falling_climb = -0.3;    // the sine of a heading below which gravity does the work
constexpr double upward_climb = 0.5;      // and above which, at 30 degrees, a dash is a jump
constexpr double wind_up_s = 1;           // an earlier move no longer reads as part of this one

/// A pivot off the contact lifts a squashed body, and keys that make up for it sink it at rest scale. The
/// lower of the two feet has come down in either case.
double lower_foot(const BodySample& sample) { return std::min(sample.foot, sample.rest_foot); }

/// How high it carries its mass, scale aside.
double centre_height(const Rig& rig, const BodySample& sample) {
  return glm::dot(sample.rest_centre, rig.up) - sample.rest_foot;
}

class LandingFinder {
 public:
  LandingFinder(const Rig& rig, const Drawings& drawings, const BodyPath& path)
      : rig_(rig), drawings_(drawings), path_(path), all_(path.samples) {}

  [[nodiscard]] std::vector<Landing> find() const {
    std::vector<Landing> landings;
    for (std::size_t top = 0; top + 1 < all_.size(); ++top) {
      if (!descends(top + 1)) continue;
      const std::size_t bottom = end_of_fall(top + 1);
      if (const std::optional<Landing> landing = landing_of(top, bottom)) landings.push_back(*landing);
      top = bottom - 1;
    }
    for (std::size_t i = 0; i < landings.size(); ++i) {
      landings[i].until = i + 1 < landings.size() ? landings[i + 1].touch : all_.size();
      measure_recovery(landings[i]);
    }
    std::erase_if(landings, [&](const Landing& l) { return l.touch < path_.begin || l.touch >= path_.end; });
    return landings;
  }

 private:
  [[nodiscard]] double rise(std::size_t to) const {
    return (lower_foot(all_[to]) - lower_foot(all_[to - 1])) / path_.height;
  }
  [[nodiscard]] bool descends(std::size_t to) const { return rise(to) < -stillness; }

  /// Stepped keys hold still between drawings, which does not end a fall.
  [[nodiscard]] std::size_t end_of_fall(std::size_t bottom) const {
    const std::size_t hold = drawings_.count_in(longest_step_s);
    for (std::size_t i = bottom + 1; i < all_.size() && i <= bottom + hold && rise(i) <= stillness; ++i) {
      if (descends(i)) bottom = i;
    }
    return bottom;
  }

  /// The fastest that it rises (1) or falls (-1) over any moment from `first` to `last`.
  [[nodiscard]] double fastest(std::size_t first, std::size_t last, double sign) const {
    const std::size_t span = std::min(drawings_.count_in(drawing_s), last - first);
    double most = 0;
    for (std::size_t i = first; i + span <= last && span > 0; ++i) {
      most =
          std::max(most, sign * (all_[i + span].rest_foot - all_[i].rest_foot) / static_cast<double>(span));
    }
    return most / (path_.height * drawings_.each_s());
  }

  [[nodiscard]] std::optional<Landing> landing_of(std::size_t top, std::size_t bottom) const {
    if (bottom + 1 == all_.size() || !all_[bottom + 1].is_shown()) return std::nullopt;  // it may fall on
    double lowest = all_[bottom].foot;
    double lowest_at_rest = all_[bottom].rest_foot;
    for (std::size_t i = top; i <= bottom + 1; ++i) {
      lowest = std::min(lowest, all_[i].foot);
      lowest_at_rest = std::min(lowest_at_rest, all_[i].rest_foot);
    }
    const double ground = std::max(lowest, lowest_at_rest);
    const auto is_down = [&](std::size_t i) {
      return lower_foot(all_[i]) <= ground + on_ground * path_.height;
    };
    if (lower_foot(all_[top]) - ground < least_drop * path_.height) return std::nullopt;

    Landing landing{.touch = bottom, .leave = bottom};
    while (is_down(landing.touch - 1)) --landing.touch;
    while (landing.leave + 1 < all_.size() && is_down(landing.leave + 1)) ++landing.leave;
    const std::size_t approach = drawings_.count_in(drawing_s) + 1;
    landing.speed = fastest(landing.touch - std::min(approach, landing.touch - top), landing.touch, -1);
    landing.exit_speed = fastest(landing.leave, std::min(landing.leave + approach, all_.size() - 1), 1);
    // Away from the floor, only a sudden stop tells a ledge from a hover.
    const bool is_sudden =
        landing.speed >= std::max(least_stop_speed, sudden_share * fastest(top, bottom, -1));
    return lands_on_floor(ground, path_.ground_level, path_.height) || is_sudden ? std::optional(landing)
                                                                                 : std::nullopt;
  }

  /// The first squash (-1) or stretch (1) that is under way by a moment after `from`.
  [[nodiscard]] std::optional<StretchSpan> span_after(std::size_t from, std::size_t until,
                                                      double sign) const {
    const auto size = [&](std::size_t i) { return i < until ? sign * all_[i].stretch : 0; };
    std::size_t first = from;
    while (size(first) <= least_stretch) {
      if (++first > from + drawings_.count_in(longest_step_s)) return std::nullopt;
    }
    StretchSpan span{first, first, first, size(first)};
    // Past its peak and growing again, it is a new span: a wind-up, or the stretch of the next fall.
    for (double least = span.size; size(span.last + 1) > least_stretch; ++span.last) {
      const double next = size(span.last + 1);
      if (least < past_peak_share * span.size && next > least + least_stretch) break;
      least = std::min(least, next);
      if (next > span.size + 1e-5) {
        span.peak = span.last + 1;
        least = span.size = next;
      }
    }
    return span;
  }

  void measure_recovery(Landing& landing) const {
    const double upright =
        std::max(centre_height(rig_, all_[landing.touch - 1]), centre_height(rig_, all_[landing.touch]));
    for (std::size_t i = landing.touch;
         i <= std::min(landing.leave, landing.touch + drawings_.count_in(crouch_s)); ++i) {
      landing.crouch = std::max(landing.crouch, (upright - centre_height(rig_, all_[i])) / path_.height);
    }
    landing.squash = span_after(landing.touch, landing.until, -1);
    if (landing.squash) landing.rebound = span_after(landing.squash->last + 1, landing.until, 1);
  }

  const Rig& rig_;
  const Drawings& drawings_;
  const BodyPath& path_;
  const std::vector<BodySample>& all_;
};

/// The most that a body goes against `heading`, or down, or is squashed, in the second before `start`.
double wind_up_before(const Rig& rig, const Drawings& drawings, const BodyPath& path, std::size_t start,
                      const Vec3& heading) {
  const std::vector<BodySample>& all = path.samples;
  const std::size_t first = start - std::min(start, drawings.count_in(wind_up_s));
  double most = 0;
  for (const Vec3& direction : {heading, rig.up}) {
    double farthest = -std::numeric_limits<double>::infinity();
    for (std::size_t i = first; i <= start; ++i) {
      if (!all[i].is_shown()) continue;
      const double place = glm::dot(all[i].centre, direction) / path.height;
      farthest = std::max(farthest, place);
      most = std::max({most, farthest - place, -all[i].stretch});
    }
  }
  // Legs that straighten were bent, even if the clip began that way.
  const BodySample& launched = all[start + drawings.count_in(drawing_s)];
  return std::max(most, (centre_height(rig, launched) - centre_height(rig, all[start])) / path.height);
}

}  // namespace

std::vector<Landing> find_landings(const Rig& rig, const Drawings& drawings, const BodyPath& path) {
  return path.height > 0 ? LandingFinder(rig, drawings, path).find() : std::vector<Landing>{};
}

std::vector<TakeOff> find_take_offs(const Rig& rig, const Drawings& drawings, const BodyPath& path) {
  const std::vector<BodySample>& all = path.samples;
  const std::size_t span = drawings.count_in(drawing_s);
  const std::size_t hold = drawings.count_in(longest_step_s);
  const std::size_t flight = drawings.count_in(flight_s);
  const auto move = [&](std::size_t from, std::size_t to) {
    const BodySample& end = all[std::min(to, all.size() - 1)];
    return all[from].is_shown() && end.is_shown() ? (end.rest_centre - all[from].rest_centre) / path.height
                                                  : Vec3{0.0};
  };
  std::vector<TakeOff> take_offs;
  // One in a clip's first moments may have had its wind-up in the clip before.
  for (std::size_t i = std::max(hold, path.begin); i < path.end && i + span < all.size() && path.height > 0;
       ++i) {
    const double length = glm::length(move(i, i + span));
    if (!(length > least_start)) continue;
    const Vec3 heading = move(i, i + span) / length;
    const auto ahead = [&](std::size_t from, std::size_t to) { return glm::dot(move(from, to), heading); };
    const double climb = glm::dot(heading, rig.up);
    const bool starts = ahead(i, i + 1) >= length / static_cast<double>(2 * span) &&
                        ahead(i - hold, i) <= standstill_share * length && all[i - hold].is_shown();
    if (!starts || climb < falling_climb) continue;
    const double reach = std::max(ahead(i, i + flight / 2), ahead(i, i + flight));
    if (reach < least_reach || ahead(i, i + 1) > cut_share * reach) continue;
    take_offs.push_back({i, length / (static_cast<double>(span) * drawings.each_s()),
                         wind_up_before(rig, drawings, path, i, heading), climb > upward_climb});
    i += flight / 2;
  }
  return take_offs;
}

}  // namespace riglint
