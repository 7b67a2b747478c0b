#include "compare/compare_findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "checks/registry.hpp"
#include "checks/worsening.hpp"
#include "compare/versions.hpp"
#include "support/normal_form.hpp"

namespace riglint {
namespace {

/// A check, a kind, the clip's place among the differences, and a node of the new rig or else a name.
using FaultKey = std::tuple<std::string_view, std::string_view, const ClipDifference*, NodeId, std::string>;

class FindingMatcher {
 public:
  explicit FindingMatcher(const RigDifference& difference) : difference_(difference) {
    for (const ClipDifference& clip : difference.clips) {
      if (clip.old_index) clips_[old_side][*clip.old_index] = &clip;
      if (clip.new_index) clips_[new_side][*clip.new_index] = &clip;
    }
  }

  /// Null for a clip that was not chosen.
  [[nodiscard]] const ClipDifference* clip_of(std::size_t side, const Finding& finding) const {
    if (!finding.clip_index) return &difference_.rest_pose;
    const auto found = clips_[side].find(*finding.clip_index);
    return found == clips_[side].end() ? nullptr : found->second;
  }

  /// For each new finding, the old one that it continues, or null. A fault is known by its cause. If an edit
  /// has only moved the cause to another node, it is known by where it shows.
  [[nodiscard]] std::vector<const Finding*> match(const Both<std::vector<const Finding*>>& findings) const {
    std::vector<const Finding*> earlier(findings[new_side].size());
    std::set<const Finding*> taken;
    for (const bool by_cause : {true, false}) {
      std::multimap<FaultKey, const Finding*> free;
      for (const Finding* finding : findings[old_side]) {
        if (!taken.contains(finding)) free.emplace(key_of(old_side, *finding, by_cause), finding);
      }
      for (std::size_t i = 0; i < earlier.size(); ++i) {
        const auto [first, last] = free.equal_range(key_of(new_side, *findings[new_side][i], by_cause));
        if (earlier[i] != nullptr || first == last) continue;
        taken.insert(earlier[i] = first->second);
        free.erase(first);
      }
    }
    return earlier;
  }

 private:
  [[nodiscard]] FaultKey key_of(std::size_t side, const Finding& finding, bool by_cause) const {
    if (kind_of(finding).is_of_import_settings) {
      return {finding.check, finding.kind, nullptr, no_id, finding.lasting_path};
    }
    const NodeId cause = finding.cause_id.type == ScaleSource::Type::node ? finding.cause_id.index : no_id;
    NodeId node = by_cause ? cause : finding.node_id;
    if (side == old_side) {
      node = node < difference_.new_node_of.size() ? difference_.new_node_of[node] : no_id;
    }
    const std::string_view name = by_cause ? finding.cause : finding.node;
    return {finding.check, finding.kind, clip_of(side, finding), node, node == no_id ? composed(name) : ""};
  }

  const RigDifference& difference_;
  Both<std::map<std::size_t, const ClipDifference*>> clips_;
};

/// Why a check says nothing of a clip; empty where it ran.
std::string why_unchecked(std::span<const ClipResult> clips, std::size_t index, std::string_view check) {
  const auto clip = std::ranges::find(clips, index, &ClipResult::index);
  if (clip == clips.end()) return "the clip was not linted";
  const auto result = std::ranges::find(clip->checks, check, &CheckResult::check);
  if (result == clip->checks.end()) return "the check is not selected";
  return result->status == Status::skipped ? result->reason : "";
}

}  // namespace

void compare_findings(const LintedVersion& before, const LintedVersion& after, RigDifference& difference) {
  if (!difference.are_related) return;
  const FindingMatcher matcher(difference);
  Both<std::vector<const Finding*>> findings;
  for (const std::size_t side : both_sides) {
    for (const Finding& finding : (side == old_side ? before : after).findings) {
      if (!finding.quiet && matcher.clip_of(side, finding) != nullptr) findings[side].push_back(&finding);
    }
  }
  // To waive a fault does not mend it.
  const std::size_t reported = findings[new_side].size();
  for (const Waived& waived : after.waived) findings[new_side].push_back(&waived.finding);

  const std::vector<const Finding*> earlier = matcher.match(findings);
  for (std::size_t i = 0; i < reported; ++i) {
    const Finding& finding = *findings[new_side][i];
    if (earlier[i] == nullptr) {
      difference.findings.added.push_back(finding);
      continue;
    }
    const double old_value =
        earlier[i]->value / (finding.unit == "length" ? glm::length(difference.old_from_new[0]) : 1);
    const FaultSize old{earlier[i]->severity, magnitude(earlier[i]->unit, old_value),
                        earlier[i]->displacement};
    (is_clearly_worse(size_of(finding), old, slack_for_edits) ? difference.findings.worse
                                                              : difference.findings.no_worse)
        .push_back({finding, old.severity, old_value, old.displacement});
  }
  const std::set<const Finding*> lasting(earlier.begin(), earlier.end());
  std::set<std::string> doubts;
  for (const Finding* finding : findings[old_side]) {
    const ClipDifference& clip = *matcher.clip_of(old_side, *finding);
    if (lasting.contains(finding) || clip.status == ClipStatus::removed) continue;
    const std::string reason =
        clip.new_index ? why_unchecked(after.clips, *clip.new_index, finding->check) : "";
    if (reason.empty()) {
      difference.findings.mended.push_back(*finding);
    } else {
      doubts.insert(fmt::format("{} was skipped in the new version, so its old findings may still hold: {}",
                                finding->check, reason));
    }
  }
  difference.notices.insert(difference.notices.end(), doubts.begin(), doubts.end());
}

}  // namespace riglint
