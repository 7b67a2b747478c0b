#include <algorithm>

#include "checks/registry.hpp"
#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "formats/registry.hpp"
#include "report/explanation.hpp"
#include "report/report.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace riglint {

ExitStatus run_explain(const std::string& id, const std::string& program) {
  // Prose is hard to read in longer lines, however wide the terminal.
  ExplainOptions options{.width = std::min(terminal_width().value_or(piped_width), piped_width),
                         .origins = origins_with_own_limits()};
  for (const by_hand::App& app : by_hand::apps) {
    if (app.id == program) options.app = &app;
  }
  std::vector<std::string> pages;
  if (id.empty()) pages.push_back(check_list_text(options));
  if (id == "rebake") pages.push_back(rebake_text(options));
  for (const Check* check : checks_named(id)) pages.push_back(explanation_text(*check, "", options));
  // Reports show a finding's kind too, and people ask after that.
  for (const Check* check : all_checks()) {
    if (std::ranges::count(check->kinds, id, &FindingKind::name) > 0) {
      pages.push_back(explanation_text(*check, id, options));
    }
  }
  if (pages.empty()) throw InputError(ErrorCode::usage, unknown_check_message(id));
  print_output(join(pages, "\n\n"));
  return exit_passed;
}

}  // namespace riglint
