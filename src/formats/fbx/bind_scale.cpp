// A node's static values are those of the frame that was on screen at export, which may be mid-squash. The
// skin remembers the pose that it was bound in, and so which scale counts as unscaled. A file of takes alone
// may have no such record, and then the takes themselves must tell.

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <utility>

#include "formats/fbx/import.hpp"
#include "rig/scale.hpp"

namespace riglint::fbx {
namespace {

/// Keys come to a scale if they get within this factor of it: a curve may peak between two of them.
constexpr double reach_slack = 1.02;
/// A Blender bone this many times off 1 has had its units changed, and is not just posed.
constexpr double blender_slack = 10;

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
    // A group above the skeleton, such as one that converts units. Its turn is moot if all is even.
    const Vec3 size = column_lengths(frame) * bound.total_scale;
    if (is_near(size, Vec3{size.x}, 1e-4)) bound.axes = Mat3{size.x};
  } else if (const std::optional<Affine> from_world = inverse({frame})) {
    bound.total_scale = column_lengths(from_world->linear * *axes);
    bound.own_scale = bound.total_scale / bound.received_scale;
  }
  return bound;
}

/// Nothing where either node's matrix is missing or flat.
std::optional<Quat> turn_when_bound(const Node& node, const std::optional<Mat3>& parent_axes,
                                    const std::optional<Mat3>& axes) {
  const std::optional<Affine> parent_from_world = parent_axes ? inverse({*parent_axes}) : std::nullopt;
  if (!parent_from_world || !axes) return std::nullopt;
  const std::optional<Mat3> turn =
      polar_turn(scale_columns(parent_from_world->linear * *axes, signs(node.rest.scale)));
  if (!turn || glm::determinant(*turn) < 0) return std::nullopt;
  return quat_from_rotation(*turn);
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

/// For each node, its scale on the first and last frame of each take that keys it.
std::vector<std::vector<Vec3>> scales_at_ends(const Rig& rig) {
  std::vector<std::vector<Vec3>> ends(rig.nodes.size());
  for (const Clip& clip : rig.clips) {
    for (const double time_s : {clip.start_s, clip.end_s}) {
      std::map<NodeId, Vec3> scales;
      for (const Track& track : clip.tracks) {
        if (track.property != Property::scale) continue;
        Vec3& scale = scales.try_emplace(track.target, rig.nodes[track.target].rest.scale).first->second;
        evaluate(track.curve, time_s,
                 std::span(&scale.x, 3).subspan(track.first_component, track.curve.width));
      }
      for (const auto& [node, scale] : scales) ends[node].push_back(glm::abs(scale));
    }
  }
  return ends;
}

/// Whether the keys change the scale, and pass through the static one as they do.
bool is_frame_of_take(const Vec3& on_screen, const Reach& reach) {
  return reach.covers(on_screen, reach_slack) && is_off_rest(reach.least, reach.most);
}

/// An animator squashes away from rest and back, so rest is where a take starts or ends unsquashed: at 1,
/// or else the first. One that was cut mid-squash at both ends rests at 1 if it comes there, and else at its
/// less squashed end.
std::optional<Vec3> rest_scale_in_takes(std::vector<Vec3> ends, const Reach& reach) {
  const auto is_shown = [&](const Vec3& scale) {
    return !is_popping(largest(scale), largest(reach.most)) && smallest_size(scale, 3) > 0;
  };
  const auto squash = [](const Vec3& scale) {
    return is_off_rest(scale, Vec3{scale.x}) ? largest(scale) / smallest_size(scale, 3) : 1;
  };
  const bool comes_to_one = is_shown(Vec3{1.0}) && reach.covers(Vec3{1.0}, reach_slack);
  std::erase_if(ends, [&](const Vec3& scale) { return !is_finite(scale) || !is_shown(scale); });
  const auto best = std::ranges::min_element(
      ends, {}, [&](const Vec3& scale) { return std::pair(squash(scale), is_off_rest(scale, Vec3{1.0})); });
  if (comes_to_one && (best == ends.end() || squash(*best) > 1)) return Vec3{1.0};
  return best == ends.end() ? std::nullopt : std::optional(*best);
}

}  // namespace

void find_bind_scales(Import& import) {
  const std::vector<std::optional<Mat3>> axes = bind_axes(import);
  const std::vector<Reach> reaches = scale_reaches(import.rig);
  const std::vector<std::vector<Vec3>> ends = scales_at_ends(import.rig);
  std::vector<Bound> bounds;
  for (NodeId id = 0; id < axes.size(); ++id) {
    Node& node = import.rig.nodes[id];
    bounds.push_back(bind_under(node.parent == no_id ? Bound{} : bounds[node.parent], node, axes[id]));
    if (node.parent != no_id) node.bind_turn = turn_when_bound(node, axes[node.parent], axes[id]);
    // A Blender bone has no scale at rest, so needs no skin to say so.
    const bool is_blender_bone = import.program == Program::blender && import.models[id]->is_joint();
    const Vec3 on_screen = glm::abs(node.rest.scale);
    std::optional<Vec3> scale = is_blender_bone ? Vec3{1.0} : bounds.back().own_scale;
    const auto is_on_screen = [&] { return scale && is_near(*scale, on_screen, rest_scale_noise); };
    const bool is_squashed = is_off_rest(on_screen, Vec3{on_screen.x});
    if (is_on_screen()) {
      // Where nothing was bound, a squashed "bind pose" may be just the frame on screen again.
      if (!is_squashed) continue;
      scale.reset();
    }
    // A scale that the keys never come to is not their rest: the skeleton was resized after it was bound. In
    // Blender that is a pose like any other, unless it is so far off as to be a change of units.
    const Reach reach =
        is_blender_bone && import.rig.clips.empty() ? Reach{on_screen, on_screen} : reaches[id];
    if (scale && !reach.covers(*scale, is_blender_bone ? blender_slack : reach_slack)) scale.reset();
    if (!scale && import.rig.parts.empty() && is_off_rest(on_screen, Vec3{1.0}) &&
        is_frame_of_take(on_screen, reach)) {
      scale = rest_scale_in_takes(ends[id], reach);
    }
    if (!scale || (is_on_screen() && !is_squashed)) continue;
    node.bind_scale =
        (is_near(*scale, Vec3{1.0}, rest_scale_noise) ? Vec3{1.0} : *scale) * signs(node.rest.scale);
  }
}

}  // namespace riglint::fbx
