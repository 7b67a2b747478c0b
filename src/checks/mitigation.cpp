#include "checks/mitigation.hpp"

#include <fmt/format.h>

#include "checks/registry.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

void lower(Finding& finding, const Mitigation& mitigation, Detail::Kind told_as) {
  finding.severity = std::min(finding.severity, mitigation.at_most);
  finding.quiet = finding.severity == Severity::note;
  finding.add(told_as, std::string(mitigation.because));
}

}  // namespace

void mitigate(Finding& finding, const Mitigation& mitigation) {
  if (mitigation.is_firm) {
    lower(finding, mitigation, Detail::Kind::excuse);
  } else if (mitigation.at_most < finding.mitigation.at_most) {
    finding.mitigation = mitigation;
  }
}

Mitigation by_sight(std::optional<double> displacement) {
  if (!displacement) return {Severity::warning, "there is no mesh to show whether it can be seen"};
  if (!(*displacement < least_plain_displacement)) return {};
  return *displacement < least_seen_displacement ? Mitigation{Severity::note, "that is too little to see"}
                                                 : Mitigation{Severity::warning, "that is hard to see"};
}

void conclude(Finding& finding) {
  constexpr double least_told = 5e-5;
  if (finding.displacement.value_or(0) >= least_told) {
    finding.add(Detail::Kind::displacement,
                fmt::format("{} {}% of its height", kind_of(finding).displacement_words,
                            rounded(100 * *finding.displacement)));
  }
  if (finding.mitigation.at_most < finding.severity) {
    lower(finding, finding.mitigation, Detail::Kind::mitigation);
  }
}

}  // namespace riglint
