// What a repair may change: some islands, in some clips or in all. Repairs whose footprints do not meet are
// written, read back and linted together, and whatever lies outside all of them must read as it did.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "repair/partition.hpp"
#include "repair/propose.hpp"

namespace riglint {

struct Footprint {
  std::vector<NodeId> nodes;     // that it edits, or that cause its findings
  std::set<std::size_t> clips;   // whose keys it edits, or that it may move
  bool changes_the_rig = false;  // and so every clip

  [[nodiscard]] bool covers(std::optional<std::size_t> clip) const {
    return changes_the_rig || (clip && clips.contains(*clip));
  }
};

Footprint footprint_of(const Partition& partition, const FindingGroup& group, const Proposal& proposal);

/// Which repairs are on each island. They are known by the order of their adding.
class IslandOwners {
 public:
  explicit IslandOwners(const Partition& partition) : partition_(partition) {}

  void add(const IslandList& islands, const Footprint& footprint);
  /// Clips from `first_mix` on are made of others, and move with whichever of those is repaired.
  [[nodiscard]] bool meets(const IslandList& islands, const Footprint& footprint,
                           std::size_t first_mix) const;

  /// The one that may change a node in that clip, or at rest.
  [[nodiscard]] std::optional<std::size_t> changer_of(NodeId node, std::optional<std::size_t> clip) const;

 private:
  struct Owners {
    std::optional<std::size_t> of_rig;
    std::map<std::size_t, std::size_t> by_clip;
  };

  const Partition& partition_;
  std::map<std::uint32_t, Owners> by_island_;
  std::size_t count_ = 0;
};

}  // namespace riglint
