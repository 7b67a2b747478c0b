#pragma once

#include "cli/commands.hpp"
#include "simulate/code_squash.hpp"

namespace riglint {

struct ProbeArguments {
  std::vector<std::string> paths;
  RigArguments rig;
  OutputArguments output;
  double amount = default_squash_amount;
  unsigned jobs = std::thread::hardware_concurrency();
};

ExitStatus run_probe(const ProbeArguments& arguments);

}  // namespace riglint
