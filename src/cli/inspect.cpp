#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "report/inspection.hpp"

namespace riglint {

ExitStatus run_inspect(const std::string& file, const RigArguments& arguments) {
  print_output(inspection_text(arguments.load(file, true), file));
  return exit_passed;
}

}  // namespace riglint
