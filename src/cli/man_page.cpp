// The man page. Its commands, flags and checks come from their definitions; only what --help has no place
// for is written here.
#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "checks/registry.hpp"
#include "cli/manual.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

constexpr std::string_view man_opening = R"(.TH RIGLINT 1 "" "riglint )" RIGLINT_VERSION R"(" "User Commands"
.nh
.ad l
.SH NAME
riglint \- find shear, area drift and wrong pivots in animation rigs
)";

constexpr std::string_view man_closing = R"(.SH ENVIRONMENT
.TP
.B NO_COLOR
If not empty, turns automatic colour off.
.TP
.B TERM
If \fBdumb\fR, turns automatic colour and the progress bar off.
.SH FILES
.TP
.I riglint.toml
Limits, the engine, contacts, mixes of clips and waivers.
Each rig uses the nearest one in its folder or above; none is needed.
.TP
.IB prefix /share/riglint
JSON schemas, and sample rigs with their repairs.
.TP
.IB prefix /share/doc/riglint
The full manual.
.SH EXAMPLES
Lint a folder, and write a page that plays each fault:
.IP
.EX
riglint art \-\-report html=report.html
.EE
.PP
Accept today's faults, then fail only on new ones:
.IP
.EX
riglint art \-\-write\-baseline known.json
riglint art \-\-baseline known.json \-\-changed origin/main
.EE
.PP
See what an edit did, with old and new played as an onion skin:
.IP
.EX
riglint diff old.glb new.glb \-\-report html=diff.html
.EE
.PP
Split a library between two machines:
.IP
.EX
riglint art \-\-shard 1/2 \-\-format json \-o 1.json
riglint art \-\-shard 2/2 \-\-format json \-o 2.json
riglint merge 1.json 2.json
.EE
)";

/// Plain text as roff, with what is in backquotes in bold.
std::string roff(std::string_view text) {
  std::string out;
  bool is_bold = false;
  for (const char letter : text) {
    const bool starts_line = out.empty() || out.back() == '\n';
    if (starts_line && (letter == '.' || letter == '\'')) out += "\\&";
    if (letter == '`') {
      is_bold = !is_bold;
      out += is_bold ? "\\fB" : "\\fR";
    } else {
      if (letter == '-' || letter == '\\') out += '\\';
      out += letter == '\\' ? 'e' : letter;
    }
  }
  return out;
}

std::string roff_bold(std::string_view text) { return "\\fB" + roff(text) + "\\fR"; }

std::string roff_value(const Argument& argument) {
  return argument.value.empty() ? "" : " \\fI" + roff(argument.value) + "\\fR";
}

std::string man_entry(const Argument& argument) {
  std::vector<std::string> names(argument.names.size());
  std::ranges::transform(argument.names, names.begin(), roff_bold);
  const std::string value = roff_value(argument);
  return fmt::format(".TP\n{}{}\n{}.{}\n", join(names, ", "), names.empty() ? value.substr(1) : value,
                     roff(argument.help), argument.repeats && !names.empty() ? " May be repeated." : "");
}

std::string man_synopsis(const Command& command) {
  const Argument& operand = command.operand;
  const std::string words = roff_value(operand).substr(1) + (operand.repeats ? "..." : "");
  return fmt::format("{} [\\fIOPTION\\fR...] {}\n", roff_bold("riglint " + command.name),
                     operand.is_required ? words : "[" + words + "]");
}

/// A flag is described under the first command that has it, and only named after that.
std::string man_section(const Command& command, std::vector<Argument>& described) {
  std::string out = fmt::format(".SS {}\n{}.\n", roff(command.name), roff(command.summary));
  if (!command.details.empty()) out += roff(command.details) + '\n';
  out += man_entry(command.operand);
  std::vector<std::string> as_above;
  for (const Argument& flag : command.flags) {
    const auto last = std::ranges::find(described.rbegin(), described.rend(), flag.names, &Argument::names);
    if (last != described.rend() && *last == flag) {
      std::ranges::transform(flag.names, std::back_inserter(as_above), roff_bold);
    } else {
      out += man_entry(flag);
      described.push_back(flag);
    }
  }
  return as_above.empty() ? out : out + ".PP\nAs above: " + join(as_above, ", ") + ".\n";
}

std::string man_checks() {
  std::string out = ".SH CHECKS\n";
  const CheckGroup* group = nullptr;
  for (const Check* check : all_checks()) {
    if (check->group != group) out += fmt::format(".SS {}\n", roff(check->group->heading));
    group = check->group;
    out += fmt::format(".TP\n{}\n{}\n", roff_bold(check->id), roff(check->summary));
  }
  return out;
}

}  // namespace

std::string man_page(const CommandLine& cli) {
  std::string out = std::string(man_opening) + ".SH SYNOPSIS\n.nf\n";
  for (const Command& command : cli.commands) out += man_synopsis(command);
  out += fmt::format(".fi\n.SH DESCRIPTION\n{}\n.PP\n{}\n", roff(cli.program.summary),
                     roff(cli.program.details));
  out += ".SH OPTIONS\nA flag that may be repeated takes one value each time.\n";
  for (const Argument& flag : cli.program.flags) out += man_entry(flag);
  out += ".SH COMMANDS\n";
  std::vector<Argument> described = cli.program.flags;
  for (const Command& command : cli.commands) out += man_section(command, described);
  return out + man_checks() + std::string(man_closing);
}

}  // namespace riglint
