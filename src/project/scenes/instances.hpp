// A level is mostly copies of other scenes. Two copies that differ only in where they stand have the same
// faults, so each copy gets a digest of all else that a check can see, and only one of each digest is played.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "rig/rig.hpp"

namespace riglint {

/// A scene's nodes as its file lists them, which is not always as they move one another.
class Instances {
 public:
  explicit Instances(const Rig& rig);

  /// The roots of the instances, each before those inside it.
  [[nodiscard]] const std::vector<NodeId>& roots() const { return roots_; }
  /// The roots at or above a node, outermost first.
  [[nodiscard]] std::vector<NodeId> roots_above(NodeId node) const;
  [[nodiscard]] bool holds(NodeId top, NodeId node) const;
  /// "/Body/Sprite", or empty for `top` itself, which must hold the node.
  [[nodiscard]] std::string path_below(NodeId top, NodeId node) const;
  /// Those that a node at or below `top` plays, rising.
  [[nodiscard]] std::vector<std::size_t> clips_below(NodeId top) const;

  /// Of all at or below `top`, less its name and position. Nothing where what lies outside has a say in it,
  /// as a body above it does.
  [[nodiscard]] std::optional<std::uint64_t> digest(NodeId top) const;

 private:
  [[nodiscard]] std::vector<NodeId> nodes_below(NodeId top) const;

  const Rig& rig_;
  std::vector<NodeId> roots_;
  // By node.
  std::vector<NodeId> listed_parent_;
  std::vector<std::vector<NodeId>> children_;
  std::vector<std::vector<std::uint32_t>> parts_;
  std::vector<std::vector<std::size_t>> clips_;
  std::vector<bool> is_keyed_;
};

}  // namespace riglint
