#include "checks/registry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/text.hpp"

namespace riglint {

extern const Check shear_check, area_drift_check, anchor_displacement_check;
extern const Check volume_check, squash_hold_check, rebound_check, impact_check, anticipation_check,
    strobing_check, axis_jitter_check, line_weight_check;

std::span<const Check* const> all_checks() {
  static constexpr std::array checks{&shear_check,       &area_drift_check,   &anchor_displacement_check,
                                     &volume_check,      &squash_hold_check,  &rebound_check,
                                     &impact_check,      &anticipation_check, &strobing_check,
                                     &axis_jitter_check, &line_weight_check};
  return checks;
}

const Check* find_check(std::string_view id) {
  const auto checks = all_checks();
  const auto found = std::ranges::find(checks, id, &Check::id);
  return found == checks.end() ? nullptr : *found;
}

std::vector<const Check*> checks_named(std::string_view name) {
  std::vector<const Check*> named;
  for (const Check* check : all_checks()) {
    if (name == check->id || name == "all" || name == (check->is_advice ? "advice" : "default")) {
      named.push_back(check);
    }
  }
  return named;
}

std::string unknown_check_message(std::string_view name) {
  std::vector<std::string_view> names{"advice", "all", "default"};
  for (const Check* check : all_checks()) names.push_back(check->id);
  const std::string hint = did_you_mean(name, names);
  return fmt::format("no check \"{}\"{}", name, hint.empty() ? "; `riglint explain` lists them" : hint);
}

}  // namespace riglint
