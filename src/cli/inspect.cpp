#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "project/prepare.hpp"
#include "report/inspection.hpp"

namespace riglint {

ExitStatus run_inspect(const std::string& file, const RigArguments& arguments) {
  const Rig rig = arguments.load(file, true);
  const FoundEngine found = engine_for(arguments.target_of(file), arguments.lint_options());
  print_output(inspection_text(rig, inspect_rig(rig, arguments.settings_of(file).roles()), file,
                               {found.engine, found.source}));
  return exit_passed;
}

}  // namespace riglint
