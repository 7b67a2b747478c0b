#include "cli/probe.hpp"

#include "cli/outputs.hpp"
#include "cli/terminal.hpp"
#include "cli/wildcards.hpp"
#include "lint/probe.hpp"
#include "playback/record_probe.hpp"
#include "project/find/shown_paths.hpp"
#include "project/lint_file.hpp"
#include "project/prepare.hpp"
#include "project/squash_scripts.hpp"
#include "report/probe/probe_report.hpp"
#include "support/error.hpp"

namespace riglint {
namespace {

/// Nothing for a file that was not named and has nothing to squash.
std::optional<FileProbe> probe_file(const Target& target, const LintOptions& options, const ProbeRun& run,
                                    std::size_t* room_to_draw, ThreadPool& pool) {
  FileProbe file{.path = path_as_shown(target.path)};
  try {
    if (target.refusal) throw InputError(*target.refusal);
    const RigSettings settings = settings_for(target, options);
    ReadOptions read = read_options_for(settings);
    read.has_still_figures = target.named;
    const Rig rig = prepare_rig(target, options, read).rig;
    if (!target.named && (rig.parts.empty() || rig.has_borrowed_mesh())) return std::nullopt;
    const FoundEngine engine = engine_for(target, options);
    file.engine = {engine.engine, engine.source};
    file.runtime = rig.origin().runtime;
    file.dimensions = rig.dimensions;
    file.has_games_space =
        rig.is_engine_scene() || (rig.metres_per_unit == 1 && !rig.origin().is_imported_in_world_space);
    file.notices = rig.notices;
    add_missing(file.notices, notes_on_scripts(*target.files, rig));
    file.figures =
        probe_rig(rig, settings, run.amount, pool, [&](const RigFacts& facts, const auto& figures) {
          if (room_to_draw != nullptr) {
            file.pictures = record_probe(facts, figures, run.drawn_amounts, *room_to_draw, pool);
          }
        });
  } catch (const InputError& error) {
    if (error.code() == ErrorCode::not_a_rig && !target.named) return std::nullopt;
    file.error = file_error(error.code(), error.what());
  }
  return file;
}

}  // namespace

ExitStatus run_probe(const ProbeArguments& arguments) {
  if (!is_squash_amount(arguments.amount)) {
    fail(ErrorCode::usage, "--amount: {} is not {}", arguments.amount, squash_amount_rule);
  }
  const Outputs outputs(arguments.output, names_of_formats(all_probe_formats()));
  const LintOptions options = arguments.rig.lint_options();
  const std::vector<Path> paths = paths_from(expand_wildcards(arguments.paths));
  ConfigFinder configs = arguments.rig.config_finder();
  const std::vector<Target> targets = find_files(paths, configs, false);
  outputs.keep_off_inputs(arguments.rig, paths, targets);

  ThreadPool pool(arguments.jobs);
  ProbeRun run{arguments.amount, amounts_to_draw(arguments.amount)};
  std::size_t room = probe_page_nodes;
  for (const Target& target : targets) {
    std::optional<FileProbe> file =
        probe_file(target, options, run, outputs.wants("html") ? &room : nullptr, pool);
    if (file) run.files.push_back(std::move(*file));
  }
  if (run.files.empty()) {
    fail(ErrorCode::usage, "no rig with a mesh was found in {}", listed(arguments.paths));
  }
  bool is_whole = outputs.write(all_probe_formats(), run);
  for (const FileProbe& file : run.files) {
    if (file.error) print_diagnostic(file.path + ": " + file.error->message);
    is_whole &= !file.error;
  }
  return is_whole ? exit_passed : exit_could_not_lint;
}

}  // namespace riglint
