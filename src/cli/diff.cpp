#include "cli/diff.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <span>

#include "cli/outputs.hpp"
#include "cli/terminal.hpp"
#include "cli/wildcards.hpp"
#include "formats/load.hpp"
#include "playback/record_difference.hpp"
#include "project/diff_files.hpp"
#include "project/git/changed_rigs.hpp"
#include "project/prepare.hpp"
#include "report/diff/diff_report.hpp"
#include "support/error.hpp"

namespace riglint {
namespace {

/// What git gives a diff tool for the version that an added or deleted file lacks.
bool is_no_file(const std::string& name) { return name == "/dev/null" || name == "nul"; }

/// A copy kept outside the project is still that rig, with its engine, deformers, contacts and waivers.
void share_project(Target& before, Target& after) {
  if (!before.config->path.empty() && !after.config->path.empty()) return;
  const auto standing = [](const Target& target) {
    return std::pair(!target.config->path.empty(), engine_for(target, {}).engine != Engine::none);
  };
  Target& copy = standing(before) > standing(after) ? after : before;
  const Path file = copy.file_to_read();
  copy = &copy == &before ? after : before;
  copy.read_from = file;
}

VersionPair named_versions(const DiffArguments& arguments) {
  const std::vector<std::string>& names = arguments.paths;
  if (names.size() != 2 || std::ranges::all_of(names, is_no_file)) {
    fail(ErrorCode::usage,
         "name two rigs, as in `riglint diff old.glb new.glb`, or give --against REF; see --help");
  }
  ConfigFinder configs = arguments.rig.config_finder();
  const auto version = [&](const std::string& name, std::string_view role) -> std::optional<FileVersion> {
    if (is_no_file(name)) return std::nullopt;
    const Path file = paths_from({name}).front();
    if (!arguments.as) return FileVersion{{file, true, configs.for_file(file)}, name};
    const Path project = paths_from({*arguments.as}).front();
    return FileVersion{
        {.path = project, .named = true, .config = configs.for_file(project), .read_from = file},
        *arguments.as + std::string(role)};
  };
  VersionPair pair{version(names[0], " (old)"), version(names[1], "")};
  if (pair.before && pair.after) share_project(pair.before->target, pair.after->target);
  // Only one of two clip files may have its mesh near it.
  for (std::optional<FileVersion>* each : {&pair.before, &pair.after}) {
    if (*each) (*each)->target.mesh.emplace();
  }
  return pair;
}

/// One pair after another, so that only two rigs are in memory at once.
DiffRun compare_pairs(std::span<const VersionPair> pairs, const LintOptions& options, double tolerance,
                      bool draws, ThreadPool& pool) {
  DiffRun run{tolerance};
  std::size_t budget = diff_page_budget;
  Album album;
  const auto files_of = [](const std::optional<FileVersion>& version) {
    return version ? &*version->target.files : nullptr;
  };
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const OnCompared record = [&](const RigFacts* old_facts, const RigFacts* new_facts, FileDiff& file) {
      if (!draws) return;
      DiffPlayback playback = record_difference(old_facts, new_facts, file.difference, tolerance,
                                                budget / (pairs.size() - i), pool);
      illustrate(playback, files_of(pairs[i].before), files_of(pairs[i].after), album);
      file.playback = std::make_shared<DiffPlayback>(std::move(playback));
      for (const auto& [place, recording] : file.playback->recordings) {
        budget -= std::min(budget, weight_of(recording));
      }
    };
    std::ranges::move(diff_files(pairs[i], options, tolerance, pool, record), std::back_inserter(run.files));
  }
  return run;
}

/// Two named files with nothing in common are most likely a slip of the hand.
void refuse_unrelated(DiffRun& run) {
  if (run.files.empty() || run.files.front().difference.are_related) return;
  FileDiff& file = run.files.front();
  file.error = {"unrelated", fmt::format("{} and {} have nothing in common: no vertices, and too few nodes",
                                         file.old_path.value_or(""), file.path())};
}

/// git gives a diff tool a copy of one file, which is no use where that is a buffer, or a rig that has some.
void point_to_against(DiffRun& run, const DiffArguments& arguments) {
  const auto is_a_part = [](const Path& copy) { return !files_named_by(disk_files(), copy).empty(); };
  if (extension_of(path_from_utf8(arguments.as.value_or(""))) != ".bin" &&
      std::ranges::none_of(paths_from(arguments.paths), is_a_part)) {
    return;
  }
  for (FileDiff& file : run.files) {
    if (file.error) file.error->message += "; for a rig in several files, use `riglint diff --against REF`";
  }
}

ExitStatus deliver_diff(const DiffRun& run, const Outputs& outputs) {
  const bool written = outputs.write(all_diff_formats(), run);
  const std::vector<std::string> problems = problems_of(run);
  for (const std::string& problem : problems) print_diagnostic(problem);
  return !written || !problems.empty() ? exit_could_not_lint : differs(run) ? exit_findings : exit_passed;
}

}  // namespace

ExitStatus run_diff(const DiffArguments& arguments) {
  if (!(arguments.tolerance >= 0 && std::isfinite(arguments.tolerance))) {
    fail(ErrorCode::usage, "--tolerance: expected a share of the height from 0 up, such as 0.005");
  }
  const Outputs outputs(arguments.output, names_of_formats(all_diff_formats()));
  LintOptions options = arguments.rig.lint_options();
  arguments.choice.apply_to(options);
  ThreadPool pool(arguments.jobs);
  const auto compare = [&](std::span<const VersionPair> pairs) {
    std::vector<Target> targets;
    for (const VersionPair& pair : pairs) {
      if (pair.before) targets.push_back(pair.before->target);
      if (pair.after) targets.push_back(pair.after->target);
    }
    outputs.keep_off_inputs(arguments.rig, paths_from(arguments.paths), targets);
    return compare_pairs(pairs, options, arguments.tolerance, outputs.wants("html"), pool);
  };

  if (arguments.against) {
    std::vector<Path> paths = paths_from(expand_wildcards(arguments.paths));
    if (paths.empty()) paths.emplace_back(".");
    const OldVersions old_versions(paths, "--against", *arguments.against);
    ConfigFinder configs = arguments.rig.config_finder();
    ChangedRigs changed = changed_rigs(paths, configs, old_versions, options, pool);
    DiffRun run = compare(changed.pairs);
    run.notices = std::move(changed.notices);
    return deliver_diff(run, outputs);
  }
  DiffRun run = compare(std::vector{named_versions(arguments)});
  refuse_unrelated(run);
  if (arguments.as) point_to_against(run, arguments);
  return deliver_diff(run, outputs);
}

}  // namespace riglint
