#include "formats/gltf/frame_rate.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>

namespace riglint::gltf {
namespace {

constexpr double default_fps = 30;
// Each list is in order of preference.
constexpr std::array common_rates{30.0, 24.0, 25.0};
constexpr std::array other_rates{60.0, 50.0, 48.0, 30 / 1.001, 24 / 1.001, 60 / 1.001};
constexpr std::array fine_rates{120.0};  // fits any mix of 24, 30 and 60, and so proves the least
/// Even spacing outside these is a few keys set by hand, or a sensor's log.
constexpr double least_baked_fps = 10;
constexpr double most_baked_fps = 240;

/// Distinct key times, and how far rounding may have moved them.
class Keys {
 public:
  explicit Keys(std::span<const std::span<const double>> lists) {
    for (const std::span<const double> list : lists) {
      times_s_.insert(times_s_.end(), list.begin(), list.end());
    }
    std::ranges::sort(times_s_);
    // To make a jump, exporters add a key a moment before the one on the frame.
    constexpr double jump_gap_s = 0.002;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < times_s_.size(); ++i) {
      const bool is_last = i + 1 == times_s_.size();
      if (is_last || times_s_[i + 1] - times_s_[i] > jump_gap_s) times_s_[kept++] = times_s_[i];
    }
    times_s_.resize(kept);
    const auto is_whole_ms = [](double t) {
      return std::abs(t - std::round(t * 1000) / 1000) <= 2e-7 * std::abs(t);
    };
    rounding_s_ = std::ranges::all_of(times_s_, is_whole_ms) ? 1.01e-3 : 1.1e-4;
  }

  /// Whether every key but the last is on a frame: a clip may end between two.
  [[nodiscard]] bool fit(double fps) const {
    return times_s_.empty() ||
           std::all_of(times_s_.begin(), times_s_.end() - 1, [&](double t) { return is_on_frame(t, fps); });
  }

  [[nodiscard]] bool end_on_frame(double fps) const {
    return times_s_.empty() || is_on_frame(times_s_.back(), fps);
  }

  /// Whether two keys are one frame apart, which no slower rate could explain.
  [[nodiscard]] bool have_neighbours(double fps) const {
    const auto one_frame = [&](double a, double b) { return std::abs(b - a - 1 / fps) <= 2 * slack_s(b); };
    return std::ranges::adjacent_find(times_s_, one_frame) != times_s_.end();
  }

  /// The rate of the usual gap between keys, if at least `share` of the gaps are that long. Keys that were
  /// baked and then shifted in time are evenly spaced without being on frames.
  [[nodiscard]] std::optional<double> baked_rate(double share) const {
    if (times_s_.size() < 5) return std::nullopt;
    std::vector<double> gaps_s;
    for (std::size_t i = 0; i + 2 < times_s_.size(); ++i) gaps_s.push_back(times_s_[i + 1] - times_s_[i]);
    std::ranges::sort(gaps_s);
    const double usual_s = gaps_s[gaps_s.size() / 2];
    double count = 0;
    double total_s = 0;
    for (const double gap_s : gaps_s) {
      if (std::abs(gap_s - usual_s) <= 2 * rounding_s_) {
        count += 1;
        total_s += gap_s;
      }
    }
    if (count < share * static_cast<double>(gaps_s.size())) return std::nullopt;
    const double fps = tidied(count / total_s, 2 * rounding_s_ / total_s);
    return fps >= least_baked_fps && fps <= most_baked_fps ? std::optional(fps) : std::nullopt;
  }

 private:
  /// Grows with time, for exporters that add up frame lengths in single precision.
  [[nodiscard]] double slack_s(double time_s) const { return rounding_s_ + 2e-5 * std::abs(time_s); }

  [[nodiscard]] bool is_on_frame(double time_s, double fps) const {
    return std::abs(time_s - std::round(time_s * fps) / fps) <= slack_s(time_s);
  }

  /// The well-known or whole rate that a measured one stands for, given its relative error.
  static double tidied(double fps, double error) {
    const auto is_near = [&](double rate) { return std::abs(rate - fps) <= fps * (error + 2e-5); };
    for (const std::span<const double> rates : {std::span<const double>(common_rates), {other_rates}}) {
      if (const auto found = std::ranges::find_if(rates, is_near); found != rates.end()) return *found;
    }
    return is_near(std::round(fps)) ? std::round(fps) : std::round(fps * 1000) / 1000;
  }

  std::vector<double> times_s_;
  double rounding_s_ = 0;
};

/// The first of `rates` that fits; one on which the clip also ends goes ahead of the rest.
std::optional<double> first_fit(const Keys& keys, std::span<const double> rates) {
  std::optional<double> found;
  for (const double fps : rates) {
    if (!keys.fit(fps)) continue;
    if (keys.end_on_frame(fps)) return fps;
    if (!found) found = fps;
  }
  return found;
}

/// The best rate on one clip's own evidence.
std::optional<double> own_rate(const Keys& keys, const KeyTimes& lists) {
  if (const auto fps = first_fit(keys, common_rates)) return fps;
  if (const auto fps = keys.baked_rate(1)) return fps;
  if (const auto fps = first_fit(keys, other_rates)) return fps;
  // Clips that were spliced or merged from several: go by most of the busiest channel.
  const auto busiest =
      std::ranges::max_element(lists, {}, [](std::span<const double> list) { return list.size(); });
  if (const auto fps = Keys({&*busiest, 1}).baked_rate(0.75)) return fps;
  return first_fit(keys, fine_rates);
}

/// Whether the keys rule out every common rate but this one.
bool is_only_fit(const Keys& keys, double fps) {
  return std::ranges::none_of(
             common_rates,
             [&](double other) { return other != fps && keys.fit(other) && keys.end_on_frame(other); }) &&
         keys.end_on_frame(fps);
}

/// Clips that are sure of a rate, then clips that lean to it; any of the first outvotes all of the second.
using Votes = std::pair<int, int>;

/// The rates that have votes, the most popular first.
std::vector<double> ranked(const std::map<double, Votes>& votes) {
  constexpr std::size_t most = 8;  // a real file has one or two
  std::vector<double> rates;
  rates.reserve(votes.size());
  for (const auto& entry : votes) rates.push_back(entry.first);
  std::ranges::stable_sort(rates, [&](double a, double b) {
    return std::pair(votes.at(a), a == default_fps) > std::pair(votes.at(b), b == default_fps);
  });
  rates.resize(std::min(rates.size(), most));
  return rates;
}

}  // namespace

std::vector<double> infer_frame_rates(std::span<const KeyTimes> clips) {
  std::vector<double> rates;
  std::vector<std::pair<std::size_t, Keys>> unsure;
  std::map<double, Votes> votes;
  for (const KeyTimes& lists : clips) {
    Keys keys(lists);
    const std::optional<double> fps = own_rate(keys, lists);
    if (fps && keys.have_neighbours(*fps)) {
      ++votes[*fps].first;
    } else {
      if (fps && is_only_fit(keys, *fps)) ++votes[*fps].second;
      unsure.emplace_back(rates.size(), std::move(keys));
    }
    rates.push_back(fps.value_or(default_fps));
  }
  const std::vector<double> popular = ranked(votes);
  for (const auto& clip : unsure) {
    const auto found = std::ranges::find_if(popular, [&](double fps) { return clip.second.fit(fps); });
    if (found != popular.end()) rates[clip.first] = *found;
  }
  return rates;
}

}  // namespace riglint::gltf
