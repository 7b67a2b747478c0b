// Programs draw one file differently, because they compose a node with its parent differently. Playing a clip
// by each one's rules shows how far apart they are.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "rig/node.hpp"

namespace riglint {

/// The modes by which an authoring program keeps a parent's scale from shearing a child.
inline bool compensates_scale(Inherit mode) {
  return mode == Inherit::skip_parent || mode == Inherit::own_axes;
}

/// What becomes of an uneven scale above a turned node.
enum class ShearRule : std::uint8_t {
  kept,
  per_axis,  // turns multiply, and scales multiply axis by axis, so the node takes it along its own axes
  squared,   // the node keeps its place and the lengths of its axes, and loses only its shear
};

/// How transforms compose. The default is what the file says.
struct PoseRules {
  bool honours_scale_compensate = true;
  ShearRule shear = ShearRule::kept;
  /// By node: it keeps its rest scale, whatever a clip says. Null where none does.
  std::shared_ptr<const std::vector<bool>> loses_scale_keys;
  /// The same for its rest position.
  std::shared_ptr<const std::vector<bool>> loses_position_keys;
  /// In place of segment scale compensate, a node is divided once by the static scale of its parent.
  bool compensates_static_scale = false;

  /// Plain matrix products: all of a parent's scale reaches its children, and may shear them.
  static PoseRules plain_products() { return {.honours_scale_compensate = false}; }

  [[nodiscard]] bool drops_scale_keys(NodeId node) const {
    return loses_scale_keys && (*loses_scale_keys)[node];
  }

  [[nodiscard]] bool drops_position_keys(NodeId node) const {
    return loses_position_keys && (*loses_position_keys)[node];
  }

  /// The mode that takes the place of the file's.
  [[nodiscard]] Inherit inherit(Inherit in_file) const {
    return !honours_scale_compensate && compensates_scale(in_file) ? Inherit::full : in_file;
  }
};

}  // namespace riglint
