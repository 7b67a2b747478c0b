#include "cli/diff.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <span>

#include "cli/outputs.hpp"
#include "cli/terminal.hpp"
#include "cli/wildcards.hpp"
#include "formats/load.hpp"
#include "formats/scenes.hpp"
#include "playback/record_difference.hpp"
#include "project/diff_files.hpp"
#include "project/find/dependencies.hpp"
#include "project/git/changed_rigs.hpp"
#include "project/prepare.hpp"
#include "project/scenes/choose_scenes.hpp"
#include "project/scenes/lint_scene.hpp"
#include "report/diff/diff_report.hpp"
#include "support/error.hpp"

namespace riglint {
namespace {

/// What git gives a diff tool for the version that an added or deleted file lacks.
bool is_no_file(const std::string& name) { return name == "/dev/null" || name == "nul"; }

/// A copy kept outside the project is still that rig, with its engine, deformers, contacts and waivers.
void share_project(Target& before, Target& after) {
  if (is_scene_file(before.path) || is_scene_file(after.path)) return;
  if (!before.config->path.empty() && !after.config->path.empty()) return;
  const auto standing = [](const Target& target) {
    return std::pair(!target.config->path.empty(), engine_for(target, {}).engine != Engine::none);
  };
  Target& copy = standing(before) > standing(after) ? after : before;
  const Path file = copy.file_to_read();
  copy = &copy == &before ? after : before;
  copy.read_from = file;
}

/// Two versions of an engine's scene, of which at most one lies in its project; or of a clip or another part,
/// which are compared in each scene that uses it. Nothing for any other files.
std::optional<std::vector<VersionPair>> versions_in_project(const DiffArguments& arguments,
                                                            ThreadPool& pool) {
  const std::vector<std::string>& names = arguments.paths;
  if (names.size() != 2 || std::ranges::all_of(names, is_no_file)) return std::nullopt;
  const std::vector<Path> copies = paths_from(names);
  const auto is_in_project = [](const Path& file) {
    return engine_project_of(disk_files(), file).has_value();
  };
  Path place = arguments.as ? paths_from({*arguments.as}).front() : copies[is_in_project(copies[1]) ? 1 : 0];
  if (!is_scene_file(place) && !is_scene_part(place)) return std::nullopt;
  ConfigFinder configs = arguments.rig.config_finder();
  std::vector<Target> scenes;
  if (is_scene_file(place)) {
    if (!arguments.as && is_in_project(copies[0]) == is_in_project(copies[1])) return std::nullopt;
    scenes.push_back({place, true, configs.for_file(place)});
  } else {
    name_dependents(scenes, std::vector{place}, false, configs, pool);
    if (scenes.empty() && !arguments.as) {
      name_dependents(scenes, std::vector{place = copies[0]}, false, configs, pool);
    }
    if (scenes.empty()) {
      fail(ErrorCode::not_a_rig, "{}: it is compared in the scenes and prefabs that use it, and none does",
           arguments.as.value_or(names[1]));
    }
    join_scenes(scenes, configs);
  }
  std::vector<VersionPair> pairs;
  for (const Target& scene : scenes) {
    const auto version = [&](std::size_t side) -> std::optional<FileVersion> {
      if (is_no_file(names[side])) return std::nullopt;
      const std::string name = arguments.as ? *arguments.as + (side == 0 ? " (old)" : "") : names[side];
      FileVersion file{scene,
                       is_scene_file(place) ? name : fmt::format("{} with {}", path_text(scene.path), name)};
      read_copy_in_place(file.target, place, copies[side]);
      return file;
    };
    pairs.push_back({version(0), version(1)});
  }
  return pairs;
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
  if (const auto pairs = versions_in_project(arguments, pool)) return deliver_diff(compare(*pairs), outputs);
  DiffRun run = compare(std::vector{named_versions(arguments)});
  refuse_unrelated(run);
  if (arguments.as) point_to_against(run, arguments);
  return deliver_diff(run, outputs);
}

}  // namespace riglint
