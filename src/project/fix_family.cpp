#include "project/fix_family.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "formats/load.hpp"
#include "project/clips/clip_files.hpp"
#include "project/find/shown_paths.hpp"
#include "project/lint_file.hpp"
#include "project/prepare.hpp"
#include "repair/propose.hpp"
#include "simulate/borrow_clips.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// What a fault is known by, be its clip played alone or with the others: the clip's file and name, the check
/// and the kind. The rest pose has no file.
using FamilyFault = std::tuple<Path, std::string, std::string, std::string>;

FamilyFault family_fault(const Finding& finding, const Path& linted) {
  const ClipSource& source = finding.clip_source;
  if (!finding.clip_index) return {{}, "", finding.check, finding.kind};
  if (source.file.empty()) return {absolute_path(linted), finding.clip, finding.check, finding.kind};
  return {absolute_path(path_from_utf8(source.file)), source.name, finding.check, finding.kind};
}

/// Moves the repairs of `from` that `is_wanted` picks an outcome of, with those outcomes, to the end of `to`.
template <typename IsWanted>
void take_repairs(const RepairLog& from, RepairLog& to, IsWanted is_wanted) {
  std::map<std::size_t, std::size_t> renumbered;
  for (const FindingOutcome& outcome : from.outcomes) {
    if (!outcome.repair || !is_wanted(outcome.finding)) continue;
    const auto [number, is_new] = renumbered.try_emplace(*outcome.repair, to.repairs.size());
    if (is_new) to.repairs.push_back(from.repairs[*outcome.repair]);
    to.outcomes.push_back({outcome.finding, number->second});
  }
  if (!renumbered.empty() && from.moved.share_of_height > to.moved.share_of_height) to.moved = from.moved;
}

class FamilyFixer {
 public:
  FamilyFixer(const ClipFamily& family, const Files& files, const FixOptions& options, ThreadPool& pool)
      : members_(family.members), original_(files), files_(files), options_(options), pool_(pool) {}

  FamilyFix fix(const OnFixed& on_fixed) {
    std::vector<std::optional<FileFix>> alone(members_.size());
    for (std::size_t i = 0; i < members_.size(); ++i) {
      if (members_[i].is_chosen) alone[i] = fix_alone(members_[i].target);
    }
    if (!wanted_.empty()) fix_together();

    FamilyFix fixed;
    for (std::size_t i = 0; i < members_.size(); ++i) {
      const std::optional<FileFix>& first = alone[i];
      if (!first) continue;
      const bool is_final = wanted_.empty() && !on_fixed;
      fixed.files.push_back(is_final ? *first
                                     : conclude(members_[i].target, *first, fixed.files.empty(), on_fixed));
    }
    for (const auto& [absolute, change] : files_.changed()) {
      fixed.new_content[change.path] = change.file.read();
    }
    return fixed;
  }

 private:
  static Target read_from(const Files& files, Target target) {
    target.read_through(files);
    return target;
  }

  [[nodiscard]] const Target& mesh() const { return members_.front().target; }

  /// Calls `fix_file` on the files as they now are. `repaired` becomes the files as it leaves them.
  std::optional<FileFix> fix_into(OverlayFiles& repaired, const Target& target, const FixOptions& options) {
    std::map<Path, OverlayFiles::Change> changes;
    std::optional<FileFix> fixed =
        fix_file(read_from(files_, target), options, pool_,
                 [&](const RepairedVersion& /*before*/, const RepairedVersion& after, FileFix& /*fix*/) {
                   changes = after.files.changed();
                 });
    for (const auto& [absolute, change] : changes) repaired.put(change.path, change.file.read());
    return fixed;
  }

  [[nodiscard]] bool draws(const Target& target) const try {
    return !load_rig(files_, target.path).parts.empty();
  } catch (const InputError&) {
    return false;  // repairing it says why
  }

  /// A file with a mesh could give its own skeleton a leaf, so all its faults wait for the others.
  std::optional<FileFix> fix_alone(const Target& target) {
    const bool waits = draws(target);
    FixOptions options = options_;
    options.why_left = [&](const Finding& finding) {
      return waits || stage_of(finding) == RepairStage::shear ? "it is repaired with the mesh" : "";
    };
    std::optional<FileFix> fixed = fix_into(files_, target, options);
    if (!fixed) return fixed;
    for (const FindingOutcome& outcome : fixed->log.outcomes) {
      if (outcome.repair) continue;
      const bool is_wanted =
          outcome.finding.fixable != Fixable::no && !options.why_left(outcome.finding).empty();
      if (is_wanted) wanted_.insert(family_fault(outcome.finding, target.path));
    }
    return fixed;
  }

  /// Says in `options` why the skeleton must stay, where a clip file cannot be played on it.
  [[nodiscard]] Target mesh_with_all_clips(FixOptions& options) const {
    Target joint = mesh();
    std::vector<ClipFile> clip_files = clip_files_to_read(read_from(files_, joint), options.lint);
    const Rig rig = load_rig(files_, joint.path);
    for (const ClipFamily::Member& member : std::span(members_).subspan(1)) {
      const Path& path = member.target.path;
      try {
        Rig player{static_cast<const RigHeader&>(rig), rig.nodes, rig.pivots, rig.parameters};
        borrow_clips(player, load_rig(files_, path), "");
        clip_files.push_back({path, path});
        options.family.files.insert(absolute_path(path));
      } catch (const InputError& error) {
        options.family.why_skeleton_stays = valid_utf8(fmt::format(
            "{} would have to change with the skeleton, and cannot: {}", path_as_shown(path), error.what()));
      }
    }
    joint.clip_files = std::move(clip_files);
    return joint;
  }

  /// The proof has seen each clip on the mesh, but not under its own file's settings, nor on its own skin.
  [[nodiscard]] std::string new_fault_in(const Files& repaired) const {
    for (const ClipFamily::Member& member : members_) {
      const auto lint = [&](const Files& files) {
        return lint_file(read_from(files, member.target), options_.lint, {pool_}).value_or(FileResult());
      };
      const FileResult after = lint(repaired);
      if (std::ranges::none_of(after.findings, is_fault)) continue;
      const std::vector<Finding> before = lint(files_).findings;
      for (const Finding& finding : after.findings) {
        const auto was_there = [&](const Finding& old) {
          return is_fault(old) && old.fingerprint == finding.fingerprint;
        };
        if (!is_fault(finding) || std::ranges::any_of(before, was_there)) continue;
        return fmt::format("it would bring a new {} {} on {} in {}", finding.check,
                           severity_name(finding.severity), finding.cause, after.path);
      }
    }
    return "";
  }

  void fix_together() try {
    FixOptions options = options_;
    options.lint.clips.clear();
    options.why_left = [this](const Finding& finding) {
      return wanted_.contains(family_fault(finding, mesh().path)) ? "" : "its file was not chosen";
    };
    const Target joint = mesh_with_all_clips(options);
    OverlayFiles repaired = files_;
    FileFix fixed = fix_into(repaired, joint, options).value_or(FileFix());
    if (fixed.result.error) why_all_left_ = fixed.result.error->message;
    if (!fixed.log.repairs.empty()) why_all_left_ = new_fault_in(repaired);
    if (!why_all_left_.empty()) return;
    together_ = std::move(fixed.log);
    files_ = std::move(repaired);
  } catch (const InputError& error) {
    why_all_left_ = valid_utf8(error.what());
  }

  [[nodiscard]] std::string why_declined(const Finding& finding, const Target& target,
                                         const RepairLog& alone) const {
    const FamilyFault fault = family_fault(finding, target.path);
    const bool was_wanted = wanted_.contains(fault);
    if (was_wanted && !why_all_left_.empty()) return why_all_left_;
    for (const FindingOutcome& outcome : (was_wanted ? together_ : alone).outcomes) {
      if (!outcome.repair && family_fault(outcome.finding, (was_wanted ? mesh() : target).path) == fault) {
        return outcome.reason;
      }
    }
    return fmt::format("it shows only under this file's own settings or skin, and not on {}",
                       path_as_shown(mesh().path));
  }

  /// The first member to be reported also answers for the rest pose, and for the files that were not chosen.
  [[nodiscard]] bool answers_for(const Finding& finding, const Target& target, bool is_first) const {
    const Path file = std::get<Path>(family_fault(finding, mesh().path));
    const auto is_its_own = [&](const ClipFamily::Member& member) {
      return member.is_chosen && absolute_path(member.target.path) == file;
    };
    return std::ranges::any_of(members_, is_its_own) ? file == absolute_path(target.path) : is_first;
  }

  /// Lints a member as it ends up, and gives it its share of both steps.
  FileFix conclude(const Target& target, const FileFix& alone, bool is_first, const OnFixed& on_fixed) {
    if (alone.result.error) return alone;
    FixOptions options = options_;
    options.why_left = [&](const Finding& finding) { return why_declined(finding, target, alone.log); };
    const OnFixed gather = [&](const RepairedVersion& /*same*/, const RepairedVersion& after, FileFix& fix) {
      RepairLog log;
      take_repairs(alone.log, log, [](const Finding& /*finding*/) { return true; });
      take_repairs(together_, log,
                   [&](const Finding& finding) { return answers_for(finding, target, is_first); });
      std::ranges::move(fix.log.outcomes, std::back_inserter(log.outcomes));
      fix.log = std::move(log);
      fix.result.setting_uses = alone.result.setting_uses;
      if (!on_fixed) return;
      const Target old = read_from(original_, target);
      const RigSettings settings = settings_for(old, options_.lint);
      RepairedVersion before(OverlayFiles(original_),
                             prepare_rig(old, options_.lint, read_options_for(settings)).rig,
                             settings.roles());
      before.linted = lint_prepared(before.rig, old, options_.lint, {}, {pool_});
      on_fixed(before, after, fix);
    };
    return fix_file(read_from(files_, target), options, pool_, gather).value_or(alone);
  }

  const std::vector<ClipFamily::Member>& members_;
  const Files& original_;
  OverlayFiles files_;  // as repaired so far
  const FixOptions& options_;
  ThreadPool& pool_;
  std::set<FamilyFault> wanted_;  // what the first step left for the second
  RepairLog together_;
  std::string why_all_left_;  // where the second step was given up
};

}  // namespace

FamilyFix fix_family(const ClipFamily& family, const Files& files, const FixOptions& options,
                     ThreadPool& pool, const OnFixed& on_fixed) {
  return FamilyFixer(family, files, options, pool).fix(on_fixed);
}

}  // namespace riglint
