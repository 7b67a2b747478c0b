// A repair is proposed on a cutout of one variant. But a joint may also carry a mesh of another scene, or
// lines, and a new leaf needs a name that nothing in the file has.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "measure/rig_facts.hpp"

namespace riglint {

/// What follows one node, anywhere in its file.
struct Holding {
  bool skins = false;
  bool holds_rigidly = false;
  bool is_joint = false;         // of any skin, even with no weights
  std::string leaf_name;         // for a leaf that would take its geometry
  std::optional<int> long_axis;  // where its scene says along which it points
};

/// By node. `stored` is the same file read with all that it stores, where that is more.
std::vector<Holding> find_holdings(const RigFacts& facts, const RigFacts* stored = nullptr);

}  // namespace riglint
