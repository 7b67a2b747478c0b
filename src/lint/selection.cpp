#include "lint/selection.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <set>

#include "checks/registry.hpp"

namespace riglint {
namespace {

std::set<const Check*> checks_in(const std::vector<std::string>& names) {
  std::set<const Check*> checks;
  for (const std::string& name : names) {
    for (const Check* check : checks_named(name)) checks.insert(check);
  }
  return checks;
}

bool is_idle(const Check& check, const Rig& rig, const RigSettings& settings) {
  const bool is_asked_for = std::ranges::count(settings.extend_select, check.id) > 0 ||
                            (settings.select && std::ranges::count(*settings.select, check.id) > 0);
  return check.idle_because != nullptr && !is_asked_for &&
         !check.idle_because(rig, settings.engine.value_or(Engine::none)).empty();
}

}  // namespace

std::vector<std::size_t> chosen_clips(const Rig& rig, const std::vector<std::string>& patterns) {
  std::vector<std::size_t> clips(patterns.empty() ? rig.clips.size() : 0);
  std::iota(clips.begin(), clips.end(), 0);
  for (const std::string& pattern : patterns) {
    std::ranges::copy(find_clips(rig, pattern), std::back_inserter(clips));
  }
  std::ranges::sort(clips);
  clips.erase(std::unique(clips.begin(), clips.end()), clips.end());
  return clips;
}

ActiveCheck activate(const Check& check, const Rig& rig, const RigSettings& settings) {
  ActiveCheck active{.check = &check, .severity_by = settings.severity_by.value_or(SeverityBy::picture)};
  for (const Limit& limit : check.limits) active.limits[limit.name] = limit.default_value;
  for (const DefaultLimit& own : rig.origin().default_limits) {
    if (own.check == check.id) active.limits.at(own.limit) = own.value;
  }
  if (const auto configured = settings.checks.find(check.id); configured != settings.checks.end()) {
    for (const auto& [name, value] : configured->second.limits) active.limits[name] = value;
    for (const Limit& limit : check.limits) {
      if (limit.rises_with.empty() || configured->second.limits.contains(limit.name)) continue;
      active.limits[limit.name] = std::max(active.limits[limit.name], active.limits[limit.rises_with]);
    }
    active.severity = configured->second.severity;
  }
  return active;
}

std::vector<ActiveCheck> active_checks(const Rig& rig, const RigSettings& settings) {
  std::set<const Check*> selected =
      checks_in(settings.select.value_or(std::vector{std::string(default_group.name)}));
  selected.merge(checks_in(settings.extend_select));
  const std::set<const Check*> ignored = checks_in(settings.ignore);
  std::vector<ActiveCheck> active;
  for (const Check* check : all_checks()) {
    if (selected.contains(check) && !ignored.contains(check) && !is_idle(*check, rig, settings)) {
      active.push_back(activate(*check, rig, settings));
    }
  }
  return active;
}

std::vector<ActiveCheck> plotted_checks(const Rig& rig, RigSettings settings) {
  settings.extend_select.emplace_back(default_group.name);
  std::erase_if(settings.ignore, [](const std::string& name) {
    return std::ranges::count(checks_named(name), &default_group, &Check::group) > 0;
  });
  std::vector<ActiveCheck> checks = active_checks(rig, settings);
  std::erase_if(checks, [](const ActiveCheck& active) { return active.check->curves.empty(); });
  return checks;
}

}  // namespace riglint
