#include <thread>

#include "checks/registry.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "cli/progress_bar.hpp"
#include "cli/terminal.hpp"
#include "lint/lint.hpp"
#include "lint/record_playbacks.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

const std::vector<std::string>& known_checks(const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    if (checks_named(name).empty()) throw InputError(ErrorCode::usage, unknown_check_message(name));
  }
  return names;
}

LintOptions lint_options(const CheckArguments& arguments, const Outputs& outputs) {
  LintOptions options = arguments.rig.lint_options();
  if (!arguments.select.empty()) options.settings.select = known_checks(arguments.select);
  options.settings.extend_select = known_checks(arguments.extend_select);
  options.settings.ignore = known_checks(arguments.ignore);
  options.fail_on = outputs.fail_on();
  options.clips = arguments.clips;
  options.curves = arguments.output.curves;
  return options;
}

/// Why a run that went without error still checked less than it was asked to, or nothing.
std::string shortfall(const CheckArguments& arguments, const RunResult& run) {
  if (run.files.empty() && !arguments.skip_non_rigs)
    return fmt::format("no rig was found in {}", listed(arguments.paths));
  for (const std::string& notice : all_notices(run)) {
    if (notice.starts_with("--clip ")) return notice;
  }
  return "";
}

}  // namespace

ExitStatus run_check(const CheckArguments& arguments) {
  if (arguments.paths.empty())
    fail(ErrorCode::usage, "name the files or folders to lint, as in `riglint .`; see --help");
  const Outputs outputs(arguments.output);
  const LintOptions options = lint_options(arguments, outputs);
  ConfigFinder configs = arguments.rig.config_finder();
  const std::vector<Target> targets =
      find_files(paths_from(arguments.paths), configs, arguments.skip_non_rigs);

  ThreadPool pool(arguments.jobs > 0 ? arguments.jobs : std::thread::hardware_concurrency());
  RunResult run = lint_files(targets, options, pool, ProgressBar(targets.size()).progress());
  if (outputs.need_playback()) record_playbacks(run, targets, options, pool);

  const ExitStatus status = outputs.deliver(run);
  const std::string problem = shortfall(arguments, run);
  if (problem.empty()) return status;
  print_diagnostic(problem);
  return exit_could_not_lint;
}

}  // namespace riglint
