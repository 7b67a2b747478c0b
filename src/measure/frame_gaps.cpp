#include "measure/frame_gaps.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace riglint {

GapBound::GapBound(const RigFacts& facts) : by_node_(facts.rig().nodes.size()) {
  const Figures& figures = facts.figures();
  for (const std::uint32_t index : facts.drawn_parts()) {
    const Figure& figure = figures.all[figures.by_part[index]];
    if (figure.is_scenery || !(figure.height > 0)) continue;
    const Part& part = facts.rig().parts[index];
    const WeldedMesh& mesh = facts.surface().meshes[part.mesh];
    const auto add = [&](std::uint32_t joint, const Vec3& in_mesh) {
      const Vec3 point = (joint == 0 ? part.node_from_mesh : part.joints[joint - 1].node_from_mesh) * in_mesh;
      Reach& reach = by_node_[joint == 0 ? part.node : part.joints[joint - 1].node];
      reach.height = reach.box.empty() ? figure.height : std::min(reach.height, figure.height);
      reach.box.add({point, point});
    };
    const auto add_vertex = [&](std::size_t vertex, const Vec3& offset) {
      const auto position = [&](std::size_t at) {
        return Vec3{mesh.positions[at][0], mesh.positions[at][1], mesh.positions[at][2]} + offset;
      };
      if (part.joints.empty() || mesh.influences.empty()) return add(0, position(vertex));
      for (std::uint32_t i = mesh.influence_starts[vertex]; i < mesh.influence_starts[vertex + 1]; ++i) {
        add(mesh.influences[i].joint, position(mesh.position_per_influence ? i : vertex));
      }
    };
    for (std::size_t vertex = 0; vertex < mesh.vertex_count; ++vertex) add_vertex(vertex, Vec3{0.0});
    if (mesh.position_per_influence) continue;
    for (const Morph& morph : mesh.morphs) {
      for (std::size_t i = 0; i < morph.indices.size(); ++i) add_vertex(morph.indices[i], morph.offsets[i]);
    }
  }
}

double GapBound::share_between(const Pose& a, const Pose& b, const Excerpt& excerpt) const {
  constexpr double weight_noise = 0.002;
  for (std::size_t i = 0; i < a.values.parameters.size(); ++i) {
    if (std::abs(a.values.parameters[i] - b.values.parameters[i]) > weight_noise) {
      return std::numeric_limits<double>::max();
    }
  }
  double most = 0;
  for (NodeId id = 0; id < a.nodes.size(); ++id) {
    const Reach& reach = by_node_[excerpt.in_scene(id)];
    if (reach.box.empty()) continue;
    const Affine apart{a.drawn(id).linear - b.drawn(id).linear,
                       a.drawn(id).translation - b.drawn(id).translation};
    const Vec3 half = (reach.box.high - reach.box.low) / 2.0;
    Vec3 move = glm::abs(apart * reach.box.middle());
    for (int axis = 0; axis < 3; ++axis) move += glm::abs(apart.linear[axis]) * half[axis];
    most = std::max(most, glm::length(move) / reach.height);
  }
  return most;
}

FrameGaps::FrameGaps(const Excerpt& excerpt, const ClipRun& run, const GapBound& bound, const Player& a,
                     const Player& b, double from_s)
    : run_(run), a_(run.facts, a), b_(run.facts, b), bounds_(run.timeline.size()), known_(bounds_.size()) {
  for (std::size_t index = 0; index < bounds_.size(); ++index) {
    if (run.timeline.time_s(index) < from_s) continue;
    take(index);
    bounds_[index] = bound.share_between(a_.pose(), b_.pose(), excerpt);
  }
}

void FrameGaps::take(std::size_t index) {
  a_.take(run_.timeline.time_s(index), run_.as_played());
  b_.take(run_.timeline.time_s(index), run_.as_played());
}

const Displacement& FrameGaps::at(std::size_t index) {
  std::optional<Displacement>& gap = known_[index];
  if (gap) return *gap;
  take(index);
  return gap.emplace(displacement(a_, b_).value_or(Displacement{}));
}

std::optional<std::size_t> FrameGaps::worst(double least_share) {
  std::vector<std::size_t> order(bounds_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t index) { return bounds_[index]; });
  std::optional<std::size_t> worst;
  for (const std::size_t index : order) {
    if (!is_over(index, least_share)) continue;
    worst = index;
    least_share = at(index).share_of_height;
  }
  return worst;
}

std::vector<FrameRange> FrameGaps::frames_over(double share) {
  std::vector<FrameRange> ranges;
  for (std::size_t index = 0; index < bounds_.size(); ++index) {
    if (!is_over(index, share)) continue;
    const int frame = run_.timeline.frame(index);
    if (ranges.empty() || ranges.back().last + 1 < frame) ranges.push_back({frame});
    ranges.back().last = frame;
  }
  return ranges;
}

NodeId FrameGaps::cause_at(std::size_t index) {
  const Displacement gap = at(index);
  take(index);
  // Of the vertex, were it fixed to this node.
  const auto move_by = [&](NodeId node) {
    if (node == no_id) return Vec3{0.0};
    const std::optional<Affine> node_from_world = inverse(a_.pose().drawn(node));
    return node_from_world ? b_.pose().drawn(node) * (*node_from_world * gap.in_a) - gap.in_a
                           : gap.in_b - gap.in_a;
  };
  NodeId cause = gap.node;
  double most = 0;
  for (NodeId node = gap.node; node != no_id; node = run_.rig.nodes[node].parent) {
    const double added = glm::distance(move_by(node), move_by(run_.rig.nodes[node].parent));
    if (added <= most) continue;
    most = added;
    cause = node;
  }
  return cause;
}

}  // namespace riglint
