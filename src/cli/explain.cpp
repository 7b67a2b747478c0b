#include <algorithm>

#include "checks/registry.hpp"
#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "report/explanation.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace riglint {

ExitStatus run_explain(const std::string& id) {
  std::vector<std::string> pages;
  for (const Check* check : checks_named(id)) pages.push_back(explanation_text(*check));
  // Reports show a finding's kind too, and people ask after that.
  for (const Check* check : all_checks()) {
    if (std::ranges::count(check->kinds, id, &FindingKind::name) > 0) {
      pages.push_back(explanation_text(*check));
    }
  }
  if (pages.empty() && !id.empty()) throw InputError(ErrorCode::usage, unknown_check_message(id));
  print_output(id.empty() ? check_list_text() : join(pages, "\n\n"));
  return exit_passed;
}

}  // namespace riglint
