// A level holds a thousand props, and each of its clips moves one. So a large scene is divided into islands,
// which are measured without regard to one another, and a clip is played only on those that it moves.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "measure/rig_facts.hpp"
#include "rig/subset.hpp"

namespace riglint {

/// A figure, or several that share a node, a shape key or a deformer; or a node that is part of none.
struct Island {
  std::vector<NodeId> nodes;
  std::vector<std::uint32_t> figures;
  std::vector<std::uint32_t> deformers;
  std::vector<std::uint32_t> contacts;
  PartList parts;
  std::size_t parameters = 0;  // how many act on it
};

/// Indices into `Islands::all`, none twice.
using IslandList = std::vector<std::uint32_t>;

/// A scene of fewer figures is played whole, which is as quick.
constexpr std::size_t least_islands = 32;

class Islands {
 public:
  /// Nothing for a scene of too few, or for one in which anything may move anything else.
  static std::optional<Islands> of(const RigFacts& facts, std::size_t least = least_islands);

  /// One island that is all of the rig, and that every clip moves. It lists no figures, which are costly to
  /// find.
  static Islands whole(const RigFacts& facts);

  [[nodiscard]] bool is_whole() const { return is_whole_; }
  [[nodiscard]] const RigFacts& facts() const { return *facts_; }
  [[nodiscard]] const std::vector<Island>& all() const { return all_; }
  [[nodiscard]] std::uint32_t of_node(NodeId node) const { return of_node_[node]; }
  /// With their ancestors, and the contacts on no figure, which speak for every figure.
  [[nodiscard]] RigSubset subset_of(const IslandList& chosen) const;

  /// The islands that a clip moves, or for the rest pose all. Those that one cause may put at fault are in
  /// one group, and so are all those that nothing can. It takes time for these alone.
  [[nodiscard]] std::vector<IslandList> moved_by(const Clip* clip) const;

 private:
  explicit Islands(const RigFacts& facts) : facts_(&facts) {}
  void divide();
  void take_stock();

  const RigFacts* facts_;
  bool is_whole_ = false;
  std::vector<Island> all_;
  std::vector<std::uint32_t> of_node_;
  std::vector<NodeId> node_of_parameter_;  // one of the island on which it acts, if any
  std::vector<NodeId> static_cause_;       // by node: the topmost at or above it that may skew at rest
  std::vector<NodeId> off_rest_;           // nodes whose scale is off rest in a clip that does not key it
  std::vector<std::uint32_t> squashing_;   // deformers that are so
  std::vector<std::uint32_t> promised_;    // contacts that are declared with frames
  std::vector<std::uint32_t> common_contacts_;
};

}  // namespace riglint
