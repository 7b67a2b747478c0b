#include <algorithm>
#include <iterator>

#include "cli/baseline_file.hpp"
#include "cli/commands.hpp"
#include "cli/file_list.hpp"
#include "cli/outputs.hpp"
#include "cli/progress_bar.hpp"
#include "cli/scenes.hpp"
#include "cli/wildcards.hpp"
#include "formats/scenes.hpp"
#include "playback/record_playbacks.hpp"
#include "project/clips/linked_clips.hpp"
#include "project/config/unused_tables.hpp"
#include "project/find/dependencies.hpp"
#include "project/find/mesh_users.hpp"
#include "project/find/shards.hpp"
#include "project/find/unchecked.hpp"
#include "project/git/changed.hpp"
#include "project/known/baseline_ref.hpp"
#include "project/lint_files.hpp"
#include "project/scenes/choose_scenes.hpp"
#include "project/scenes/lint_scene.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

std::vector<SquashSetting> squashes_from(std::span<const std::string> flags) try {
  std::vector<SquashSetting> squashes;
  std::ranges::transform(flags, std::back_inserter(squashes), parse_squash);
  return squashes;
} catch (const InputError& error) {
  fail(ErrorCode::usage, "--squash: {}", error.what());
}

LintOptions lint_options(const CheckArguments& arguments, const Outputs& outputs) {
  LintOptions options = arguments.rig.lint_options();
  arguments.choice.apply_to(options);
  options.fail_on = outputs.fail_on();
  options.curves = arguments.output.curves;
  options.plays_squashes = true;
  if (!arguments.squashes.empty()) options.settings.squashes = squashes_from(arguments.squashes);
  return options;
}

std::vector<Path> paths_to_search(const CheckArguments& arguments, const Outputs& outputs) {
  std::vector<std::string> names = expand_wildcards(arguments.paths);
  if (arguments.files_from) {
    outputs.keep_off(path_from_utf8(*arguments.files_from));
    std::ranges::move(read_file_list(*arguments.files_from), std::back_inserter(names));
  } else if (names.empty()) {
    if (!arguments.changed && !arguments.baseline_ref) {
      fail(ErrorCode::usage, "name the files or folders to lint, as in `riglint .`; see --help");
    }
    names.emplace_back(".");
  }
  return paths_from(names);
}

/// Whether the files are those of a change, which may be few or none, and not a library.
bool lints_a_change(const CheckArguments& arguments) {
  return arguments.changed || arguments.files_from || arguments.skip_non_rigs;
}

/// The flags that all shards of a run must agree on.
std::string deciding_flags(const CheckArguments& arguments) {
  const RigArguments& rig = arguments.rig;
  return fmt::format("{}|{}|{}|{}|{}|{}|{}{}{}{}{}", join(arguments.choice.select, ","),
                     join(arguments.choice.extend_select, ","), join(arguments.choice.ignore, ","),
                     join(arguments.choice.clips, ",") + join(arguments.squashes, ","), rig.fps.value_or(0),
                     rig.skin.value_or(""), arguments.baseline.has_value(), rig.engine.value_or(""),
                     join(rig.clips_from, ","), rig.config ? "|config" : "",
                     rig.no_config ? "|no-config" : "");
}

/// Those that decide what is found, and that `fix` takes too.
std::vector<std::string> flags_for_fix(const CheckArguments& arguments) {
  const RigArguments& rig = arguments.rig;
  std::vector<std::string> words;
  const auto add = [&](const char* flag, const std::string& value) {
    if (!value.empty()) words.insert(words.end(), {flag, value});
  };
  for (const std::string& file : rig.clips_from) add("--clips-from", file);
  for (const std::string& clip : arguments.choice.clips) add("--clip", clip);
  add("--select", join(arguments.choice.select, ","));
  add("--extend-select", join(arguments.choice.extend_select, ","));
  add("--ignore", join(arguments.choice.ignore, ","));
  add("--engine", rig.engine.value_or(""));
  add("--skin", rig.skin.value_or(""));
  add("--fps", rig.fps ? fmt::format("{}", *rig.fps) : "");
  add("--config", rig.config.value_or(""));
  if (rig.no_config) words.emplace_back("--no-config");
  return words;
}

Target export_target(const CheckArguments& arguments, std::span<const Path> paths, ConfigFinder& configs) {
  std::error_code ignored;
  if (paths.size() != 1 || std::filesystem::is_directory(paths[0], ignored) || arguments.changed ||
      arguments.shard || arguments.baseline_ref) {
    fail(ErrorCode::usage,
         "--as takes the place of one file, and goes with none of --changed, --baseline-ref and --shard");
  }
  const Path project = paths_from({*arguments.as}).front();
  Target target{.path = project, .named = true, .config = configs.for_file(project), .read_from = paths[0]};
  if (is_scene_file(project)) read_copy_in_place(target, project, paths[0]);
  return target;
}

/// Finds the files that this run is to lint, and notes in `run` what follows from that choice alone.
std::vector<Target> choose_targets(const CheckArguments& arguments, std::span<const Path> paths,
                                   const LintOptions& options, ThreadPool& pool, RunResult& run) {
  ConfigFinder configs = arguments.rig.config_finder();
  std::vector<Target> targets;
  if (arguments.changed && !arguments.exports && !arguments.as) {
    targets = changed_targets(paths, *arguments.changed, arguments.skip_non_rigs, configs, options,
                              !arguments.rig.config && !arguments.rig.no_config, pool);
  } else {
    targets = arguments.exports ? scene_targets(path_from_utf8(*arguments.exports), configs)
              : arguments.as    ? std::vector{export_target(arguments, paths, configs)}
                                : find_files(paths, configs, arguments.skip_non_rigs);
    if (!arguments.exports && !arguments.as) {
      name_dependents(targets, paths, lints_a_change(arguments), configs, pool);
    }
    run.notices = take_absent_submodules(targets);
  }
  // A game whose scenes have no clips is no slip of the hand.
  const bool has_scenes = take_still_scenes(targets, options, pool);
  if (!lints_a_change(arguments) && !has_scenes) {
    run.error_if_empty =
        valid_utf8("no rig was found in " + (arguments.paths.empty() ? "." : listed(arguments.paths)));
  }
  std::ranges::move(configuration_notices(targets), std::back_inserter(run.notices));
  take_unread_files(targets, run, lints_a_change(arguments));
  std::ranges::sort(run.notices);
  if (!arguments.as) link_clip_files(targets, configs, options, true, pool);
  if (lints_a_change(arguments) && !arguments.changed && !arguments.exports && !arguments.as) {
    add_mesh_users(targets, configs, options, pool);
  }
  join_scenes(targets, configs);
  return targets;
}

void consult_history(std::span<Target> targets, const CheckArguments& arguments, const Baselines& baselines) {
  std::vector<std::string> refs;
  if (arguments.changed) refs.push_back(*arguments.changed);
  if (arguments.baseline_ref) refs.push_back(*arguments.baseline_ref);
  refuse_lost_rigs(targets, refs,
                   [&](const Target& target) { return !baselines.entries_of(target).empty(); });
  // Which clip file an entry of release 0.1 means can only be told with all of them in view.
  for (Target& target : targets) {
    if (!target.only_clips_of.empty() &&
        std::ranges::any_of(baselines.entries_of(target), &BaselineEntry::is_from_first_release)) {
      target.only_clips_of.clear();
    }
  }
}

}  // namespace

ExitStatus run_check(const CheckArguments& arguments) {
  Outputs outputs(arguments.output);
  outputs.describe_run(flags_for_fix(arguments), !arguments.as);
  const LintOptions options = lint_options(arguments, outputs);
  const std::vector<Path> paths = paths_to_search(arguments, outputs);
  if (arguments.list_scenes) return list_scenes(arguments, paths, options);
  std::optional<OldVersions> old_versions;
  if (arguments.baseline_ref) old_versions.emplace(paths, "--baseline-ref", *arguments.baseline_ref);

  ThreadPool pool(arguments.jobs);
  RunResult run;
  if (arguments.shard) run.shard = parse_shard(*arguments.shard);
  std::vector<Target> targets = choose_targets(arguments, paths, options, pool, run);
  outputs.keep_off_inputs(arguments.rig, paths, targets);
  Baselines baselines(arguments, outputs, paths, targets);
  consult_history(targets, arguments, baselines);
  if (run.shard) {
    run.shard->of = deciding_flags(arguments) + (old_versions ? old_versions->commits() : "");
    keep_shard(targets, *run.shard, pool);
  }
  run.files = lint_files(targets, options, pool, ProgressBar(targets.size()).progress());
  if (run.files.empty() && run.error_if_empty.empty() && !lints_a_change(arguments) && !run.shard) {
    run.notices.emplace_back("no scene here plays a clip outside the UI, so there was nothing to lint");
  }
  if (lints_a_change(arguments)) excuse_shared_entries(run, targets);
  baselines.apply(run, targets, options);
  if (old_versions) apply_baseline_ref(run, targets, *old_versions, options, pool);
  if (outputs.wants("html")) record_playbacks(run, targets, options, pool);
  return outputs.deliver(run);
}

}  // namespace riglint
