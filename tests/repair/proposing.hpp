// Lints a rig, and asks for the repair of what is found.
#pragma once

#include <doctest/doctest.h>

#include <stdexcept>
#include <variant>
#include <vector>

#include "formats/editor.hpp"
#include "helpers/rig_builder.hpp"
#include "lint/lint_rig.hpp"
#include "repair/propose.hpp"

namespace riglint::testing {

inline std::vector<Finding> findings_in(const Rig& rig, const RigSettings& settings = {}) {
  ThreadPool pool(1);
  return lint_rig(rig, {.settings = settings}, {pool}).findings;
}

/// For the stage's first group.
inline Proposals proposals_for(const Rig& rig, RepairStage stage,
                               EditKinds kinds = edit_kinds({.format = "gltf"}),
                               const RigSettings& settings = {}) {
  ThreadPool pool(1);
  const std::vector<Finding> findings = findings_in(rig, settings);
  const RigFacts facts(rig, settings.roles());
  return propose({rig, facts, settings, kinds, pool, findings, find_holdings(facts)}, stage,
                 groups_in_stage(facts, stage, findings).at(0));
}

template <typename... Arguments>
Proposal best_proposal(const Rig& rig, RepairStage stage, const Arguments&... arguments) {
  return std::get<std::vector<Proposal>>(proposals_for(rig, stage, arguments...)).at(0);
}

template <typename Change>
std::vector<Change> changes_in(const Proposal& proposal) {
  std::vector<Change> changes;
  for (const Edit& edit : proposal.edits) {
    if (const auto* change = std::get_if<Change>(&edit.change)) changes.push_back(*change);
  }
  return changes;
}

inline Curve new_curve(const Proposal& proposal, NodeId node, Property property, std::size_t clip = 0) {
  for (const SetTrack& set : changes_in<SetTrack>(proposal)) {
    if (set.clip == clip && set.track.target == node && set.track.property == property) {
      return set.track.curve;
    }
  }
  throw std::logic_error("the proposal has no such track");
}

/// At 30 frames a second.
inline void check_on_frame(const Curve& curve, double frame, const std::vector<double>& expected) {
  std::vector<double> values(curve.width);
  evaluate(curve, frame / 30, values);
  CAPTURE(frame);
  for (std::size_t i = 0; i < expected.size(); ++i) CHECK(values.at(i) == doctest::Approx(expected[i]));
}

}  // namespace riglint::testing
