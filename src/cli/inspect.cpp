#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "project/prepare.hpp"
#include "report/inspection.hpp"

namespace riglint {

ExitStatus run_inspect(const std::string& file, const RigArguments& arguments) {
  const Rig rig = arguments.load(file, true);
  const Target target = arguments.target_of(file);
  const LintOptions options = arguments.lint_options();
  const FoundEngine found = engine_for(target, options);
  const Inspection inspection = inspect_rig(rig, settings_for(target, options).roles());
  print_output(inspection_text(rig, inspection, file, {found.engine, found.source}));
  return exit_passed;
}

}  // namespace riglint
