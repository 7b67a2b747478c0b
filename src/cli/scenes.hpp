// The three steps that riglint-blend asks of riglint: which scenes to export, what an export plays, and the
// report. They are the add-on's own interface, and so are left out of --help.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/commands.hpp"

namespace riglint {

/// Prints the .blend files that `check` is asked about, with the settings that their export needs.
ExitStatus list_scenes(const CheckArguments& arguments, std::span<const Path> paths,
                       const LintOptions& options);

/// The scenes in a list of exports, each to be read from its export.
std::vector<Target> scene_targets(const Path& exports, ConfigFinder& configs);

struct DumpArguments {
  std::string file;
  std::string output;
  std::optional<std::size_t> clip;
  double fps = 30;
  int first_frame = 0;
  std::size_t frames = 0;
  std::vector<std::string> scenery;
};

/// With no frames, prints a rig's nodes, parts and clips, and writes each part's unposed vertices. Else
/// writes, for each frame, the nodes' world matrices, the parameters and the vertices. All are 32-bit floats.
ExitStatus run_dump(const DumpArguments& arguments);

}  // namespace riglint
