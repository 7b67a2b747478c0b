#include "repair/repair_rig.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "repair/batch.hpp"
#include "repair/proof.hpp"
#include "support/error.hpp"

namespace riglint {
namespace {

constexpr const char* no_repair = "there is no repair for it";

/// A stage, and a group's fingerprints.
using Attempt = std::pair<RepairStage, std::vector<std::string>>;

Attempt attempt_at(RepairStage stage, const FindingGroup& group) {
  Attempt attempt{stage, {}};
  for (const Finding& finding : group) attempt.second.push_back(finding.fingerprint);
  return attempt;
}

/// Whether a repair may worsen a finding that a later stage is to repair: ending a drift can deepen the
/// squash that lifts a foot.
enum class Credit : bool { none, on_later_stages };

class Repairer {
 public:
  Repairer(const RepairSubject& subject, const std::shared_ptr<const RepairedVersion>& original,
           Credit credit, ThreadPool& pool)
      : subject_(subject),
        original_(*original),
        kinds_(edit_kinds(original->rig.origin.format)),
        credit_(credit),
        pool_(pool),
        result_{original} {}

  /// One repair can clear the way for another that was declined, which a second run must not be left to find.
  /// Each takes away a fault and adds none, so this ends.
  RepairResult run() && {
    for (std::size_t passed = no_id; passed != proofs_passed_;) {
      passed = proofs_passed_;
      for (const RepairStage stage : repair_stages) {
        declined_now_.clear();
        while (repair_some(stage)) {
        }
      }
    }
    if (proofs_passed_ > 1) {
      result_.difference = compare_versions(original_, current(), subject_.settings.fps, pool_);
      compare_faults(original_, current(), result_.difference);
    }
    result_.log.moved = largest_movement(result_.difference);
    log_what_is_left();
    return std::move(result_);
  }

 private:
  [[nodiscard]] const RepairedVersion& current() const { return *result_.version; }

  [[nodiscard]] std::string why_left(const Finding& finding) const {
    if (finding.fixable == Fixable::no) return why_not_tried(finding, kinds_);
    if (finding.clip_index && *finding.clip_index >= subject_.first_made_clip) {
      return "its clip is a mix of others, and has no keys of its own";
    }
    return subject_.why_left(finding);
  }

  /// Returns whether anything was tried. The findings may then be new, and must be grouped again.
  bool repair_some(RepairStage stage) {
    std::vector<Finding> wanted = current().linted.findings;
    std::erase_if(wanted, [&](const Finding& finding) { return !why_left(finding).empty(); });
    std::vector<RepairJob> batch;
    for (FindingGroup& group : groups_in_stage(current().rig, stage, wanted)) {
      const Attempt attempt = attempt_at(stage, group);
      if (declined_now_.contains(attempt) || declined_on_current_.contains(attempt)) continue;
      const auto has_its_clip = [&](const RepairJob& job) {
        return job.group.front().clip_index == group.front().clip_index;
      };
      if (std::ranges::any_of(batch, has_its_clip)) continue;
      Proposals proposals = propose(
          {current().rig, current().facts, subject_.settings, kinds_, pool_, current().linted.findings},
          stage, group);
      if (const auto* declined = std::get_if<Declined>(&proposals)) {
        decline(stage, group, declined->reason);
        continue;
      }
      RepairJob job{std::move(group), std::get<std::vector<Proposal>>(std::move(proposals))};
      for (Proposal& proposal : job.proposals) leave_made_clips(proposal);
      if (batch.empty() || can_share_a_proof(batch.front(), job)) batch.push_back(std::move(job));
      if (!keys_only_its_clip(batch.front())) break;
    }
    if (batch.empty()) return false;
    try_batch(stage, batch);
    return true;
  }

  /// A proof reads and plays the whole rig, so one for each of many clips would take the square of the time.
  /// Where they fail together, halving finds those that are to blame.
  void try_batch(RepairStage stage, std::span<const RepairJob> jobs) {
    if (jobs.size() == 1) return try_job(stage, jobs.front());
    std::vector<RepairStep> steps;
    for (const RepairJob& job : jobs) steps.push_back({job.group, job.proposals.front()});
    if (!try_steps(stage, steps)) return;
    try_batch(stage, jobs.first(jobs.size() / 2));
    try_batch(stage, jobs.subspan(jobs.size() / 2));
  }

  /// Where every proposal fails, the reason given is the best one's.
  void try_job(RepairStage stage, const RepairJob& job) {
    std::optional<std::string> first_reason;
    for (const Proposal& proposal : job.proposals) {
      std::optional<std::string> reason = try_steps(stage, std::array{RepairStep{job.group, proposal}});
      if (!reason) return;
      if (!first_reason) first_reason = std::move(reason);
    }
    decline(stage, job.group, first_reason.value_or(no_repair));
  }

  void decline(RepairStage stage, const FindingGroup& group, const std::string& reason) {
    for (const Finding& finding : group) reasons_[finding.fingerprint] = reason;
    declined_now_.insert(attempt_at(stage, group));
    declined_on_current_.insert(attempt_at(stage, group));
  }

  /// Takes them all, or says why not.
  std::optional<std::string> try_steps(RepairStage stage, std::span<const RepairStep> steps) try {
    const JoinedSteps all = joined(steps);
    EditResult edited = subject_.edit(current(), all.proposal.edits);
    if (const auto* refusal = std::get_if<EditRefusal>(&edited)) return refusal->reason;
    OverlayFiles files = current().files;
    for (EditedFile& file : std::get<std::vector<EditedFile>>(edited)) {
      files.put(file.path, std::move(file.bytes));
    }
    const auto next =
        std::make_shared<RepairedVersion>(files, subject_.read(files), subject_.settings.roles());

    RigDifference difference;
    pool_.for_each(2, [&](std::size_t job) {
      if (job == 0) next->linted = subject_.lint(*next);
      if (job == 1) difference = compare_versions(current(), *next, subject_.settings.fps, pool_);
    });
    compare_faults(current(), *next, difference);
    const RepairClaim claim{stage, all.group, all.proposal.allowance, [&](const Finding& finding) {
                              return is_for_a_later_stage(next->rig, stage, finding);
                            }};
    if (auto objection = objection_to(claim, current(), *next, difference, subject_.settings.fps, pool_)) {
      return objection;
    }

    log_repairs(steps, difference);
    result_.version = next;
    result_.difference = std::move(difference);
    ++proofs_passed_;
    declined_on_current_.clear();
    return std::nullopt;
  } catch (const InputError& error) {
    return fmt::format("the result could not be read back and checked: {}", error.what());
  }

  void leave_made_clips(Proposal& proposal) const {
    std::erase_if(proposal.edits, [&](const Edit& edit) {
      const std::optional<std::size_t> clip = clip_of(edit);
      return clip && *clip >= subject_.first_made_clip;
    });
    std::vector<std::size_t>& clips = proposal.allowance.clips;
    std::erase_if(clips, [&](std::size_t clip) { return clip >= subject_.first_made_clip; });
    for (std::size_t clip = subject_.first_made_clip; clip < current().rig.clips.size(); ++clip) {
      clips.push_back(clip);
    }
  }

  [[nodiscard]] bool is_for_a_later_stage(const Rig& rig, RepairStage stage, const Finding& finding) const {
    return credit_ == Credit::on_later_stages && why_left(finding).empty() &&
           std::ranges::any_of(repair_stages, [&](RepairStage later) {
             return later > stage && !groups_in_stage(rig, later, {&finding, 1}).empty();
           });
  }

  void log_repairs(std::span<const RepairStep> steps, const RigDifference& difference) {
    RepairLog& log = result_.log;
    const std::vector<Finding>& at_first = original_.linted.findings;
    for (const Finding& mended : difference.findings.mended) {
      const auto first = std::ranges::find(at_first, mended.fingerprint, &Finding::fingerprint);
      const auto step = std::ranges::find(
          steps, mended.clip_index, [](const RepairStep& each) { return each.group.front().clip_index; });
      log.outcomes.push_back({first == at_first.end() ? mended : *first,
                              log.repairs.size() + (step == steps.end() ? 0 : step - steps.begin())});
    }
    for (const RepairStep& step : steps) {
      Repair& repair = log.repairs.emplace_back(Repair{step.proposal.summary});
      repair.moved =
          largest_movement(difference, steps.size() > 1 ? step.group.front().clip_index : std::nullopt);
      for (const Edit& edit : step.proposal.edits) repair.edits.push_back({edit.text, clip_of(edit)});
    }
  }

  void log_what_is_left() {
    for (const Finding& finding : current().linted.findings) {
      if (finding.quiet) continue;
      std::string reason = why_left(finding);
      const auto declined = reasons_.find(finding.fingerprint);
      if (reason.empty()) reason = declined != reasons_.end() ? declined->second : no_repair;
      result_.log.outcomes.push_back({finding, std::nullopt, std::move(reason)});
    }
  }

  const RepairSubject& subject_;
  const RepairedVersion& original_;
  EditKinds kinds_;
  Credit credit_;
  ThreadPool& pool_;
  RepairResult result_;
  std::size_t proofs_passed_ = 0;
  std::map<std::string, std::string> reasons_;  // by fingerprint
  std::set<Attempt> declined_now_;              // in this round of this stage
  std::set<Attempt> declined_on_current_;       // with no repair since, so they would be again
};

}  // namespace

RepairResult repair_rig(const RepairSubject& subject, const std::shared_ptr<const RepairedVersion>& original,
                        ThreadPool& pool) {
  RepairResult result = Repairer(subject, original, Credit::on_later_stages, pool).run();
  if (result.difference.findings.worse.empty()) return result;
  return Repairer(subject, original, Credit::none, pool).run();
}

}  // namespace riglint
