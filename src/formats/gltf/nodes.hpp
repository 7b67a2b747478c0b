// glTF lists nodes in any order, for any number of scenes. A rig has parents first, and only the nodes that
// its scene depends on.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "formats/gltf/budget.hpp"
#include "formats/source.hpp"

namespace riglint::gltf {

/// What became of one of the file's nodes.
struct NodeLink {
  NodeId id = no_id;      // none where nothing in the scene depends on it
  bool in_scene = false;  // else it is there only to pose a joint
  ParameterId first_weight = no_id;
  std::size_t weight_count = 0;  // of morph targets
};

/// A label, or nothing where it is absent or not text: no lint should stop for that.
std::string_view name_of(const JsonValue& object, std::string_view key = "name");

/// From 16 numbers, column by column.
Affine affine_from_matrix(const double* numbers);

/// Adds the nodes of one scene, and the joints that it needs. Returns a link for each of the file's.
std::vector<NodeLink> read_nodes(const JsonValue& root, const ReadOptions& options, Rig& rig);

/// Gives a node `count` morph weights, which are 0 at rest.
void add_weights(Rig& rig, NodeLink& link, std::size_t count, Budget& budget, const JsonValue& where);

}  // namespace riglint::gltf
