#pragma once

#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "cli/commands.hpp"
#include "compare/difference.hpp"

namespace riglint {

struct DiffArguments {
  std::vector<std::string> paths;
  RigArguments rig;
  OutputArguments output;
  ChoiceArguments choice;
  double tolerance = default_tolerance;
  std::optional<std::string> as;
  std::optional<std::string> against;
  unsigned jobs = std::thread::hardware_concurrency();
};

/// Throws `InputError` where it cannot go on.
ExitStatus run_diff(const DiffArguments& arguments);

}  // namespace riglint
