// Lints a rig from a builder with one check, as the command line would.
#pragma once

#include <doctest/doctest.h>

#include <string>
#include <vector>

#include "helpers/rig_builder.hpp"
#include "lint/lint_rig.hpp"

namespace riglint {

inline RigResult result_of(const std::string& check, const Rig& rig, RigSettings settings = {}) {
  ThreadPool pool(1);
  settings.select = std::vector{check};
  return lint_rig(rig, {.settings = std::move(settings)}, {pool});
}

inline std::vector<Finding> findings_of(const std::string& check, const RigBuilder& builder,
                                        RigSettings settings = {}) {
  return result_of(check, builder.build(), std::move(settings)).findings;
}

inline Finding only(const std::vector<Finding>& findings) {
  REQUIRE(findings.size() == 1);
  return findings.front();
}

inline std::vector<Remedy::Kind> remedy_kinds(const Finding& finding) {
  std::vector<Remedy::Kind> kinds;
  kinds.reserve(finding.remedies.size());
  for (const Remedy& remedy : finding.remedies) kinds.push_back(remedy.kind);
  return kinds;
}

/// Silhouettes are true to 0.5%.
inline doctest::Approx near(double value) { return doctest::Approx(value).scale(0).epsilon(0.006); }

/// A box 1 wide and 1 high, with its origin in the middle of its base.
inline RigBuilder& standing_box(RigBuilder& builder, const std::string& name, double x,
                                const std::string& parent = "") {
  return builder.bone(name, parent).at(x, 0).box(-0.5, 0, 0.5, 1);
}

}  // namespace riglint
