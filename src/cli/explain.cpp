#include "checks/registry.hpp"
#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "report/explanation.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace riglint {

ExitStatus run_explain(const std::string& id) {
  // Reports show a finding's kind too, and people ask after that.
  const std::string_view name = id == "drift" || id == "double-scale" ? "area-drift" : std::string_view(id);
  std::vector<std::string> pages;
  for (const Check* check : checks_named(name)) pages.push_back(explanation_text(*check));
  if (pages.empty() && !id.empty()) throw InputError(ErrorCode::usage, unknown_check_message(id));
  print_output(id.empty() ? check_list_text() : join(pages, "\n\n"));
  return exit_passed;
}

}  // namespace riglint
