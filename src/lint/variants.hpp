// A player may see any skin or scene of a file, so each is linted as a rig of its own. Most faults lie in the
// bones that they share, and are told once, where they show most.
#pragma once

#include <cstdint>

#include "lint/lint_rig.hpp"

namespace riglint {

/// Equal for two skins of one file that differ only in their images, so that no check can tell them apart.
std::uint64_t digest_of_skin(const Rig& rig);

/// Adds what the same checks made of another variant. Findings are paired by their fingerprints. A check
/// that ran on either has run, unless a pose of either could not be measured.
void add_variant(RigResult& result, RigResult other);

/// Skins put their own meshes in one slot, under one name. A fault of a mesh is shared only by skins that
/// show that very mesh.
class MeshFaults {
 public:
  /// Takes each skin's findings in turn. Those of another mesh become known by their skin.
  void sift(std::vector<Finding>& findings);

 private:
  std::vector<Finding> seen_;
};

}  // namespace riglint
