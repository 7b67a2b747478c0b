#include "repair/proof.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "compare/compare_findings.hpp"
#include "compare/compare_rigs.hpp"
#include "repair/footing.hpp"
#include "simulate/timeline.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

using Objection = std::optional<std::string>;

/// As a share of the height, a move that is only the rounding of 32-bit keys and vertices.
constexpr double still_share = 1e-5;

std::string percent_text(double share) { return rounded(100 * share, 2) + "%"; }

std::string fault_text(const Finding& finding) {
  return fmt::format("{} {} on {} in {}", finding.check, severity_name(finding.severity), finding.cause,
                     finding.clip_index ? finding.clip : "the rest pose");
}

std::string too_far(std::string_view what, double share, std::string_view where, double most) {
  return fmt::format("it would move {} by {} of the height, {}; the limit is {}", what, percent_text(share),
                     where, percent_text(most));
}

std::vector<Finding> faults_of(const RepairedVersion& version) {
  std::vector<Finding> faults;
  std::ranges::copy_if(version.linted.findings, std::back_inserter(faults), is_fault);
  return faults;
}

bool has_finding(std::span<const Finding> findings, const Finding& finding) {
  return std::ranges::count(findings, finding.fingerprint, &Finding::fingerprint) > 0;
}

Objection object_to_structure(const RepairedVersion& before, const RepairedVersion& after,
                              const RigDifference& difference) {
  const auto is_kept = [](const ClipDifference& clip) { return clip.old_index == clip.new_index; };
  if (!difference.are_related || std::ranges::count(difference.new_node_of, no_id) > 0 ||
      before.rig.clips.size() != after.rig.clips.size() || !std::ranges::all_of(difference.clips, is_kept)) {
    return "the result could not be compared with the original";
  }
  // A glTF file states no rate, so new keys can change the one that is read from them.
  for (std::size_t i = 0; i < before.rig.clips.size(); ++i) {
    const Clip& clip = before.rig.clips[i];
    const Timeline old_frames(clip);
    const Timeline new_frames(after.rig.clips[i]);
    if (old_frames.size() != new_frames.size() || old_frames.frame(0) != new_frames.frame(0)) {
      return fmt::format("it would renumber the frames of {}", clip.name);
    }
  }
  return std::nullopt;
}

Objection object_to_clip(const ClipDifference& clip, bool may_move, double most_share) {
  const std::string name = clip.old_index ? clip.name : "the rest pose";
  if (clip.status == ClipStatus::not_compared) {
    return fmt::format("{} could not be compared: {}", name, clip.reason);
  }
  if (clip.length_changed) return fmt::format("it would change the length of {}", name);
  if (clip.part_switch) {
    return fmt::format("it would change where {} is drawn in {}", clip.part_switch->part, name);
  }
  const double share = clip.displacement.value_or(0);
  if (!may_move && !(share <= still_share)) {
    return fmt::format("it would move {}, which needs no repair, by {} of the height", name,
                       percent_text(share));
  }
  if (share <= std::max(most_share, still_share)) return std::nullopt;
  return too_far("vertices", share,
                 clip.old_index ? fmt::format("on frame {} of {}", clip.worst_frame, name) : "at rest",
                 most_share);
}

Objection object_to_picture(const Allowance& allowance, const RigDifference& difference) {
  for (const ClipDifference& clip : difference.clips) {
    const bool may_move = std::ranges::binary_search(allowance.clips, clip.old_index.value_or(no_id));
    if (Objection objection = object_to_clip(clip, may_move, allowance.vertices)) return objection;
  }
  return object_to_clip(difference.rest_pose, allowance.moves_rest_pose, allowance.vertices);
}

/// The shear repair keeps the picture, and bakes scale into positions. A fault of size or footing that goes
/// with it is still there to see, only not for a check.
bool is_hidden_by(const RepairClaim& claim, const Rig& rig, const Finding& gone) {
  return claim.stage == RepairStage::shear &&
         std::ranges::count(claim.mends, gone.check, &Finding::check) == 0 &&
         groups_in_stage(rig, RepairStage::shear, {&gone, 1}).empty();
}

Objection object_to_findings(const RepairClaim& claim, const RepairedVersion& before,
                             const RepairedVersion& after, const FindingDifferences& findings) {
  if (!findings.added.empty()) return "it would bring a new " + fault_text(findings.added.front());
  for (const WorseFinding& worse : findings.worse) {
    if (!claim.may_worsen(worse.finding)) return "it would worsen the " + fault_text(worse.finding);
  }
  for (const Finding& finding : claim.mends) {
    if (!has_finding(findings.mended, finding)) return "it would leave the " + fault_text(finding);
  }
  for (const Finding& gone : findings.mended) {
    if (is_hidden_by(claim, before.rig, gone)) {
      return fmt::format("it would hide the {} without mending it; repair that first", fault_text(gone));
    }
  }
  for (const Waived& waived : before.linted.waived) {
    const auto is_same = [&](const Waived& other) {
      return other.finding.fingerprint == waived.finding.fingerprint;
    };
    if (is_fault(waived.finding) && std::ranges::none_of(after.linted.waived, is_same)) {
      return fmt::format("it would also change the {}, which is waived", fault_text(waived.finding));
    }
  }
  return std::nullopt;
}

Objection object_to_footing(const Allowance& allowance, const RepairedVersion& before,
                            const RepairedVersion& after, const RigDifference& difference,
                            std::optional<double> fps, ThreadPool& pool) {
  if (allowance.joints == Allowance::any && allowance.contacts == Allowance::any) return std::nullopt;
  std::vector<FootingShifts> shifts(allowance.clips.size());
  pool.for_each(shifts.size(), [&](std::size_t i) {
    shifts[i] =
        footing_shifts(before.facts, after.facts, difference.new_node_of, allowance.clips[i], fps, pool);
  });
  for (std::size_t i = 0; i < shifts.size(); ++i) {
    for (const auto& [shift, most] :
         {std::pair(shifts[i].contact, allowance.contacts), std::pair(shifts[i].joint, allowance.joints)}) {
      if (shift.share_of_height <= std::max(most, still_share)) continue;
      return too_far(shift.name, shift.share_of_height,
                     fmt::format("on frame {} of {}", shift.frame, before.rig.clips[allowance.clips[i]].name),
                     most);
    }
  }
  return std::nullopt;
}

}  // namespace

RigDifference compare_versions(const RepairedVersion& before, const RepairedVersion& after,
                               std::optional<double> fps, ThreadPool& pool) {
  return compare_rigs(before.facts, after.facts, {.fps = fps}, pool);
}

void compare_faults(const RepairedVersion& before, const RepairedVersion& after, RigDifference& difference) {
  compare_findings({faults_of(before), before.linted.clips}, {faults_of(after), after.linted.clips},
                   difference);
}

Movement largest_movement(const RigDifference& difference, std::optional<std::size_t> only_clip) {
  Movement largest{difference.rest_pose.displacement.value_or(0), std::nullopt, 0, difference.rest_pose.node};
  for (const ClipDifference& clip : difference.clips) {
    if (only_clip && clip.old_index != only_clip) continue;
    const double share = clip.displacement.value_or(0);
    if (share > largest.share_of_height) largest = {share, clip.name, clip.worst_frame, clip.node};
  }
  return largest.share_of_height > still_share ? largest : Movement{};
}

std::optional<std::string> objection_to(const RepairClaim& claim, const RepairedVersion& before,
                                        const RepairedVersion& after, const RigDifference& difference,
                                        std::optional<double> fps, ThreadPool& pool) {
  Objection objection = object_to_structure(before, after, difference);
  if (!objection) objection = object_to_picture(claim.allowance, difference);
  if (!objection) objection = object_to_findings(claim, before, after, difference.findings);
  if (!objection) objection = object_to_footing(claim.allowance, before, after, difference, fps, pool);
  return objection;
}

}  // namespace riglint
