#include "project/known/baseline.hpp"

#include <doctest/doctest.h>

namespace riglint {
namespace {

TEST_CASE("a baseline entry that holds no size still holds its severity") {
  const BaselineEntry known{
      .severity = Severity::warning, .value = 1.2, .unit = "ratio", .holds_size = false};
  Finding grown{.severity = Severity::warning, .value = 1.44, .unit = "ratio"};
  CHECK_FALSE(known.is_exceeded_by(grown));
  grown.severity = Severity::error;
  CHECK(known.is_exceeded_by(grown));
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
