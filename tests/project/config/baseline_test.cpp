#include "project/config/baseline.hpp"

#include <doctest/doctest.h>

#include <fmt/format.h>

namespace riglint {
namespace {

BaselineEntry drift_entry(std::string_view more_fields) {
  return parse_baseline(
             fmt::format(R"({{"riglint_baseline": 1, "findings": [{{"file": "a.json", "check": "area-drift",
      "kind": "drift", "cause_type": "node", "cause_path": "/a", "severity": "error", "value": 1.2, "unit": "ratio",
      "fingerprint": "0"{}}}]}})",
                         more_fields))
      .at(0);
}

TEST_CASE("a baseline's value is compared only with one that was measured alike") {
  Finding grown{.severity = Severity::error, .value = 1.44, .unit = "ratio"};
  CHECK(drift_entry("").is_exceeded_by(grown));
  grown.measure = by_figure_measure;
  CHECK_FALSE(drift_entry("").is_exceeded_by(grown));
  CHECK(drift_entry(R"(, "measure": 2)").is_exceeded_by(grown));
}

TEST_CASE("a baseline entry covers a finding up to a tenth larger") {
  const BaselineEntry known{.severity = Severity::warning, .value = 0.5, .unit = "ratio"};
  Finding finding;
  finding.unit = "ratio";
  // Ratios compare by their logarithms, so the bound is 0.5^1.1 = 0.4665.
  finding.value = 0.47;
  CHECK_FALSE(known.is_exceeded_by(finding));
  finding.value = 0.46;
  CHECK(known.is_exceeded_by(finding));
}

}  // namespace
}  // namespace riglint
