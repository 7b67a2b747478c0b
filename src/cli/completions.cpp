// Completions for bash, zsh and fish. What is offered for a value follows from the name that --help gives it,
// such as FILE or REF, so a new flag needs nothing here.
#include <fmt/format.h>

#include <algorithm>

#include "checks/registry.hpp"
#include "cli/manual.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

struct Offer {
  enum Kind : std::uint8_t { nothing, files, choices, reports, checks, refs } kind = nothing;
  std::string words;  // with spaces between: the choices, or the formats of a report
};

Offer offer_for(const Argument& argument, const Command& command) {
  std::string value = argument.value;
  if (value == "FILE" || value == "PATH" || value == "REPORT") return {Offer::files};
  if (value == "ID") return {Offer::checks};
  if (value == "REF") return {Offer::refs};
  if (value == "FORMAT=FILE") {
    const auto is_format = [](const Argument& flag) { return flag.names.back() == "--format"; };
    return {Offer::reports, offer_for(*std::ranges::find_if(command.flags, is_format), command).words};
  }
  if (value.find('|') == std::string::npos) return {};
  std::ranges::replace(value, '|', ' ');
  return {Offer::choices, value};
}

/// Each word that --select takes, with its meaning.
std::vector<std::pair<std::string, std::string>> check_words() {
  std::vector<std::pair<std::string, std::string>> words{{"all", "Every check"}};
  const CheckGroup* group = nullptr;
  for (const Check* check : all_checks()) {
    if (check->group != group) words.emplace_back(check->group->name, "A group of checks");
    group = check->group;
    words.emplace_back(check->id, check->summary);
  }
  return words;
}

std::string command_names(std::span<const Command> commands) {
  std::string names;
  for (const Command& command : commands) names += (names.empty() ? "" : " ") + command.name;
  return names;
}

std::string flag_names(const Command& command) {
  std::string names;
  for (const Argument& flag : command.flags) names += (names.empty() ? "" : " ") + join(flag.names, " ");
  return names;
}

/// The program's flags that its first command lacks. They are offered for the first word only.
Command first_word_flags(const CommandLine& cli) {
  Command own = cli.program;
  std::erase_if(own.flags,
                [&](const Argument& flag) { return std::ranges::count(cli.commands[0].flags, flag) > 0; });
  return own;
}

/// One word, in all three shells.
constexpr std::string_view bash_script = R"sh(
_riglint_offer() {
  mapfile -t COMPREPLY < <(compgen -P "${3-}" -W "$1" -- "$2")
}

_riglint_refs() {
  # Not through compgen -W, which would expand a $(...) in a branch's name.
  mapfile -t COMPREPLY < <(git for-each-ref --format='%(refname:short)' 2>/dev/null |
    while read -r ref; do [[ $ref == "$1"* ]] && printf '%q\n' "$ref"; done)
}

_riglint() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}
  local commands checks first_flags flags operands='' command
  COMPREPLY=()
  # Bash splits --flag=value into three words.
  if [[ $word == = ]]; then
    word=
  elif [[ $before == = ]]; then
    before=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  _riglint_words
  command=${commands%% *}
  ((COMP_CWORD > 1)) && [[ " $commands " == *" ${COMP_WORDS[1]} "* ]] && command=${COMP_WORDS[1]}
  # Where nothing is offered, bash completes file names.
  _riglint_value || return 0
  ((COMP_CWORD > 1)) || flags+=" $first_flags"
  if [[ $word == -* ]]; then
    _riglint_offer "$flags" "$word"
  elif ((COMP_CWORD == 1)); then
    _riglint_offer "$commands" "$word"
    compopt -o filenames 2>/dev/null
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$word")
  else
    _riglint_offer "$operands" "$word"
  fi
  return 0
}

complete -o default -F _riglint riglint
)sh";

std::string bash_action(const Offer& offer) {
  switch (offer.kind) {
    case Offer::nothing: return "compopt +o default 2>/dev/null";
    case Offer::choices: return "_riglint_offer '" + offer.words + R"(' "$word")";
    case Offer::reports:
      return "mapfile -t COMPREPLY < <(compgen -S = -W '" + offer.words +
             R"(' -- "$word"); compopt -o nospace 2>/dev/null)";
    case Offer::checks: return R"(_riglint_offer "$checks" "${word##*,}" "${word%"${word##*,}"}")";
    case Offer::refs: return R"(_riglint_refs "$word")";
    case Offer::files: break;
  }
  return ":";
}

constexpr std::string_view zsh_helpers = R"sh(
_riglint_check_list() {
  compset -P '*,'
  _describe -t checks check checks
}

_riglint_report() {
  if compset -P '*='; then _files; else compadd -S = -- ${=@[-1]}; fi
}

_riglint_refs() {
  compadd -- ${(f)"$(git for-each-ref --format='%(refname:short)' 2>/dev/null)"}
}

local command=${verbs[1]%%:*}
if (( CURRENT == 2 )); then
  flags=($first_flags)
  [[ $PREFIX == -* ]] || _describe -t commands command verbs
elif (( ${verbs[(I)${(b)words[2]}:*]} )); then
  command=$words[2]
  shift words
  (( CURRENT-- ))
fi
)sh";

std::string zsh_action(const Offer& offer) {
  switch (offer.kind) {
    case Offer::files: return "_files";
    case Offer::choices: return "(" + offer.words + ")";
    case Offer::reports: return "_riglint_report \"" + offer.words + '"';
    case Offer::checks: return "_riglint_check_list";
    case Offer::refs: return "_riglint_refs";
    case Offer::nothing: break;
  }
  return " ";
}

/// In the form that `_arguments` takes, one to a line.
std::string zsh_specs(const Argument& argument, const Command& command) {
  const std::string value =
      argument.value.empty() ? "" : ":" + argument.value + ":" + zsh_action(offer_for(argument, command));
  const std::string repeats = argument.repeats ? "*" : "";
  if (argument.names.empty()) return "    " + shell_word(repeats + value) + '\n';
  std::string help;
  for (const char letter : argument.help) {
    if (letter == '[' || letter == ']' || letter == ':') help += '\\';
    help += letter;
  }
  const std::string excludes = argument.excludes.empty() ? "" : "(" + join(argument.excludes, " ") + ")";
  std::string out;
  for (const std::string& name : argument.names) {
    const char* const joint = value.empty() ? "" : name.starts_with("--") ? "=" : "+";
    out += "    " + shell_word(fmt::format("{}{}{}{}[{}]{}", excludes, repeats, name, joint, help, value)) +
           '\n';
  }
  return out;
}

constexpr std::string_view fish_helpers = R"sh(
function __riglint_check_list
    set -l chosen (commandline -ct | string replace -r '^--[a-z-]*=' '' | string replace -r '[^,]*$' '')
    printf '%s\n' "$chosen"(__riglint_checks)
end

function __riglint_refs
    git for-each-ref --format='%(refname:short)' 2>/dev/null
end

function __riglint_is_first
    test (count (commandline -opc)) = 1
end

)sh";

std::string fish_action(const Offer& offer) {
  switch (offer.kind) {
    case Offer::files: return "-r";
    case Offer::choices: return "-x -a '" + offer.words + "'";
    case Offer::reports: return "-r -a '(printf %s=\\n " + offer.words + ")'";
    case Offer::checks: return "-x -a '(__riglint_check_list)'";
    case Offer::refs: return "-x -a '(__riglint_refs)'";
    case Offer::nothing: break;
  }
  return "-x";
}

std::string fish_flags(const Command& command, const std::string& condition) {
  std::string out;
  for (const Argument& flag : command.flags) {
    out += "complete -c riglint -n " + shell_word(condition);
    for (const std::string& name : flag.names) {
      out += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
    }
    if (!flag.value.empty()) out += " " + fish_action(offer_for(flag, command));
    out += " -d " + shell_word(flag.help) + '\n';
  }
  return out;
}

}  // namespace

std::string bash_completion(const CommandLine& cli) {
  std::vector<std::string> checks;
  for (const auto& [word, meaning] : check_words()) checks.push_back(word);
  std::string values;
  std::string flags;
  for (const Command& command : cli.commands) {
    for (const Argument& flag : command.flags) {
      if (flag.value.empty()) continue;
      const std::string prefix = command.name + ":";
      values += fmt::format("    {}{}) {} ;;\n", prefix, join(flag.names, " | " + prefix),
                            bash_action(offer_for(flag, command)));
    }
    const bool takes_checks = offer_for(command.operand, command).kind == Offer::checks;
    flags += fmt::format("    {}:*) flags='{}'{}; return 0 ;;\n", command.name, flag_names(command),
                         takes_checks ? " operands=$checks" : "");
  }
  return fmt::format(R"sh(# Completion for riglint. It needs nothing from the bash-completion package.

_riglint_words() {{
  commands='{}'
  checks='{}'
  first_flags='{}'
}}

# Completes a flag's value and fails, or else sets the command's flags.
_riglint_value() {{
  case $command:$before in
{}{}  esac
  return 1
}}
{})sh",
                     command_names(cli.commands), join(checks, " "), flag_names(first_word_flags(cli)),
                     values, flags, bash_script);
}

std::string zsh_completion(const CommandLine& cli) {
  std::string out = "#compdef riglint\n\nlocal -a flags\nlocal -a verbs=(\n";
  for (const Command& command : cli.commands) {
    out += "    " + shell_word(command.name + ":" + command.summary) + '\n';
  }
  out += ")\nlocal -a checks=(\n";
  for (const auto& [word, meaning] : check_words()) {
    out += fmt::format("    {}:{}\n", word, shell_word(meaning));
  }
  out += ")\nlocal -a first_flags=(\n";
  const Command first = first_word_flags(cli);
  for (const Argument& flag : first.flags) out += zsh_specs(flag, first);
  out += fmt::format(")\n{}\ncase $command in\n", zsh_helpers);
  for (const Command& command : cli.commands) {
    out += fmt::format("  {}) flags+=(\n", command.name);
    for (const Argument& flag : command.flags) out += zsh_specs(flag, command);
    out += zsh_specs(command.operand, command) + "  ) ;;\n";
  }
  return out + "esac\n_arguments -S $flags\n";
}

std::string fish_completion(const CommandLine& cli) {
  std::string out = fmt::format(R"sh(# Completion for riglint.

function __riglint_runs
    set -l command (commandline -opc)[2]
    contains -- "$command" {}; or set command {}
    test $command = $argv[1]
end

function __riglint_checks
)sh",
                                command_names(cli.commands), cli.commands[0].name);
  for (const auto& [word, meaning] : check_words()) {
    out += fmt::format("    printf '%s\\t%s\\n' {} {}\n", word, shell_word(meaning));
  }
  out += fmt::format("end\n{}{}", fish_helpers, fish_flags(first_word_flags(cli), "__riglint_is_first"));
  for (const Command& command : cli.commands) {
    const std::string runs = "__riglint_runs " + command.name;
    out += fmt::format("\ncomplete -c riglint -n __riglint_is_first -a {} -d {}\n{}", command.name,
                       shell_word(command.summary), fish_flags(command, runs));
    if (offer_for(command.operand, command).kind == Offer::checks) {
      out += fmt::format("complete -c riglint -n '{}' -f -a '(__riglint_checks)'\n", runs);
    }
  }
  return out;
}

}  // namespace riglint
