// One function for each stage. `group` is never empty, and is as `groups_in_stage` made it.
#pragma once

#include <algorithm>
#include <map>
#include <span>
#include <vector>

#include "checks/anchor/slip.hpp"
#include "measure/rig_facts.hpp"
#include "repair/propose.hpp"

namespace riglint {

/// Past this share of the height, a pose without its shear is another pose, as for a ball that rolls under
/// its squash. Characters stay within half of it.
constexpr double most_unsheared_vertex_share = 0.1;
constexpr double most_unsheared_contact_share = declared_contact_share;

Proposals repair_skin(const RepairInput& input, const FindingGroup& group);
Proposals repair_rest_frame(const RepairInput& input, const FindingGroup& group);
Proposals repair_wrap(const RepairInput& input, const FindingGroup& group);
Proposals repair_static_scale(const RepairInput& input, const FindingGroup& group);
Proposals repair_double_scale(const RepairInput& input, const FindingGroup& group);
Proposals repair_drift(const RepairInput& input, const FindingGroup& group);
Proposals repair_held(const RepairInput& input, const FindingGroup& group);
Proposals repair_overshoot(const RepairInput& input, const FindingGroup& group);
Proposals repair_seam(const RepairInput& input, const FindingGroup& group);
Proposals repair_pivot(const RepairInput& input, const FindingGroup& group);
Proposals repair_shear(const RepairInput& input, const FindingGroup& group);
Proposals repair_rest_keys(const RepairInput& input, const FindingGroup& group);

/// Whether the cause is a node's uneven or sheared transform, whose scale no clip changes.
bool has_static_cause(const RigFacts& facts, const Finding& finding);

/// Whether any clip takes a node's scale off rest. Not for a cutout.
bool has_keyed_scale(const RigFacts& facts, NodeId node);

/// Shear is repaired from a cause's topmost unevenly scaled ancestor down, so findings that share one go
/// together.
std::vector<FindingGroup> shear_groups(const Rig& rig, std::span<const Finding> findings);

/// Lets each clip move in which the source may scale, and the rest pose if it does there: for an edit to the
/// rig itself.
Allowance wherever_scaled_by(const RepairInput& input, ScaleSource source);

/// Findings of equal key, in the order in which each key first comes.
template <typename KeyOf>
std::vector<FindingGroup> grouped_by(std::span<const Finding> findings, const KeyOf& key_of) {
  std::vector<FindingGroup> groups;
  std::map<decltype(key_of(findings.front())), std::size_t> places;
  for (const Finding& finding : findings) {
    const auto [place, is_new] = places.try_emplace(key_of(finding), groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(finding);
  }
  return groups;
}

inline bool is_engine_difference(const Finding& finding) { return finding.check == "engine-difference"; }

/// Null where the finding does not offer it.
inline const Remedy* remedy_of(const Finding& finding, Remedy::Kind kind) {
  const auto found = std::ranges::find(finding.remedies, kind, &Remedy::kind);
  return found == finding.remedies.end() ? nullptr : &*found;
}

}  // namespace riglint
