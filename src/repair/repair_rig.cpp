#include "repair/repair_rig.hpp"

#include <algorithm>
#include <list>
#include <map>
#include <set>

#include "repair/jobs.hpp"
#include "repair/trial.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// A stage, and a group's fingerprints.
using Attempt = std::pair<RepairStage, std::vector<std::string>>;

Attempt attempt_at(RepairStage stage, const FindingGroup& group) {
  Attempt attempt{stage, {}};
  for (const Finding& finding : group) attempt.second.push_back(finding.fingerprint);
  return attempt;
}

/// A repair sees only the keys under a clip's layers, which is then the likely reason for its failing.
std::string word_on_layers(const Rig& rig, const FindingGroup& group) {
  const std::optional<std::size_t> clip = group.front().clip_index;
  if (!clip || rig.clips[*clip].layers.empty() || rig.clips[*clip].mixed_from) return "";
  return "; the layers of " + rig.clips[*clip].name + " are kept as they are, so merge them first";
}

/// Whether a repair may worsen a finding that a later stage is to repair: ending a drift can deepen the
/// squash that lifts a foot.
enum class Worsening : bool { never, until_a_later_stage };

/// One stage's work on one version of the rig. It ends with the first trial that holds.
struct Round {
  RepairStage stage;
  const Partition& partition;
  const JobPlanner& planner;
  std::list<RepairJob> jobs;
};

/// Jobs that are tried together, each by its best proposal left.
struct Batch {
  std::vector<RepairJob*> jobs;
  std::vector<Claim> claims;
};

class Repairer {
 public:
  Repairer(const RepairSubject& subject, const RepairedVersion& original,
           const std::shared_ptr<const RepairedVersion>& start, Worsening worsening, ThreadPool& pool)
      : subject_(subject),
        original_(original),
        start_(*start),
        first_mix_(first_mix(start->rig)),
        worsening_(worsening),
        pool_(pool),
        result_{start} {
    for (const Finding& finding : start_.linted.findings) {
      first_findings_.emplace(finding.fingerprint, &finding);
    }
  }

  /// One repair can clear the way for another that was declined, which a second run must not be left to find.
  /// Each takes away a fault and adds none, so this ends. Nothing where a fault that was let grow is still
  /// so.
  std::optional<RepairResult> run() && {
    for (std::size_t passed = no_id; passed != trials_passed_;) {
      passed = trials_passed_;
      for (const RepairStage stage : repair_stages) {
        declined_in_stage_.clear();
        while (repair_some(stage)) {
        }
      }
    }
    if (has_let_worsen_ && has_worse_fault(subject_, start_, current())) return std::nullopt;
    result_.log.moved = movement_in_all();
    log_what_is_left();
    return std::move(result_);
  }

 private:
  [[nodiscard]] const RepairedVersion& current() const { return *result_.version; }

  [[nodiscard]] std::string why_left(const Finding& finding) const {
    if (finding.clip_index && *finding.clip_index >= first_mix_) {
      return "its clip is a mix of others, and has no keys of its own";
    }
    return finding.fixable == Fixable::no ? why_not_tried(finding, edit_kinds_for(start_.rig, finding))
                                          : subject_.why_left(finding);
  }

  [[nodiscard]] std::vector<FindingGroup> groups_to_try(RepairStage stage) const {
    std::vector<Finding> wanted = current().linted.findings;
    std::erase_if(wanted, [&](const Finding& finding) { return !why_left(finding).empty(); });
    std::vector<FindingGroup> groups = groups_in_stage(current().facts, stage, wanted);
    std::erase_if(groups, [&](const FindingGroup& group) {
      const Attempt attempt = attempt_at(stage, group);
      return declined_in_stage_.contains(attempt) || declined_on_current_.contains(attempt);
    });
    return groups;
  }

  [[nodiscard]] std::vector<Holding> holdings() const {
    if (!subject_.read_stored) return find_holdings(current().facts);
    const Rig stored = subject_.read_stored(current().files);
    const RigFacts facts(stored, subject_.settings.roles());
    return find_holdings(current().facts, &facts);
  }

  /// Returns whether anything was tried. The findings may then be new, and must be grouped again.
  bool repair_some(RepairStage stage) {
    const std::vector<FindingGroup> groups = groups_to_try(stage);
    if (groups.empty()) return false;
    const std::shared_ptr<const RepairedVersion> version = result_.version;  // a trial that holds replaces it
    const Partition partition(version->facts);
    const std::vector<Holding> held = holdings();
    const JobPlanner planner(*version, partition, held, subject_.settings, pool_);
    Round round{stage, partition, planner};
    plan_jobs(round, groups);
    while (!round.jobs.empty() && result_.version == version) {
      try_batch(round, next_batch(round));
      round.jobs.remove_if([&](const RepairJob& job) {
        if (job.proposals.empty()) decline(stage, job.group, job.first_reason);
        return job.proposals.empty();
      });
    }
    return true;
  }

  /// A group that is in the way of an earlier one waits for the next round, as its proposals would be stale.
  void plan_jobs(Round& round, std::span<const FindingGroup> groups) {
    IslandOwners planned(round.partition);
    for (const FindingGroup& group : groups) {
      const IslandList islands = round.partition.reached_from(tops_of(current().facts, round.stage, group));
      const std::optional<std::size_t> clip = group.front().clip_index;
      if (planned.meets(islands, clip ? Footprint{.clips = {*clip}} : Footprint{.changes_the_rig = true},
                        first_mix_)) {
        continue;
      }
      std::variant<RepairJob, Declined> plan = round.planner.plan(round.stage, group, islands);
      if (const auto* declined = std::get_if<Declined>(&plan)) {
        decline(round.stage, group, declined->reason);
        continue;
      }
      const RepairJob& job = round.jobs.emplace_back(std::get<RepairJob>(std::move(plan)));
      planned.add(islands, footprint_of(round.partition, group, job.proposals.front()));
    }
  }

  [[nodiscard]] Batch next_batch(Round& round) const {
    Batch batch;
    IslandOwners owners(round.partition);
    for (RepairJob& job : round.jobs) {
      Footprint footprint = footprint_of(round.partition, job.group, job.proposals.front());
      const IslandList islands = round.partition.reached_from(footprint.nodes);
      if (owners.meets(islands, footprint, first_mix_)) continue;
      owners.add(islands, footprint);
      batch.jobs.push_back(&job);
      batch.claims.push_back({round.stage, job.group, job.proposals.front(), std::move(footprint)});
    }
    return batch;
  }

  [[nodiscard]] Trial trial_of(const Round& round, std::span<const Claim> claims) {
    const auto may_worsen = [this](const RigFacts& facts, RepairStage stage, const Finding& finding) {
      const bool may = worsening_ == Worsening::until_a_later_stage && why_left(finding).empty() &&
                       std::ranges::any_of(repair_stages, [&](RepairStage later) {
                         return later > stage && !groups_in_stage(facts, later, {&finding, 1}).empty();
                       });
      has_let_worsen_ |= may;
      return may;
    };
    return try_claims({subject_, original_, current(), round.partition, may_worsen, pool_}, claims);
  }

  /// Takes them all, or else moves on each job that is to blame.
  void try_batch(const Round& round, const Batch& batch) {
    Trial trial = trial_of(round, batch.claims);
    if (trial.result) return take(batch.claims, trial);
    if (blame(round, batch.jobs, batch.claims, std::move(trial))) return;
    // They fail only together.
    try_batch(round, {{batch.jobs.front()}, {batch.claims.front()}});
  }

  /// Where a trial cannot say which of its claims failed, halving does. Returns whether any did.
  bool blame(const Round& round, std::span<RepairJob* const> jobs, std::span<const Claim> claims,
             Trial trial) {
    if (trial.objection && jobs.size() > 1) {
      const std::size_t half = jobs.size() / 2;
      const bool in_first =
          blame(round, jobs.first(half), claims.first(half), trial_of(round, claims.first(half)));
      return blame(round, jobs.subspan(half), claims.subspan(half), trial_of(round, claims.subspan(half))) ||
             in_first;
    }
    if (trial.objection) trial.verdicts = {Verdict{{trial.objection}}};
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      Verdict& verdict = trial.verdicts[i];
      if (!verdict.objection) continue;
      RepairJob& job = *jobs[i];
      job.proposals.pop_front();
      if (verdict.replanted) {
        round.planner.finish(job.group, job.proposals.emplace_front(std::move(*verdict.replanted)));
      } else if (job.first_reason.empty()) {
        job.first_reason = *verdict.objection + word_on_layers(current().rig, job.group);
      }
    }
    return !trial.result;
  }

  void decline(RepairStage stage, const FindingGroup& group, const std::string& reason) {
    for (const Finding& finding : group) {
      // A static scale is tried again as shear, which has the last word.
      std::string& known = reasons_[finding.fingerprint];
      if (known.empty() || stage != RepairStage::static_scale) known = reason;
    }
    declined_in_stage_.insert(attempt_at(stage, group));
    declined_on_current_.insert(attempt_at(stage, group));
  }

  void take(std::span<const Claim> claims, Trial& trial) {
    RepairLog& log = result_.log;
    const Correspondence since(start_.rig, current().rig);
    for (std::size_t i = 0; i < claims.size(); ++i) {
      Verdict& verdict = trial.verdicts[i];
      for (const Finding& mended : verdict.mended) {
        const auto first = first_findings_.find(mended.fingerprint);
        log.outcomes.push_back(
            {first == first_findings_.end() ? mended : *first->second, log.repairs.size()});
      }
      Repair& repair = log.repairs.emplace_back(
          Repair{claims[i].proposal.summary, {}, verdict.moved, std::move(verdict.attachments)});
      for (const Edit& edit : claims[i].proposal.edits) {
        const std::optional<std::size_t> clip = clip_of(edit);
        if (!clip || !trial.unedited_clips.contains(*clip)) repair.edits.push_back({edit.text, clip});
      }
      Footprint& footprint = footprints_.emplace_back(claims[i].footprint);
      for (NodeId& node : footprint.nodes) node = node == no_id ? no_id : since.nodes_back[node];
      footprint.clips = {claims[i].proposal.allowance.clips.begin(),
                         claims[i].proposal.allowance.clips.end()};
    }
    add_missing(log.notices, trial.notices);
    result_.version = trial.result;
    ++trials_passed_;
    declined_on_current_.clear();
  }

  /// Repairs of one figure, one after another, may add up or cancel.
  [[nodiscard]] Movement movement_in_all() const {
    std::vector<Movement> moves(1);
    if (trials_passed_ <= 1) {
      for (const Repair& repair : result_.log.repairs) moves.push_back(repair.moved);
      return std::ranges::max(moves, {}, &Movement::share_of_height);
    }
    const Partition partition(start_.facts);
    const RigChange change(partition, current().facts);
    std::map<IslandList, KeptIndices> moved_clips;
    for (const Footprint& footprint : footprints_) {
      KeptIndices& clips = moved_clips[partition.reached_from(footprint.nodes)];
      for (const std::size_t clip : footprint.clips) clips.push_back(static_cast<std::uint32_t>(clip));
    }
    for (auto& [islands, clips] : moved_clips) {
      clips.settle();
      moves.push_back(movement_on(change, islands, clips, subject_.settings.fps, pool_));
    }
    return std::ranges::max(moves, {}, &Movement::share_of_height);
  }

  void log_what_is_left() {
    for (const Finding& finding : current().linted.findings) {
      if (finding.quiet) continue;
      std::string reason = why_left(finding);
      const auto declined = reasons_.find(finding.fingerprint);
      if (reason.empty()) {
        reason = declined != reasons_.end() ? declined->second : "there is no repair for it";
      }
      result_.log.outcomes.push_back({finding, std::nullopt, std::move(reason)});
    }
  }

  const RepairSubject& subject_;
  const RepairedVersion& original_;
  const RepairedVersion& start_;
  std::size_t first_mix_;
  Worsening worsening_;
  ThreadPool& pool_;
  RepairResult result_;
  std::size_t trials_passed_ = 0;
  bool has_let_worsen_ = false;
  std::vector<Footprint> footprints_;                          // of the repairs, in the start's numbers
  std::map<std::string_view, const Finding*> first_findings_;  // by fingerprint
  std::map<std::string, std::string> reasons_;                 // by fingerprint
  std::set<Attempt> declined_in_stage_;                        // on this pass through it
  std::set<Attempt> declined_on_current_;                      // with no repair since, so they would be again
};

}  // namespace

RepairResult repair_rig(const RepairSubject& subject, const RepairedVersion& original,
                        const std::shared_ptr<const RepairedVersion>& start, ThreadPool& pool) {
  std::optional<RepairResult> result =
      Repairer(subject, original, start, Worsening::until_a_later_stage, pool).run();
  if (!result) result = Repairer(subject, original, start, Worsening::never, pool).run();
  return std::move(result).value_or(RepairResult{start});
}

}  // namespace riglint
