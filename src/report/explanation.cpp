#include "report/explanation.hpp"

#include <fmt/format.h>

#include "checks/registry.hpp"

namespace riglint {
namespace {

std::string paragraph(std::string_view title, std::string_view text) {
  constexpr std::size_t width = 96;
  std::string out = fmt::format("\n{}\n", title);
  while (!text.empty()) {
    const std::size_t end =
        text.size() <= width ? text.size() : std::min(text.rfind(' ', width), text.size());
    out += fmt::format("  {}\n", text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return out;
}

}  // namespace

std::string check_list_text() {
  std::string out;
  const CheckGroup* group = nullptr;
  for (const Check* check : all_checks()) {
    if (check->group != group) out += fmt::format("{}{}\n", out.empty() ? "" : "\n", check->group->heading);
    group = check->group;
    out += fmt::format("  {:<21}{}\n", check->id, check->summary);
  }
  return out + "\n`riglint explain ID` says more.\n";
}

std::string explanation_text(const Check& check) {
  std::string out = fmt::format("{}: {}\n", check.id, check.summary);
  out += paragraph("What it measures", check.what) + paragraph("Why it matters", check.why) +
         paragraph("How to fix it", check.fix);
  out += "\nKinds of finding\n";
  for (const FindingKind& kind : check.kinds) out += fmt::format("  {:<19}{}\n", kind.name, kind.meaning);
  out += fmt::format("\nLimits, in riglint.toml (a format may have defaults of its own)\n  [checks.{}]\n",
                     check.id);
  for (const Limit& limit : check.limits) {
    out += fmt::format("  {:<26}# {}\n", fmt::format("{} = {} ", limit.name, limit.default_value),
                       limit.meaning);
  }
  return out;
}

}  // namespace riglint
