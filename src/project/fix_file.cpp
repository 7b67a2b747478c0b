#include "project/fix_file.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <set>

#include "formats/load.hpp"
#include "lint/selection.hpp"
#include "project/clips/clip_families.hpp"
#include "project/clips/clip_file_users.hpp"
#include "project/find/shown_paths.hpp"
#include "project/fix_import.hpp"
#include "project/lint_file.hpp"
#include "project/prepare_variant.hpp"
#include "project/route_edits.hpp"
#include "project/scenes/lint_scene.hpp"
#include "project/scenes/shared_edits.hpp"
#include "repair/propose.hpp"
#include "repair/repair_rig.hpp"
#include "support/glob.hpp"
#include "support/lazy.hpp"
#include "support/normal_form.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

bool is_caused_by(const Finding& finding, const std::string& pattern) {
  return same_name(pattern, finding.cause_path) || name_matches(pattern, finding.cause);
}

void append_log(RepairLog& log, RepairLog more) {
  for (FindingOutcome& outcome : more.outcomes) {
    if (outcome.repair) *outcome.repair += log.repairs.size();
    log.outcomes.push_back(std::move(outcome));
  }
  std::ranges::move(more.repairs, std::back_inserter(log.repairs));
  if (more.moved.share_of_height > log.moved.share_of_height) log.moved = more.moved;
  add_missing(log.notices, more.notices);
}

/// Each variant has declined the faults that it shares, and a later one may have mended them. This keeps one
/// outcome for each that is left, after those of the repaired.
void keep_declined(RepairLog& log, std::span<const Finding> left) {
  const auto key_of = [](const Finding& f) {
    return std::tuple(f.variant(), f.check, f.kind, f.clip_index, f.cause_type, f.cause_path);
  };
  std::map<decltype(key_of(Finding())), FindingOutcome> declined;
  for (const FindingOutcome& outcome : log.outcomes) {
    if (!outcome.repair) declined.emplace(key_of(outcome.finding), outcome);
  }
  std::erase_if(log.outcomes, [](const FindingOutcome& outcome) { return !outcome.repair; });
  for (const Finding& finding : left) {
    if (finding.quiet) continue;
    const auto found = declined.find(key_of(finding));
    FindingOutcome& outcome = log.outcomes.emplace_back(
        found != declined.end() ? found->second
                                : FindingOutcome{.reason = "a later repair changed it; run fix again"});
    outcome.finding = finding;
  }
}

/// A scene's log has an outcome for each copy of a fault. This keeps those of the faults as `check` tells
/// them, before the repairs and after.
void log_each_fault_once(RepairLog& log, std::span<const Finding> found, std::span<const Finding> left,
                         bool repairs_homes) {
  std::vector<FindingOutcome> outcomes;
  std::vector<Repair> repairs;
  std::map<std::size_t, std::size_t> renumbered;
  const auto outcome_of = [&](const Finding& finding, bool is_repaired) {
    return std::ranges::find_if(log.outcomes, [&](const FindingOutcome& outcome) {
      const Finding& copy = outcome.finding;
      return outcome.repair.has_value() == is_repaired &&
             std::tie(copy.check, copy.kind, copy.clip_index, copy.cause_path) ==
                 std::tie(finding.check, finding.kind, finding.clip_index, finding.cause_path);
    });
  };
  for (const Finding& finding : found) {
    const auto outcome = outcome_of(finding, true);
    const std::optional<std::size_t> repair = outcome == log.outcomes.end() ? std::nullopt : outcome->repair;
    if (!repair) continue;
    const auto [number, is_new] = renumbered.try_emplace(*repair, repairs.size());
    if (is_new) repairs.push_back(log.repairs[*repair]);
    outcomes.push_back({finding, number->second});
  }
  for (const Finding& finding : left) {
    if (finding.quiet) continue;
    const auto outcome = outcome_of(finding, false);
    FindingOutcome& declined = outcomes.emplace_back(
        outcome != log.outcomes.end() ? *outcome : FindingOutcome{.reason = "there is no repair for it"});
    declined.finding = finding;
    if (finding.home.file.empty()) continue;
    declined.reason =
        repairs_homes ? fmt::format("it is a fault of {}; repair that file", finding.home.file)
                      : fmt::format("it is a fault of {}, which only --in-place rewrites", finding.home.file);
  }
  log.outcomes = std::move(outcomes);
  if (!repairs.empty()) log.repairs = std::move(repairs);
}

class FileFixer {
 public:
  FileFixer(const Target& target, const FixOptions& options, ThreadPool& pool)
      : target_(target),
        options_(options),
        pool_(pool),
        settings_(settings_for(target, options.lint)),
        read_options_(read_options_for(settings_)),
        proving_(options.lint) {
    // The command line chooses what is repaired.
    // The proof still looks at every clip, with the project's checks.
    proving_.clips.clear();
    std::ranges::copy(proving_.settings.select.value_or(std::vector<std::string>()),
                      std::back_inserter(proving_.settings.extend_select));
    proving_.settings.select.reset();
    proving_.settings.ignore.clear();
  }

  /// Returns false for a scene that is passed over.
  bool fix(FileFix& fix, const OnFixed& on_fixed) {
    if (target_.refusal) throw InputError(*target_.refusal);
    PreparedRig prepared = prepare_rig(target_, options_.lint, read_options_);
    if (prepared.rig.is_engine_scene() && !target_.named && plays_nothing(prepared.rig, target_)) {
      return false;
    }

    const auto original = std::make_shared<RepairedVersion>(OverlayFiles(*target_.files),
                                                            std::move(prepared.rig), settings_.roles());
    note_choice(original->rig);
    const Version repaired =
        original->rig.is_engine_scene() ? repair_scene(original, fix) : repair_model(original, fix);
    std::erase_if(fix.log.outcomes, [&](const FindingOutcome& outcome) {
      return !outcome.repair && !is_chosen(outcome.finding);
    });
    fix.is_rewritable = !edit_kinds(original->rig.origin()).empty();
    fix.diff.skin = skin_of(original->rig);
    fix.result.setting_uses.insert(fix.result.setting_uses.begin(), prepared.setting_uses.begin(),
                                   prepared.setting_uses.end());
    note_cause_uses(*original, fix.log, fix.result);
    std::ranges::copy(fix.log.notices, std::back_inserter(fix.result.notices));
    if (on_fixed) on_fixed(*original, *repaired, fix);
    return true;
  }

 private:
  using Version = std::shared_ptr<const RepairedVersion>;

  /// These two fill in the log and the result.
  Version repair_model(const std::shared_ptr<RepairedVersion>& original, FileFix& fix) {
    original->linted = lint(*original, proving_);
    // First, so that no repair is declined for keys that the optimiser would spoil.
    RepairResult repaired{original};
    cure_imports(repaired);
    std::erase_if(repaired.log.outcomes, [](const FindingOutcome& outcome) { return !outcome.repair; });
    RepairResult of_model = repair_variant(read_options_, original, repaired.version);
    repaired.version = of_model.version;
    append_log(repaired.log, std::move(of_model.log));
    const bool has_others =
        original->rig.variants.size() > 1 && (!read_options_.skin || skin_of(original->rig).empty());
    std::optional<FileResult> in_all;
    if (has_others) in_all = repair_other_variants(*original, repaired);
    if (cure_imports(repaired) && has_others) in_all = lint(*repaired.version, proving_, {});

    fix.log = std::move(repaired.log);
    const bool chooses_all =
        options_.lint.clips.empty() &&
        chosen_checks_.size() == active_checks(original->rig, settings_for(target_, proving_)).size();
    fix.result =
        chooses_all ? in_all.value_or(repaired.version->linted) : lint(*repaired.version, options_.lint, {});
    return repaired.version;
  }

  /// Only its own faults are repaired here. The proof sees every instance, and the log each fault once.
  Version repair_scene(const std::shared_ptr<RepairedVersion>& original, FileFix& fix) {
    const auto check = [&](const RepairedVersion& version, const LintOptions& options) {
      return lint_scene(version.rig, reading(version.files), options, {pool_});
    };
    fix.result = check(*original, options_.lint);
    RepairResult repaired{original};
    const auto is_own = [](const Finding& finding) { return !finding.quiet && finding.home.file.empty(); };
    if (std::ranges::any_of(fix.result.findings, is_own)) {
      original->linted = lint(*original, proving_);
      for (const Finding& finding : original->linted.findings) inherited_.insert(finding.fingerprint);
      for (const Finding& finding : lint_copies(original->rig, target_, proving_, {}, {pool_}).findings) {
        if (finding.home.file.empty()) inherited_.erase(finding.fingerprint);
      }
      repaired = repair_variant(read_options_, original, original);
    }
    const std::vector<Finding> found = fix.result.findings;
    if (repaired.version != original) fix.result = check(*repaired.version, options_.lint);
    fix.log = std::move(repaired.log);
    log_each_fault_once(fix.log, found, fix.result.findings, options_.writes_clip_files);
    return repaired.version;
  }

  [[nodiscard]] Target reading(const Files& files) const {
    Target target = target_;
    target.files = &files;
    return target;
  }

  [[nodiscard]] FileResult lint(const RepairedVersion& version, const LintOptions& options,
                                const LintScope& scope = {.is_one_variant = true}) const {
    return lint_prepared(version.rig, reading(version.files), options, scope, {pool_});
  }

  [[nodiscard]] Rig read(const Files& files, const ReadOptions& options) const {
    return prepare_variant(reading(files), options_.lint, open_rig(files, target_.file_to_read()), options)
        .rig;
  }

  [[nodiscard]] Version version_of(const OverlayFiles& files, const ReadOptions& options) const {
    const auto version = std::make_shared<RepairedVersion>(files, read(files, options), settings_.roles());
    version->linted = lint(*version, proving_);
    return version;
  }

  /// Returns whether it changed anything.
  bool cure_imports(RepairResult& result) const {
    const Version before = result.version;
    ImportFixer{[this](const OverlayFiles& files) { return version_of(files, read_options_); },
                [this](const Finding& finding) { return why_left(finding, true); }, options_.all,
                options_.writes_clip_files}
        .cure(result);
    return result.version != before;
  }

  /// Repairs what one skin or scene shows, and proves it in all.
  RepairResult repair_variant(const ReadOptions& variant, const Version& original, const Version& start) {
    const EditRoutes routes{
        variant, options_.writes_clip_files,
        [&](const Path& file) { return other_user_of(file, target_, options_.run, options_.lint); },
        options_.family, !family_mesh_of(target_, options_.lint).empty()};
    const Lazy<std::vector<UnlinkedClip>> unlinked;
    RepairSubject subject = subject_for(*original, variant, routes);
    subject.unlinked_clips = [&]() -> const std::vector<UnlinkedClip>& {
      return unlinked.get([&] { return unlinked_clips(original->rig); });
    };
    RepairResult repaired = repair_rig(subject, *original, start, pool_);
    // Under --in-place, a second run would start from the result.
    if (!options_.all) {
      tell_what_all_would_do(std::move(subject), *original,
                             options_.writes_in_place ? repaired.version : start, repaired.log);
    }
    return repaired;
  }

  /// Goes on in each variant in which `check` would still find a fault. `all` stays the usual variant, with
  /// every repair made and logged. Returns what is left in any.
  FileResult repair_other_variants(const RepairedVersion& original, RepairResult& all) {
    std::set<std::string> visited{original.rig.variant.name};
    FileResult left = lint(*all.version, proving_, {});
    for (;;) {
      const auto next = std::ranges::find_if(left.findings, [&](const Finding& finding) {
        return !finding.quiet && !visited.contains(finding.variant());
      });
      if (next == left.findings.end()) break;
      visited.insert(next->variant());
      const ReadOptions variant{.variant = next->variant()};
      RepairResult more = repair_variant(variant, version_of(original.files, variant),
                                         version_of(all.version->files, variant));
      const bool has_changed = !more.log.repairs.empty();
      append_log(all.log, std::move(more.log));
      if (!has_changed) continue;
      all.version = version_of(more.version->files, read_options_);
      left = lint(*all.version, proving_, {});
    }
    keep_declined(all.log, left.findings);
    return left;
  }

  [[nodiscard]] RepairSubject subject_for(const RepairedVersion& original, const ReadOptions& shown,
                                          const EditRoutes& routes) {
    RepairSubject subject{
        .settings = settings_,
        .read = [this, &shown](const Files& files) { return read(files, shown); },
        .lint = [this](const RepairedVersion& version) { return lint(version, proving_); },
        .edit =
            [&routes](const RepairedVersion& version, std::span<const Edit> edits,
                      std::span<const std::size_t> needed) {
              return route_edits(version.files, routes, version.rig, edits, needed);
            },
        .why_left = [this](const Finding& finding) { return why_left(finding, options_.all); }};

    if (original.rig.is_engine_scene() && options_.writes_clip_files) {
      subject.object_elsewhere = std::bind_front(&OtherScenes::object_to, &other_scenes_);
    }
    for (const Variant& variant : original.rig.variants) {
      if (variant != original.rig.variant) subject.views.push_back(view_of(variant));
    }
    if (original.rig.has_unread_vertices) {
      subject.read_stored = [this](const Files& files) {
        return prepare_rig(reading(files), options_.lint, {.extent = Extent::stored}).rig;
      };
      subject.views.push_back({"among its lines, points and other meshes", subject.read_stored});
    }
    return subject;
  }

  [[nodiscard]] RigView view_of(const Variant& variant) const {
    return {"in the " + variant.text(),
            [this, name = variant.name](const Files& files) { return read(files, {.variant = name}); },
            [this](const RepairedVersion& version) { return lint(version, proving_); }};
  }

  [[nodiscard]] std::vector<UnlinkedClip> unlinked_clips(const Rig& rig) const {
    std::vector<Path> linked;
    linked.reserve(rig.documents.size());
    for (const Document& document : rig.documents) linked.push_back(path_from_utf8(document.path));
    return options_.clip_finder != nullptr && !rig.is_engine_scene()
               ? options_.clip_finder->clips_for(target_, rig, linked)
               : std::vector<UnlinkedClip>();
  }

  /// --all is named only where it is known to help, so it is tried.
  void tell_what_all_would_do(RepairSubject subject, const RepairedVersion& original,
                              const std::shared_ptr<const RepairedVersion>& start, RepairLog& log) const {
    const auto waits_for_all = [&](const FindingOutcome& outcome) {
      return !outcome.repair && outcome.finding.fixable == Fixable::with_all && stage_of(outcome.finding) &&
             why_left(outcome.finding, true).empty();
    };
    if (std::ranges::none_of(log.outcomes, waits_for_all)) return;
    subject.why_left = [this](const Finding& finding) { return why_left(finding, true); };
    const RepairLog with_all = repair_rig(subject, original, start, pool_).log;
    std::map<std::string_view, const FindingOutcome*> by_fingerprint;
    for (const FindingOutcome& outcome : with_all.outcomes) {
      by_fingerprint[outcome.finding.fingerprint] = &outcome;
    }
    for (FindingOutcome& outcome : log.outcomes) {
      const auto then = by_fingerprint.find(outcome.finding.fingerprint);
      if (outcome.repair || then == by_fingerprint.end()) continue;
      if (then->second->repair) {
        outcome.reason += "; --all repairs it too";
      } else if (waits_for_all(outcome)) {
        outcome.reason += ", and could not be repaired anyway: " + then->second->reason;
      }
    }
  }

  void note_choice(const Rig& rig) {
    for (const ActiveCheck& active : active_checks(rig, settings_)) chosen_checks_.insert(active.check->id);
    for (const std::string& pattern : options_.lint.clips) {
      for (const std::size_t clip : find_clips(rig, pattern)) chosen_clips_.insert(clip);
    }
  }

  /// Whether `check` would report it, with the same flags.
  [[nodiscard]] bool is_chosen(const Finding& finding) const {
    return chosen_checks_.contains(finding.check) && (options_.lint.clips.empty() || !finding.clip_index ||
                                                      chosen_clips_.contains(*finding.clip_index));
  }

  [[nodiscard]] std::string why_left(const Finding& finding, bool all) const {
    if (inherited_.contains(finding.fingerprint)) return "it is repaired in the instanced scene";
    if (!is_chosen(finding)) return "its clip or its check was not chosen";
    const auto names_it = [&](const std::string& pattern) { return is_caused_by(finding, pattern); };
    if (!options_.causes.empty() && std::ranges::none_of(options_.causes, names_it)) {
      return std::string(cause_not_named);
    }
    if (std::string reason = options_.why_left ? options_.why_left(finding) : ""; !reason.empty()) {
      return reason;
    }
    return finding.fixable == Fixable::with_all && !all ? "it may be meant" : "";
  }

  /// A name that the rig has is no slip, even with no finding: a second run must pass as the first did.
  void note_cause_uses(const RepairedVersion& original, const RepairLog& log, FileResult& result) const {
    const Rig& rig = original.rig;
    std::vector<std::string_view> names;
    for (const Finding& finding : original.linted.findings) names.push_back(finding.cause);
    for (const FindingOutcome& outcome : log.outcomes) names.push_back(outcome.finding.cause);
    for (const auto& more : {names_of(rig.nodes), names_of(rig.deformers)}) {
      names.insert(names.end(), more.begin(), more.end());
    }
    for (const std::string& pattern : options_.causes) {
      const bool is_known =
          !find_nodes(rig, pattern).empty() ||
          std::ranges::any_of(names, [&](std::string_view name) { return name_matches(pattern, name); });
      result.setting_uses.push_back({"--cause " + valid_utf8(pattern),
                                     is_known ? "" : "no such cause" + did_you_mean(pattern, names), true});
    }
  }

  const Target& target_;
  const FixOptions& options_;
  ThreadPool& pool_;
  RigSettings settings_;
  ReadOptions read_options_;
  LintOptions proving_;
  OtherScenes other_scenes_{target_, proving_, pool_};
  std::set<std::string> inherited_;  // the fingerprints of the faults that instances bring with them

  std::set<std::string_view> chosen_checks_;
  std::set<std::size_t> chosen_clips_;
};

}  // namespace

std::optional<FileFix> fix_file(const Target& target, const FixOptions& options, ThreadPool& pool,
                                const OnFixed& on_fixed) {
  const auto failed = [&](ErrorCode code, std::string_view message) {
    return FileFix{.result = {.path = path_as_shown(target.path),
                              .repository_path = repository_path(target.path, *target.config),
                              .error = file_error(code, message)}};
  };
  try {
    FileFix fix;
    if (!FileFixer(target, options, pool).fix(fix, on_fixed)) return std::nullopt;
    return fix;
  } catch (const InputError& error) {
    if (error.code() == ErrorCode::not_a_rig && !target.named) return std::nullopt;
    return failed(error.code(), error.what());
  } catch (const std::bad_alloc&) {
    return failed(ErrorCode::too_large, "there is not enough memory to repair it");
  }
}

}  // namespace riglint
