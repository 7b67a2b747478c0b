// Programs draw one file differently, because they compose a node with its parent differently. Playing a clip
// by each one's rules shows how far apart they are.
#pragma once

#include "rig/node.hpp"

namespace riglint {

/// The modes by which an authoring program keeps a parent's scale from shearing a child.
inline bool compensates_scale(Inherit mode) {
  return mode == Inherit::skip_parent || mode == Inherit::own_axes;
}

/// How transforms compose. The default is what the file says.
struct PoseRules {
  bool honours_scale_compensate = true;

  /// Plain matrix products: all of a parent's scale reaches its children, and may shear them.
  static constexpr PoseRules plain_products() { return {.honours_scale_compensate = false}; }

  /// The mode that takes the place of the file's.
  [[nodiscard]] Inherit inherit(Inherit in_file) const {
    return !honours_scale_compensate && compensates_scale(in_file) ? Inherit::full : in_file;
  }
};

}  // namespace riglint
