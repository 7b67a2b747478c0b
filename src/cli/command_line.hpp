// The way into the program: words in, an exit status out. No other file sees the parser.
#pragma once

#include <string>
#include <vector>

#include "cli/commands.hpp"

namespace riglint {

/// Parses the arguments after the program's name, which are UTF-8, and runs their command.
ExitStatus run_command_line(std::vector<std::string> arguments);

}  // namespace riglint
