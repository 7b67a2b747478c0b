// What `probe` finds, as plain data that needs no rig to be read.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rig/node.hpp"

namespace riglint {

/// The most that any frame has of something.
struct WorstFrame {
  double value = 0;
  std::optional<std::size_t> clip_index;  // none for the rest pose
  std::string clip;
  int frame = 0;
  double time_s = 0;
  std::string node;  // on which it shows
};

/// One node, squashed. Distances are shares of its figure's height.
struct ProbedNode {
  std::string name;
  std::string path;
  std::string label;           // its name, or its path where another node has that name
  std::uint32_t deformer = 0;  // that squashes it, in the rig that was probed
  double share = 0;            // of the figure's surface, which it carries
  double lift = 0;             // of the feet, in the rest pose; negative where they sink
  WorstFrame skew_deg;
  WorstFrame displacement;               // by skew
  std::optional<WorstFrame> engine_gap;  // none where no engine is known
  bool scales_collider = false;
  std::vector<std::string> drawbacks;  // clauses: "clips key its scale". With none, it is safe.
};

/// What a game should do to squash one figure.
struct SquashAdvice {
  /// The node that the code scales: the safe one, or else one that can be moved down as it squashes.
  std::optional<std::size_t> node;  // in `ProbedFigure::nodes`
  int axis = 1;                     // of that node
  Vec3 to_feet{0.0};                // from its pivot, in its parent's space; zero for a safe one

  /// Where no node is safe: those that need a parent at the feet, and its place in the space of theirs.
  std::vector<std::string> needs_parent;
  std::string parent_under;  // empty at the top
  Vec3 parent_at{0.0};
  int parent_axis = 1;
  bool is_models_root = false;       // the node that an engine makes for the file is such a parent
  double drop_in_clips = 0;          // of the feet below the rest pose, as a share of the height
  bool is_keyed_from_above = false;  // by a player that finds them by their paths
  bool draws_on_collider = false;    // so the picture must first move to a child
};

struct ProbedFigure {
  std::string name;
  std::uint32_t index = 0;        // among the rig's figures
  std::vector<ProbedNode> nodes;  // best first
  SquashAdvice advice;
};

}  // namespace riglint
