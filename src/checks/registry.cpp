#include "checks/registry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "measure/curves.hpp"
#include "support/text.hpp"

namespace riglint {

// Each check defines `NAME_check` in its own file. This declares it, and gives its address.
#define RIGLINT_CHECK(name)          \
  [] {                               \
    extern const Check name##_check; \
    return &name##_check;            \
  }()

std::span<const Check* const> all_checks() {
  static const std::array checks{
      RIGLINT_CHECK(shear),
      RIGLINT_CHECK(area_drift),
      RIGLINT_CHECK(anchor_displacement),
      RIGLINT_CHECK(skin),
      RIGLINT_CHECK(pop),
      RIGLINT_CHECK(engine_difference),
      RIGLINT_CHECK(viewport_difference),
      RIGLINT_CHECK(loop_seam),
      RIGLINT_CHECK(foot_slide),
      RIGLINT_CHECK(volume),
      RIGLINT_CHECK(squash_hold),
      RIGLINT_CHECK(rebound),
      RIGLINT_CHECK(impact),
      RIGLINT_CHECK(anticipation),
      RIGLINT_CHECK(strobing),
      RIGLINT_CHECK(axis_jitter),
      RIGLINT_CHECK(line_weight),
  };
  return checks;
}

const Check* find_check(std::string_view id) {
  const auto checks = all_checks();
  const auto found = std::ranges::find(checks, id, &Check::id);
  return found == checks.end() ? nullptr : *found;
}

const Check& contact_check() { return *RIGLINT_CHECK(anchor_displacement); }

const Check& viewport_check() { return *RIGLINT_CHECK(viewport_difference); }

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
