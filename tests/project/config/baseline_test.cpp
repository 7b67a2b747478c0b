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

}  // namespace
}  // namespace riglint
