// The step that Export Repaired asks of riglint: to key an export afresh from the viewport's matrices. It is
// the add-on's own interface, and so is left out of --help. `Shown` in the add-on's records.py is the input.
#pragma once

#include <string>

#include "cli/commands.hpp"

namespace riglint {

struct FollowArguments {
  std::string file;
  std::string poses;
  std::string output;
};

/// Prints the nodes that it added, each with the node whose geometry it took over.
ExitStatus run_follow(const FollowArguments& arguments);

}  // namespace riglint
