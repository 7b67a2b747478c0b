#include "repair/trial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "repair/jobs.hpp"
#include "support/error.hpp"

namespace riglint {
namespace {

std::unique_ptr<RepairedVersion> viewed(const RigView& view, const RepairedVersion& version,
                                        const RepairSubject& subject) {
  auto seen =
      std::make_unique<RepairedVersion>(version.files, view.read(version.files), subject.settings.roles());
  if (view.lint) seen->linted = view.lint(*seen);
  return seen;
}

/// Binding a clip to a rig makes up for a rest pose that differs, and a game does not. So a clip whose file
/// stays as it is gets played here on the repaired skeleton with the very keys that it had.
class UneditedClipFiles {
 public:
  UneditedClipFiles(const TrialGround& ground, const RigChange& change, const std::set<std::size_t>& linked) {
    const Rig& rig = ground.current.rig;
    const auto add = [&](Clip clip, const Path& file) {
      after_.push_back(carried_over(clip, rig, change.after.rig(), change.same));
      before_.push_back(std::move(clip));
      clips.files.push_back(path_text(file));
    };
    for (const std::size_t clip : linked) {
      add(rig.clips[clip], path_from_utf8(rig.document_of(rig.clips[clip].place).path));
    }
    const Correspondence since(ground.original.rig, rig);
    for (const UnlinkedClip& each : ground.subject.unlinked_clips()) {
      add(carried_over(each.clip, ground.original.rig, rig, since), each.file);
    }
    clips.unedited = {std::vector<ClipCutter>(before_.begin(), before_.end()),
                      std::vector<ClipCutter>(after_.begin(), after_.end())};
  }

  ClipsElsewhere clips;

 private:
  std::vector<Clip> before_;
  std::vector<Clip> after_;
};

EditResult make_edits(const TrialGround& ground, std::span<const Claim> claims) {
  std::vector<const Proposal*> proposals;
  std::vector<std::size_t> needed;
  for (const Claim& claim : claims) {
    proposals.push_back(&claim.proposal);
    for (const Finding& finding : claim.mends) {
      if (finding.clip_index) needed.push_back(*finding.clip_index);
    }
  }
  return ground.subject.edit(ground.current, joined_edits(proposals, ground.current.rig.nodes.size()),
                             needed);
}

void prove(const TrialGround& ground, std::span<const Claim> claims, const RepairedVersion& next,
           Trial& trial) {
  const RigChange change(ground.partition, next.facts);
  std::optional<UneditedClipFiles> elsewhere;
  if (change.same.is_whole && std::ranges::any_of(claims, [](const Claim& claim) {
        return claim.proposal.allowance.keeps_picture();
      })) {
    elsewhere.emplace(ground, change, trial.unedited_clips);
  }
  Proof proof(claims, ground.may_worsen, ground.subject.settings.fps, ground.pool);
  proof.examine(ground.current, next, change, elsewhere ? elsewhere->clips : ClipsElsewhere{});
  for (const RigView& view : ground.subject.views) {
    if (!proof.holds()) break;
    std::array<std::unique_ptr<RepairedVersion>, 2> seen;
    ground.pool.for_each(seen.size(), [&](std::size_t i) {
      seen[i] = viewed(view, i == 0 ? ground.current : next, ground.subject);
    });
    proof.examine_view(ground.current.rig, *seen[0], *seen[1], view.where);
  }
  trial.objection = proof.objection();
  trial.verdicts = std::move(proof.verdicts());
}

}  // namespace

Trial try_claims(const TrialGround& ground, std::span<const Claim> claims) try {
  const RepairSubject& subject = ground.subject;
  EditResult edited = make_edits(ground, claims);
  if (const auto* refusal = std::get_if<EditRefusal>(&edited)) return {refusal->reason};
  Trial trial;
  OverlayFiles files = ground.current.files;
  std::set<Path> rewritten;
  for (EditedFile& file : std::get<std::vector<EditedFile>>(edited)) {
    rewritten.insert(absolute_path(file.path));
    trial.notices.insert(trial.notices.end(), file.notices.begin(), file.notices.end());
    files.put(file.path, std::move(file.bytes));
  }
  const Rig& rig = ground.current.rig;
  for (std::size_t clip = 0; clip < rig.clips.size(); ++clip) {
    const Document& file = rig.document_of(rig.clips[clip].place);
    if (file.role == Document::Role::linked &&
        !rewritten.contains(absolute_path(path_from_utf8(file.path)))) {
      trial.unedited_clips.insert(clip);
    }
  }
  const auto next = std::make_shared<RepairedVersion>(files, subject.read(files), subject.settings.roles());
  next->linted = subject.lint(*next);
  prove(ground, claims, *next, trial);
  const auto fails = [](const Verdict& verdict) { return verdict.objection.has_value(); };
  if (trial.objection || std::ranges::any_of(trial.verdicts, fails)) return trial;
  double moved = 0;
  for (const Verdict& verdict : trial.verdicts) moved = std::max(moved, verdict.moved.share_of_height);
  if (subject.object_elsewhere) trial.objection = subject.object_elsewhere(ground.current, *next, moved);
  if (!trial.objection) trial.result = next;
  return trial;
} catch (const InputError& error) {
  return {fmt::format("the result could not be read back and checked: {}", error.what())};
}

bool has_worse_fault(const RepairSubject& subject, const RepairedVersion& before,
                     const RepairedVersion& after) {
  const auto worsens = [](const RepairedVersion& was, const RepairedVersion& now) {
    return !fault_changes(was, now, Correspondence(was.rig, now.rig)).worse.empty();
  };
  return worsens(before, after) || std::ranges::any_of(subject.views, [&](const RigView& view) {
           return view.lint && worsens(*viewed(view, before, subject), *viewed(view, after, subject));
         });
}

}  // namespace riglint
