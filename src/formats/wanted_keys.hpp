// A repair gives curves, and a text file has keys that someone placed and eased. An editor keeps every
// written key, and asks here what value it should have, and whether the way to the next one can stay.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "rig/edits.hpp"
#include "rig/rig.hpp"

namespace riglint {

/// Those of a vector that one written track keys.
struct Components {
  int first = 0;
  int width = 1;
};

struct StraightKey {
  double time_s = 0;
  Vec3 value{0.0};
  bool is_held = false;  // until the next key; else it goes there in a straight line
};

/// A node's translation, scale or Euler angles throughout one clip, once the edits are made.
class WantedKeys {
 public:
  WantedKeys(const Rig& rig, const Clip& clip, NodeId node, Property property);
  /// The track must outlive this.
  void set(const Track& track);

  [[nodiscard]] Vec3 at(double time_s) const { return value_of(tracks_, time_s); }
  [[nodiscard]] const Vec3& rest() const { return rest_; }
  /// Whether the edits change any of these.
  [[nodiscard]] bool changes(Components components) const;
  /// The largest number, by which others are rounded.
  [[nodiscard]] double size() const { return size_; }
  [[nodiscard]] bool is_same(double a, double b) const;

  /// Whether `way` gives these values between two times, nearly enough.
  [[nodiscard]] bool follows(const std::function<double(double time_s, int component)>& way, double from_s,
                             double to_s, Components components) const;

  /// The values of the Bezier handles that come nearest, where their times stay as in `old`.
  [[nodiscard]] Handles fitted(Handles old, double from_s, double to_s, int component) const;

  /// The fewest keys that give these values on every frame. The first is at `from_s`, and the last at `to_s`.
  [[nodiscard]] std::vector<StraightKey> straight_keys(double from_s, double to_s,
                                                       Components components) const;
  /// The same from the clip's start, less the key at `time_s`. Empty where the value stays at `held`.
  [[nodiscard]] std::vector<StraightKey> keys_before(double time_s, const Vec3& held,
                                                     Components components) const;
  /// The same from `time_s` to the clip's end. Empty where the value stays as it is.
  [[nodiscard]] std::vector<StraightKey> keys_after(double time_s, Components components) const;
  /// For components that have no keys yet.
  [[nodiscard]] std::vector<StraightKey> all_keys(Components components) const;

 private:
  [[nodiscard]] Vec3 value_of(std::span<const Track* const> tracks, double time_s) const;
  [[nodiscard]] bool is_same(const Vec3& a, const Vec3& b, Components components) const;
  [[nodiscard]] std::span<const double> times_between(double from_s, double to_s) const;

  const Clip& clip_;
  Property property_;
  Vec3 rest_;
  std::vector<const Track*> tracks_;  // a later one overrides
  std::size_t old_tracks_ = 0;
  std::vector<double> times_s_;  // of every frame and new key
  Vec3 largest_change_{0.0};
  double size_ = 0;
};

/// A clip, a node and a property.
using KeyedProperty = std::tuple<std::size_t, NodeId, Property>;

/// What a list's `SetTrack` edits come to. Throws `InputError` for any other property.
std::map<KeyedProperty, WantedKeys> wanted_keys(const Rig& rig, std::span<const Edit> edits);

}  // namespace riglint
