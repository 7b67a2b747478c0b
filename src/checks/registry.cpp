#include "checks/registry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "measure/curves.hpp"
#include "support/text.hpp"

namespace riglint {

// Each check defines its `Check` in its own file. This declares it, and gives its address.
#define RIGLINT_CHECK(name)  \
  [] {                       \
    extern const Check name; \
    return &name;            \
  }()

std::span<const Check* const> all_checks() {
  static const std::array checks{
      RIGLINT_CHECK(shear_check),
      RIGLINT_CHECK(area_drift_check),
      RIGLINT_CHECK(anchor_displacement_check),
      RIGLINT_CHECK(engine_difference_check),
      RIGLINT_CHECK(viewport_difference_check),
      RIGLINT_CHECK(loop_seam_check),
      RIGLINT_CHECK(foot_slide_check),
      RIGLINT_CHECK(volume_check),
      RIGLINT_CHECK(squash_hold_check),
      RIGLINT_CHECK(rebound_check),
      RIGLINT_CHECK(impact_check),
      RIGLINT_CHECK(anticipation_check),
      RIGLINT_CHECK(strobing_check),
      RIGLINT_CHECK(axis_jitter_check),
      RIGLINT_CHECK(line_weight_check),
  };
  return checks;
}

const Check* find_check(std::string_view id) {
  const auto checks = all_checks();
  const auto found = std::ranges::find(checks, id, &Check::id);
  return found == checks.end() ? nullptr : *found;
}

const Check& contact_check() { return *RIGLINT_CHECK(anchor_displacement_check); }

const Check& viewport_check() { return *RIGLINT_CHECK(viewport_difference_check); }

const FindingKind& kind_of(const Finding& finding) {
  static constexpr FindingKind unknown;
  const Check* check = find_check(finding.check);
  if (check == nullptr) return unknown;
  const FindingKind* found = std::ranges::find(check->kinds, finding.kind, &FindingKind::name);
  return found == check->kinds.end() ? unknown : *found;
}

std::vector<std::pair<const Check*, const CheckCurve*>> all_curves() {
  std::vector<std::pair<const Check*, const CheckCurve*>> curves;
  for (const Check* check : all_checks()) {
    for (const CheckCurve& curve : check->curves) curves.emplace_back(check, &curve);
  }
  std::stable_partition(curves.begin(), curves.end(),
                        [](const auto& entry) { return entry.second->under_findings; });
  return curves;
}

std::vector<std::string> keys_of(const CheckCurve& curve) {
  if (!curve.per_view) return {std::string(curve.name)};
  return {view_key(curve.name, 0), view_key(curve.name, 1), view_key(curve.name, 2)};
}

std::vector<const Check*> checks_named(std::string_view name) {
  std::vector<const Check*> named;
  for (const Check* check : all_checks()) {
    if (name == check->id || name == "all" || name == check->group->name) {
      named.push_back(check);
    }
  }
  return named;
}

std::string unknown_check_message(std::string_view name) {
  std::vector<std::string_view> names{"all"};
  for (const Check* check : all_checks()) names.insert(names.end(), {check->group->name, check->id});
  const std::string hint = did_you_mean(name, names);
  return fmt::format("no check \"{}\"{}", name, hint.empty() ? "; `riglint explain` lists them" : hint);
}

}  // namespace riglint
