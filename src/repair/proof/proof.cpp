#include "repair/proof/proof.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "compare/compare_findings.hpp"
#include "measure/scale_sources.hpp"
#include "repair/proof/untouched.hpp"

namespace riglint {
namespace {

std::string fault_text(const Finding& finding) {
  return fmt::format("{} {} on {} in {}", finding.check, severity_name(finding.severity), finding.cause,
                     finding.clip_index ? finding.clip : "the rest pose");
}

std::vector<Finding> faults_of(const RepairedVersion& version) {
  std::vector<Finding> faults;
  std::ranges::copy_if(version.linted.findings, std::back_inserter(faults), is_fault);
  return faults;
}

/// The shear repair keeps the picture, and bakes scale into positions. A fault of size or footing that goes
/// with it is still there to see, only not for a check.
bool is_hidden_by(const Claim& claim, const Finding& gone) {
  return claim.stage == RepairStage::shear && stage_of(gone) != RepairStage::shear &&
         std::ranges::count(claim.mends, gone.check, &Finding::check) == 0;
}

}  // namespace

void compare_faults(const RepairedVersion& before, const RepairedVersion& after, RigDifference& difference) {
  compare_findings({faults_of(before), before.linted.clips}, {faults_of(after), after.linted.clips},
                   difference);
}

FindingDifferences fault_changes(const RepairedVersion& before, const RepairedVersion& after,
                                 const Correspondence& same) {
  RigDifference difference;
  difference.new_node_of = same.nodes;
  difference.clips.resize(before.rig.clips.size());
  for (std::size_t i = 0; i < difference.clips.size(); ++i) {
    difference.clips[i].old_index = difference.clips[i].new_index = i;
  }
  compare_faults(before, after, difference);
  return std::move(difference.findings);
}

struct Proof::View {
  const RepairedVersion& before;
  const RepairedVersion& after;
  const RigChange& change;
  const ClipsElsewhere& elsewhere;
  const Correspondence* from_claimed;  // null for the rig that the claims are about
  std::string where;
};

Proof::Proof(std::span<const Claim> claims, MayWorsen may_worsen, std::optional<double> fps, ThreadPool& pool)
    : claims_(claims), may_worsen_(std::move(may_worsen)), fps_(fps), pool_(pool), verdicts_(claims.size()) {}

bool Proof::holds() const {
  return !objection_ &&
         std::ranges::none_of(verdicts_, [](const Verdict& each) { return each.objection.has_value(); });
}

void Proof::examine(const RepairedVersion& before, const RepairedVersion& after, const RigChange& change,
                    const ClipsElsewhere& elsewhere) {
  examine({before, after, change, elsewhere, nullptr});
}

void Proof::examine_view(const Rig& claimed, const RepairedVersion& before, const RepairedVersion& after,
                         const std::string& where) {
  const Partition partition(before.facts);
  const Correspondence from_claimed(claimed, before.rig);
  examine({before, after, RigChange(partition, after.facts), {}, &from_claimed, where});
}

void Proof::object(const View& view, std::optional<std::size_t> claim, const std::string& reason) {
  std::optional<std::string>& objection = claim ? verdicts_[*claim].objection : objection_;
  if (!objection) objection = view.where.empty() ? reason : fmt::format("{}, {}", view.where, reason);
}

void Proof::examine(const View& view) {
  if (const auto reason = object_to_structure(view.change)) return object(view, std::nullopt, *reason);
  IslandOwners owners(view.change.before);
  std::vector<IslandList> islands;
  for (const Claim& claim : claims_) {
    std::vector<NodeId> nodes;
    for (const NodeId node : claim.footprint.nodes) {
      const NodeId here =
          node != no_id && view.from_claimed != nullptr ? view.from_claimed->nodes[node] : node;
      if (here != no_id || node == no_id) nodes.push_back(here);
    }
    owners.add(islands.emplace_back(view.change.before.reached_from(std::move(nodes))), claim.footprint);
  }
  if (const auto reason = object_to_side_effects(view.change, owners)) {
    return object(view, std::nullopt, *reason);
  }
  judge_pictures(view, islands);
  judge_findings(view, owners);
}

void Proof::judge_pictures(const View& view, std::span<const IslandList> islands) {
  pool_.for_each(claims_.size(), [&](std::size_t i) {
    if (verdicts_[i].objection || islands[i].empty()) return;
    PictureVerdict found = judge_picture(
        view.change, {claims_[i].proposal, claims_[i].footprint, islands[i], view.elsewhere, fps_}, pool_);
    if (view.from_claimed == nullptr) {
      static_cast<PictureVerdict&>(verdicts_[i]) = std::move(found);
      return;
    }
    if (found.objection) object(view, i, *found.objection);
    if (found.moved.share_of_height > verdicts_[i].moved.share_of_height) verdicts_[i].moved = found.moved;
  });
}

void Proof::judge_findings(const View& view, const IslandOwners& owners) {
  const Correspondence& same = view.change.same;
  const FindingDifferences changes = fault_changes(view.before, view.after, same);
  const auto changer_of_old = [&](const Finding& finding) {
    return claims_.size() == 1
               ? 0
               : owners.changer_of(scaled_node(view.before.facts, finding.cause_id), finding.clip_index);
  };
  const auto changer_of_new = [&](const Finding& finding) {
    const NodeId node = scaled_node(view.after.facts, finding.cause_id);
    return claims_.size() == 1
               ? 0
               : owners.changer_of(node == no_id ? no_id : same.nodes_back[node], finding.clip_index);
  };
  for (const Finding& finding : changes.added) {
    object(view, changer_of_new(finding), "it would bring a new " + fault_text(finding));
  }
  for (const WorseFinding& worse : changes.worse) {
    if (may_worsen_(view.after.facts, claims_.front().stage, worse.finding)) continue;
    object(view, changer_of_new(worse.finding), "it would worsen the " + fault_text(worse.finding));
  }
  std::set<std::string_view> gone;
  for (const Finding& finding : changes.mended) gone.insert(finding.fingerprint);
  for (std::size_t i = 0; i < claims_.size() && view.from_claimed == nullptr; ++i) {
    for (const Finding& finding : claims_[i].mends) {
      if (gone.contains(finding.fingerprint)) continue;
      const std::vector<Finding>& now = view.after.linted.findings;
      const auto left = std::ranges::find(now, finding.fingerprint, &Finding::fingerprint);
      object(view, i,
             "it would leave the " + fault_text(finding) +
                 (left == now.end() ? "" : ", at " + value_text(left->unit, left->value)));
    }
  }
  for (const Finding& finding : changes.mended) {
    const std::optional<std::size_t> changer = changer_of_old(finding);
    if (is_hidden_by(claims_[changer.value_or(0)], finding)) {
      object(view, changer, fmt::format("it would hide the {} without mending it", fault_text(finding)));
    }
    if (view.from_claimed == nullptr) verdicts_[changer.value_or(0)].mended.push_back(finding);
  }
  std::set<std::string_view> still_waived;
  for (const Waived& waived : view.after.linted.waived) still_waived.insert(waived.finding.fingerprint);
  for (const Waived& waived : view.before.linted.waived) {
    if (!is_fault(waived.finding) || still_waived.contains(waived.finding.fingerprint)) continue;
    // What the shear repair bakes into positions is still drawn, as its waiver wants.
    const std::optional<std::size_t> changer = changer_of_old(waived.finding);
    if (changer && is_hidden_by(claims_[*changer], waived.finding)) continue;
    object(view, changer,
           fmt::format("it would also change the {}, which is waived", fault_text(waived.finding)));
  }
}

}  // namespace riglint
