#include "cli/fix.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <set>
#include <tuple>

#include "cli/baseline_file.hpp"
#include "cli/outputs.hpp"
#include "cli/wildcards.hpp"
#include "compare/compare_rigs.hpp"
#include "formats/scenes.hpp"
#include "playback/record_difference.hpp"
#include "playback/record_playbacks.hpp"
#include "project/clips/clip_files.hpp"
#include "project/clips/linked_clips.hpp"
#include "project/config/unused_tables.hpp"
#include "project/find/dependencies.hpp"
#include "project/find/shown_paths.hpp"
#include "project/find/unchecked.hpp"
#include "project/fix_family.hpp"
#include "project/lint_file.hpp"
#include "project/rig_copy.hpp"
#include "project/scenes/choose_scenes.hpp"
#include "project/scenes/identity.hpp"
#include "project/scenes/lint_scene.hpp"
#include "repair/proof/proof.hpp"
#include "report/fix/fix_report.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "support/write_files.hpp"

namespace riglint {
namespace {

std::vector<Path> paths_to_fix(const FixArguments& arguments) {
  std::vector<Path> paths = paths_from(expand_wildcards(arguments.check.paths));
  if (!arguments.output && !arguments.in_place && !arguments.dry_run) {
    fail(ErrorCode::usage, "say where the repaired rig goes: -o FILE, --in-place or --dry-run");
  }
  std::error_code ignored;
  if (arguments.output && (paths.size() != 1 || std::filesystem::is_directory(paths[0], ignored))) {
    fail(ErrorCode::usage, "-o takes the repair of one file; for several, use --in-place");
  }
  if (arguments.output && (arguments.output->empty() || arguments.output == "-")) {
    fail(ErrorCode::usage, "-o needs the name of a file");
  }
  return paths;
}

/// Repairs files one after another, since rigs may share a clip file or a buffer.
class FixCommand {
 public:
  FixCommand(const FixArguments& arguments, const Outputs& outputs, const FixOptions& options,
             std::size_t file_count, ThreadPool& pool)
      : arguments_(arguments), outputs_(outputs), options_(options), file_count_(file_count), pool_(pool) {}

  std::optional<FileFix> fix(Target target) {
    const WatchedFiles sources(is_scene_file(target.path) ? unwritten_ : *target.files);
    target.read_through(sources);
    if (!target.config->path.empty()) std::ignore = sources.open(target.config->path).read();
    std::map<Path, OverlayFiles::Change> changes;
    std::optional<FileFix> fixed =
        fix_file(target, options_, pool_,
                 [&](const RepairedVersion& before, const RepairedVersion& after, FileFix& fix) {
                   // A slip in a name is better told before anything is written.
                   const std::string slip = file_count_ == 1 ? shortfall({.files = {fix.result}}) : "";
                   if (!slip.empty()) throw InputError(ErrorCode::usage, slip);
                   if (outputs_.wants("html")) record(before, after, fix);
                   write(target, after, sources, fix);
                   if (arguments_.dry_run && is_scene_file(target.path)) changes = after.files.changed();
                 });
    for (const auto& [absolute, change] : changes) unwritten_.put(change.path, change.file.read());
    if (fixed) name_versions(*fixed);
    return fixed;
  }

  /// One result for each member that was chosen. The first also lists the other files that were written.
  std::vector<FileFix> fix(const ClipFamily& family) {
    const WatchedFiles sources(disk_files());
    for (const ClipFamily::Member& member : family.members) {
      const Path& config = member.target.config->path;
      if (!config.empty()) std::ignore = sources.open(config).read();
    }
    OnFixed on_fixed;
    if (outputs_.wants("html")) on_fixed = std::bind_front(&FixCommand::record, this);
    FamilyFix fixed = fix_family(family, sources, options_, pool_, on_fixed);
    if (fixed.files.empty()) return {};
    FileFix& first = fixed.files.front();
    try {
      write(fixed, sources);
    } catch (const InputError& error) {
      // Nothing was written, so no other result holds.
      first = {.result = {.path = first.result.path,
                          .repository_path = first.result.repository_path,
                          .error = file_error(error.code(), error.what())}};
      fixed.files.resize(1);
    }
    for (FileFix& each : fixed.files) name_versions(each);
    return std::move(fixed.files);
  }

 private:
  void name_versions(FileFix& fix) const {
    fix.diff.old_path = fix.result.path;
    fix.diff.new_path = fix.output && arguments_.output ? *fix.output : fix.result.path + " (repaired)";
    fix.diff.error = fix.result.error;
  }

  void write(FamilyFix& fixed, const WatchedFiles& sources) const {
    RunResult results;
    for (const FileFix& each : fixed.files) results.files.push_back(each.result);
    if (const std::string slip = file_count_ == fixed.files.size() ? shortfall(results) : ""; !slip.empty()) {
      throw InputError(ErrorCode::usage, slip);
    }
    for (const auto& [path, bytes] : fixed.new_content) outputs_.keep_off(path);
    if (arguments_.dry_run) return;
    FileFix& first = fixed.files.front();
    std::ranges::move(write_files(fixed.new_content, sources), std::back_inserter(first.result.notices));
    for (FileFix& each : fixed.files) {
      if (!each.result.error) each.output = each.result.path;
    }
    for (const auto& [path, bytes] : fixed.new_content) {
      const std::string shown = path_as_shown(path);
      const auto own =
          std::ranges::find(fixed.files, shown, [](const FileFix& each) { return each.result.path; });
      (own == fixed.files.end() ? first : *own).written.push_back(shown);
    }
  }

  void record(const RepairedVersion& before, const RepairedVersion& after, FileFix& fix) {
    RigDifference& difference = fix.diff.difference;
    difference = compare_rigs(before.facts, after.facts, {.fps = options_.lint.settings.fps}, pool_);
    compare_faults(before, after, difference);
    DiffPlayback playback = record_difference(&before.facts, &after.facts, difference, default_tolerance,
                                              diff_page_budget / file_count_, pool_);
    illustrate(playback, &after.files, &after.files, album_);  // no repair changes an image
    fix.diff.playback = std::make_shared<DiffPlayback>(std::move(playback));
    record_declined(after, fix);
  }

  void record_declined(const RepairedVersion& after, FileFix& fix) {
    std::vector<Finding> declined;
    for (const FindingOutcome& outcome : fix.log.outcomes) {
      if (!outcome.repair && is_fault(outcome.finding)) declined.push_back(outcome.finding);
    }
    const auto named = std::ranges::find(options_.run, fix.result.path,
                                         [](const Target& each) { return valid_utf8(path_text(each.path)); });
    if (declined.empty() || named == options_.run.end()) return;
    Target repaired = *named;
    repaired.read_through(after.files);
    fix.result.playback = record_findings(std::move(declined), repaired, options_.lint,
                                          diff_page_budget / file_count_, album_, pool_);
  }

  [[nodiscard]] std::map<Path, std::string> files_to_write(const Target& target,
                                                           const RepairedVersion& after) const {
    if (arguments_.output) {
      return files_of_copy(after.files, target.path, path_from_utf8(*arguments_.output),
                           clip_files_for(target, options_.lint));
    }
    std::map<Path, std::string> files;
    for (const auto& [absolute, change] : after.files.changed()) files[change.path] = change.file.read();
    return files;
  }

  void write(const Target& target, const RepairedVersion& after, const WatchedFiles& sources,
             FileFix& fix) const {
    const std::map<Path, std::string> files = files_to_write(target, after);
    for (const auto& [path, bytes] : files) outputs_.keep_off(path);
    if (arguments_.dry_run) return;
    std::ranges::move(write_files(files, sources), std::back_inserter(fix.result.notices));
    fix.output = arguments_.output ? valid_utf8(*arguments_.output) : fix.result.path;
    for (const auto& [path, bytes] : files) fix.written.push_back(path_as_shown(path));
  }

  const FixArguments& arguments_;
  const Outputs& outputs_;
  const FixOptions& options_;
  std::size_t file_count_;
  Album album_;
  ThreadPool& pool_;
  OverlayFiles unwritten_{disk_files()};  // in a dry run, what the scenes so far would have written
};

/// A fault of an instanced scene is repaired in that scene, which therefore joins the run.
void add_homes(std::vector<Target>& targets, const ConfigFinder& configs, const LintOptions& options,
               ThreadPool& pool) {
  join_scenes(targets, configs);
  std::set<Path> present;
  for (const Target& target : targets) present.insert(absolute_path(target.path));
  const auto is_absent = [&](const Path& file) { return is_scene_file(file) && !present.contains(file); };
  for (std::size_t i = 0, count = targets.size(); i < count; ++i) {
    if (std::ranges::none_of(files_that_animate(disk_files(), {&targets[i].path, 1}), is_absent)) continue;
    for (const Finding& finding : lint_file(targets[i], options, {pool}).value_or(FileResult()).findings) {
      const Path home = path_from_utf8(finding.home.file);
      if (finding.quiet || !is_scene_file(home) || !present.insert(absolute_path(home)).second) continue;
      targets.push_back(target_beside(targets[i], home));
      targets.back().named = true;
    }
  }
}

/// `--output` writes one file, and so leaves a mesh's clip files as they are.
std::vector<std::string> clip_files_left_out(std::vector<Target> targets, ConfigFinder& configs,
                                             const LintOptions& options, ThreadPool& pool) {
  const std::size_t named = targets.size();
  find_families(targets, configs, options, pool);
  if (targets.size() == named) return {};
  return {fmt::format("--output takes the mesh alone; to check and repair its {} with it, use --in-place",
                      counted(targets.size() - named, "clip file"))};
}

}  // namespace

ExitStatus run_fix(const FixArguments& arguments) {
  const CheckArguments& check = arguments.check;
  const Outputs outputs(check.output, names_of_formats(all_fix_formats()));
  FixOptions options{check.rig.lint_options(), arguments.all, arguments.causes,
                     arguments.in_place && !arguments.dry_run, !arguments.output};
  check.choice.apply_to(options.lint);
  options.lint.fail_on = outputs.fail_on();
  const std::vector<Path> paths = paths_to_fix(arguments);
  if (arguments.output) {
    require_fit_output(paths[0], path_from_utf8(*arguments.output));
    outputs.keep_off(path_from_utf8(*arguments.output));
  }
  ConfigFinder configs = check.rig.config_finder();
  std::vector<Target> targets = find_files(paths, configs, check.skip_non_rigs);
  FixRun run{.is_dry = arguments.dry_run, .checked = {.notices = configuration_notices(targets)}};
  std::ranges::move(take_absent_submodules(targets), std::back_inserter(run.checked.notices));
  ThreadPool pool(check.jobs);
  std::vector<Path> parts;
  std::ranges::copy_if(paths, std::back_inserter(parts), is_scene_part);
  if (!parts.empty() && arguments.output) {
    fail(ErrorCode::usage, "{} is repaired in the scenes that use it; use --in-place",
         path_text(parts.front()));
  }
  name_dependents(targets, parts, false, configs, pool);
  const bool has_scenes = take_still_scenes(targets, options.lint, pool);
  take_unread_files(targets, run.checked, false);
  if (!arguments.output) add_homes(targets, configs, options.lint, pool);
  join_scenes(targets, configs);
  outputs.keep_off_inputs(check.rig, paths, targets);
  // A rig that was not named is not repaired, so none is added.
  link_clip_files(targets, configs, options.lint, false, pool);
  if (arguments.output) {
    add_missing(run.checked.notices, clip_files_left_out(targets, configs, options.lint, pool));
  }
  const std::vector<ClipFamily> families =
      arguments.output ? std::vector<ClipFamily>() : find_families(targets, configs, options.lint, pool);
  Baselines baselines(check, outputs, paths, targets);
  refuse_lost_rigs(targets, {}, [&](const Target& target) { return !baselines.entries_of(target).empty(); });
  options.run = targets;
  UnlinkedClipFinder clip_finder(targets);
  options.clip_finder = &clip_finder;

  if (!check.skip_non_rigs && !has_scenes) {
    run.checked.error_if_empty = valid_utf8("no rig was found in " + listed(check.paths));
  }
  FixCommand command(arguments, outputs, options, targets.size(), pool);
  std::set<Path> in_families;
  for (const ClipFamily& family : families) {
    std::ranges::move(command.fix(family), std::back_inserter(run.files));
    for (const ClipFamily::Member& member : family.members) {
      in_families.insert(absolute_path(member.target.path));
    }
  }
  // A scene comes after those that it instances, whose repairs may mend it too.
  std::vector<Target> in_order = targets;
  std::ranges::stable_sort(in_order, {},
                           [](const Target& target) { return nesting_of(disk_files(), target.path); });
  for (const Target& target : in_order) {
    if (in_families.contains(absolute_path(target.path))) continue;
    if (std::optional<FileFix> fixed = command.fix(target)) run.files.push_back(std::move(*fixed));
  }
  std::ranges::stable_sort(run.files, {}, [](const FileFix& file) { return file.result.path; });
  for (const FileFix& file : run.files) run.checked.files.push_back(file.result);
  report_once(run.checked.files);
  if (check.skip_non_rigs) excuse_shared_entries(run.checked, targets);
  baselines.apply(run.checked, targets, options.lint);
  return conclude_run(run.checked, outputs.write(all_fix_formats(), run));
}

}  // namespace riglint
