#pragma once

#include <array>
#include <vector>

#include "formats/spine/skeleton.hpp"

namespace riglint::spine {

/// Adds to the rig, in their order, the constraints that the worn skin leaves on.
class Constraints {
 public:
  enum class Kind : std::uint8_t { ik, transform, path, physics, slider };

  explicit Constraints(Skeleton& skeleton);

  /// The first parameter of the constraint that a member's key names; `no_id` where it is off.
  [[nodiscard]] ParameterId first_parameter(Kind kind, JsonValue member) const {
    return names(kind).keyed_by(member);
  }

  /// Call once the clips are read.
  void mark_those_that_scale();

 private:
  [[nodiscard]] const Names& names(Kind kind) const { return names_[static_cast<std::size_t>(kind)]; }
  ParameterId add(Kind kind, JsonValue json);

  Skeleton& skeleton_;
  std::array<Names, 3> names_{Names{"IK constraint"}, Names{"transform constraint"},
                              Names{"path constraint"}};
};

/// One of the numbers that a constraint's setup and its keys both hold.
struct Setting {
  std::string_view name;
  double value;
  std::size_t channel;  // whose handles shape it; `stepped` for a switch
};
constexpr std::size_t stepped = no_id;

/// Each in the order of the constraint's parameters.
std::vector<Setting> ik_settings(JsonValue json);
std::vector<Setting> transform_mixes(JsonValue key, Version version);
std::vector<Setting> path_mixes(JsonValue json, Version version);

}  // namespace riglint::spine
