// A level may hold a thousand faulty props. Each repair is therefore proposed and proved on a cutout: the
// islands that it can reach, with the clips that key them. Repairs on other islands cannot disturb it.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "measure/islands.hpp"
#include "repair/renumber.hpp"
#include "rig/subset.hpp"

namespace riglint {

/// A rig that cannot be divided is one island. Threads can share one.
class Partition {
 public:
  explicit Partition(const RigFacts& facts);

  [[nodiscard]] const RigFacts& facts() const { return facts_; }
  [[nodiscard]] std::size_t size() const { return islands_ ? islands_->all().size() : 1; }
  [[nodiscard]] std::uint32_t island_of(NodeId node) const { return islands_ ? islands_->of_node(node) : 0; }
  /// One that the parameter acts on, if any.
  [[nodiscard]] NodeId node_of(ParameterId parameter) const { return node_of_parameter_[parameter]; }

  /// Sorted: the islands of these nodes, and of all that hangs from those. `no_id` reaches every island.
  [[nodiscard]] IslandList reached_from(std::vector<NodeId> nodes) const;
  [[nodiscard]] RigSubset subset_of(const IslandList& islands) const;
  /// In any other clip, those islands stay at rest.
  [[nodiscard]] KeptIndices clips_on(const IslandList& islands) const;
  [[nodiscard]] const std::vector<ClipCutter>& cutters() const { return cutters_; }

 private:
  const RigFacts& facts_;
  std::optional<Islands> islands_;
  std::vector<NodeId> node_of_parameter_;
  std::vector<std::vector<std::uint32_t>> clips_by_node_;
  std::vector<ClipCutter> cutters_;
};

std::vector<ClipCutter> cutters_of(const Rig& rig);

/// Part of a rig with some of its clips, as a rig of its own. Its facts are those of the whole.
class Cutout {
 public:
  /// `cutters` has one for each of the whole's clips. `more` are clips that it lacks, which come last.
  Cutout(const RigFacts& whole, RigSubset kept, std::span<const ClipCutter> cutters, KeptIndices clips,
         std::span<const ClipCutter> more = {});
  Cutout(const Cutout&) = delete;
  Cutout& operator=(const Cutout&) = delete;

  [[nodiscard]] const Rig& rig() const { return rig_; }
  [[nodiscard]] const RigFacts& facts() const { return facts_; }
  [[nodiscard]] const RigSubset& kept() const { return kept_; }
  [[nodiscard]] const KeptIndices& clips() const { return clips_; }

  /// New leaves, which follow the cutout's nodes, come to follow the whole's.
  [[nodiscard]] Renumbering to_whole() const;

 private:
  const RigFacts& whole_;
  RigSubset kept_;
  KeptIndices clips_;
  Rig rig_;
  RigFacts facts_;
};

}  // namespace riglint
