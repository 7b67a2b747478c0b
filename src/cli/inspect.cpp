#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "report/inspection.hpp"

namespace riglint {

ExitStatus run_inspect(const std::string& file, const RigArguments& arguments) {
  const Rig rig = arguments.load(file, true);
  print_output(inspection_text(rig, inspect_rig(rig, arguments.settings_of(file).roles()), file));
  return exit_passed;
}

}  // namespace riglint
