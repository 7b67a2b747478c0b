// The commands and flags as plain data, read back from the parser's own definitions. The man page and the
// completions are written from it, so they cannot name another flag than the program takes.
#pragma once

#include <string>
#include <vector>

namespace riglint {

/// A flag, or what follows a command's flags.
struct Argument {
  std::vector<std::string> names;  // "-o", "--output"; none for an operand
  std::string value;               // as --help shows it: "FILE", or the choices "auto|always"; empty for none
  std::string help;
  bool repeats = false;
  bool is_required = false;
  std::vector<std::string> excludes;  // the names of other flags

  bool operator==(const Argument&) const = default;
};

struct Command {
  std::string name;
  std::string summary;
  std::string details;
  std::vector<Argument> flags;
  Argument operand;
};

struct CommandLine {
  Command program;                // with the flags that need no command
  std::vector<Command> commands;  // the first runs where none is named
};

std::string man_page(const CommandLine& cli);
std::string bash_completion(const CommandLine& cli);
std::string zsh_completion(const CommandLine& cli);
std::string fish_completion(const CommandLine& cli);

}  // namespace riglint
