// A node's static values are those of the frame that was on screen at export, which may be mid-squash. The
// skin remembers the pose that it was bound in, and so which scale counts as unscaled.

#include <algorithm>
#include <cmath>

#include "formats/fbx/import.hpp"

namespace riglint::fbx {
namespace {

bool is_near(const Vec3& a, const Vec3& b, double share) {
  return glm::length(a - b) <= share * glm::length(b);
}

/// Each node's axes in the world when it was bound, where a cluster or a bind pose says.
std::vector<std::optional<Mat3>> bind_axes(const Import& import) {
  std::vector<std::optional<Mat3>> axes(import.models.size());
  const auto note = [&](const Object* model, const Record& matrix) {
    const auto node = import.nodes.find(model);
    if (node == import.nodes.end() || axes[node->second]) return;
    if (const std::optional<Affine> world = read_matrix(matrix)) axes[node->second] = world->linear;
  };
  for (const Object& object : import.scene.objects()) {
    if (object.type != "Deformer" || object.subtype != "Cluster") continue;
    const std::vector<const Object*> bones = object.sources("Model");
    if (!bones.empty()) note(bones[0], (*object.record)["TransformLink"]);
  }
  for (const Object& object : import.scene.objects()) {
    if (object.type != "Pose" || object.subtype != "BindPose") continue;
    for (const Record& entry : object.record->children) {
      note(import.scene.find(entry["Node"].value()), entry["Matrix"]);
    }
  }
  return axes;
}

/// A node in the bind pose. Scales are sizes, with no sign.
struct Bound {
  std::optional<Mat3> axes = Mat3{1.0};
  Vec3 received_scale{1.0};
  Vec3 total_scale{1.0};
  std::optional<Vec3> own_scale;  // where the matrices say
};

/// Undoes the node's way of inheriting, to leave the scale that was its own.
Bound bind_under(const Bound& parent, const Node& node, const std::optional<Mat3>& axes) {
  const Inherit mode = node.rest.inherit;
  Bound bound{.axes = axes};
  if (mode != Inherit::full) {
    bound.received_scale = mode == Inherit::own_axes ? parent.total_scale : parent.received_scale;
  }
  bound.total_scale = bound.received_scale * glm::abs(node.rest.scale);
  if (!parent.axes) return bound;
  const Mat3 frame =
      mode == Inherit::full ? *parent.axes : scale_columns(*parent.axes, 1.0 / parent.total_scale);
  if (!axes) {
    // A group above the skeleton, such as one that converts units. Its turn is of no account while all is
    // even.
    const Vec3 size = column_lengths(frame) * bound.total_scale;
    if (is_near(size, Vec3{size.x}, 1e-4)) bound.axes = Mat3{size.x};
  } else if (const std::optional<Affine> from_world = inverse({frame})) {
    bound.total_scale = column_lengths(from_world->linear * *axes);
    bound.own_scale = bound.total_scale / bound.received_scale;
  }
  return bound;
}

/// The sizes that a node's scale keys reach, over all takes. Where it has none, `least` is above `most`.
struct Reach {
  Vec3 least{HUGE_VAL};
  Vec3 most{0.0};

  [[nodiscard]] bool covers(const Vec3& scale, double slack) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (!(scale[axis] > 0 && scale[axis] * slack >= least[axis] && scale[axis] <= most[axis] * slack)) {
        return false;
      }
    }
    return true;
  }
};

std::vector<Reach> scale_reaches(const Rig& rig) {
  std::vector<Reach> reaches(rig.nodes.size());
  for (const Clip& clip : rig.clips) {
    for (const Track& track : clip.tracks) {
      if (track.property != Property::scale) continue;
      Reach& reach = reaches[track.target];
      for (std::size_t i = 0; i < track.curve.values.size(); ++i) {
        const auto axis = static_cast<int>(track.first_component + i % track.curve.width);
        reach.least[axis] = std::min(reach.least[axis], std::abs(track.curve.values[i]));
        reach.most[axis] = std::max(reach.most[axis], std::abs(track.curve.values[i]));
      }
    }
  }
  return reaches;
}

}  // namespace

void find_bind_scales(Import& import) {
  const std::vector<std::optional<Mat3>> axes = bind_axes(import);
  const std::vector<Reach> reaches = scale_reaches(import.rig);
  std::vector<Bound> bounds;
  for (NodeId id = 0; id < axes.size(); ++id) {
    Node& node = import.rig.nodes[id];
    bounds.push_back(bind_under(node.parent == no_id ? Bound{} : bounds[node.parent], node, axes[id]));
    // A Blender bone has no scale at rest, so needs no skin to say so.
    const bool is_blender_bone =
        import.writer == Program::blender && import.models[id]->subtype.starts_with("Limb");
    std::optional<Vec3> scale = is_blender_bone ? Vec3{1.0} : bounds.back().own_scale;
    if (!scale || is_near(*scale, glm::abs(node.rest.scale), 1e-4)) continue;
    if (is_near(*scale, Vec3{1.0}, 1e-4)) scale = Vec3{1.0};
    // A scale that the keys never come to is not their rest: the skeleton was resized after it was bound. In
    // Blender that is a pose like any other, unless it is so far off as to be a change of units.
    const Vec3 on_screen = glm::abs(node.rest.scale);
    const Reach reach =
        is_blender_bone && import.rig.clips.empty() ? Reach{on_screen, on_screen} : reaches[id];
    if (reach.covers(*scale, is_blender_bone ? 10 : 1.02)) node.bind_scale = *scale * signs(node.rest.scale);
  }
}

}  // namespace riglint::fbx
