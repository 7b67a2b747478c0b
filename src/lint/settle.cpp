#include "lint/settle.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "checks/mitigation.hpp"
#include "checks/registry.hpp"

namespace riglint {
namespace {

/// Sizes this close, as a share, are equal, so that noise does not decide between a left side and a right.
constexpr double size_noise = 1e-4;
/// A clip's own movement shifts a fault of the rest pose a little. Past this factor, the clip adds to it.
constexpr double worse_than_rest = 1.02;

/// Two characters in one scene may each have a Torso at fault.
void tell_namesakes_apart(std::vector<Finding>& findings) {
  std::map<std::string_view, std::set<std::string_view>> paths_by_name;
  for (const Finding& finding : findings) {
    if (finding.cause_id.type == ScaleSource::Type::node) {
      paths_by_name[finding.cause].insert(finding.cause_path);
    }
  }
  for (Finding& finding : findings) {
    if (finding.cause_id.type != ScaleSource::Type::node || paths_by_name[finding.cause].size() < 2) continue;
    finding.add(Detail::Kind::namesake, fmt::format("this {} is {}", finding.cause, finding.cause_path));
  }
}

}  // namespace

void settle_findings(std::vector<Finding>& findings) {
  const auto order = [](const Finding& f) {
    const double size = std::round(std::log(magnitude(f) + 1e-300) / size_noise);
    // Of one cause's findings in a clip the first is kept, so a shadow's must not come before its figure's.
    return std::tuple<int, int, std::string_view, std::string_view, double, std::optional<std::size_t>,
                      std::string_view>(-static_cast<int>(mitigated_severity(f)),
                                        -static_cast<int>(f.severity), f.check, f.kind, -size, f.clip_index,
                                        f.cause_path);
  };
  std::ranges::stable_sort(findings, {}, order);

  using Key = std::tuple<std::string, std::string, std::string, std::string>;
  const auto key_of = [](const Finding& f) {
    return kind_of(f).once_per_file ? Key{f.check, f.kind, "", ""}
                                    : Key{f.check, f.kind, f.cause_type, f.cause_path};
  };
  struct AtRest {
    Severity by_limits;
    Severity mitigated;
    double size;
  };
  std::map<Key, AtRest> at_rest;
  for (const Finding& finding : findings) {
    if (!finding.clip_index) {
      at_rest.try_emplace(key_of(finding),
                          AtRest{finding.severity, mitigated_severity(finding), magnitude(finding)});
    }
  }
  std::set<std::pair<Key, std::optional<std::size_t>>> seen;
  std::erase_if(findings, [&](const Finding& finding) {
    const Key key = key_of(finding);
    if (const auto rest = at_rest.find(key); finding.clip_index && rest != at_rest.end()) {
      const auto [severity, mitigated, size] = rest->second;
      const bool is_no_larger = finding.severity < severity || (finding.severity == severity &&
                                                                magnitude(finding) <= worse_than_rest * size);
      if (is_no_larger && mitigated_severity(finding) <= mitigated) return true;
    }
    return !seen.emplace(key, kind_of(finding).once_per_file ? std::nullopt : finding.clip_index).second;
  });
  tell_namesakes_apart(findings);
  for (Finding& finding : findings) conclude(finding);
  std::ranges::stable_sort(findings, {}, [](const Finding& finding) { return rank_of(finding); });
}

void settle_statuses(std::span<ClipResult> clips, std::span<const Finding> findings) {
  std::set<std::pair<std::string_view, std::optional<std::size_t>>> failed;
  for (const Finding& finding : findings) {
    const Check* check = find_check(finding.check);
    if (finding.severity != Severity::note || (check != nullptr && check->group->notes_count)) {
      failed.emplace(finding.check, finding.clip_index);
    }
  }
  for (ClipResult& clip : clips) {
    for (CheckResult& check : clip.checks) {
      const bool fails =
          failed.contains({check.check, clip.index}) || failed.contains({check.check, std::nullopt});
      check.status = fails ? Status::failed : check.reason.empty() ? Status::passed : Status::skipped;
    }
  }
}

}  // namespace riglint
