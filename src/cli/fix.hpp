#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/commands.hpp"

namespace riglint {

struct FixArguments {
  CheckArguments check;  // those that choose and configure
  std::optional<std::string> output;
  bool in_place = false;
  bool dry_run = false;
  bool all = false;
  std::vector<std::string> causes;
};

/// Throws `InputError` where it cannot go on.
ExitStatus run_fix(const FixArguments& arguments);

}  // namespace riglint
