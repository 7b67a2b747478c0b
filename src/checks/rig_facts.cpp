#include "checks/rig_facts.hpp"

#include <algorithm>
#include <limits>

#include "simulate/player.hpp"
#include "simulate/skinning.hpp"

namespace riglint {
namespace {

/// Files hide a part with a scale of 0, 1e-12 or 0.001.
constexpr double hiding_scale = 0.002;

struct Box {
  Vec3 low{std::numeric_limits<double>::max()};
  Vec3 high{-std::numeric_limits<double>::max()};

  void add(const Box& other) { low = glm::min(low, other.low), high = glm::max(high, other.high); }
  [[nodiscard]] double size() const { return low.x <= high.x ? largest(high - low) : 0; }
};

/// Round what each node and its descendants move in the rest pose; round the nodes themselves with no mesh.
std::vector<Box> subtree_boxes(const RigFacts& facts) {
  const Rig& rig = facts.rig();
  const Pose pose = Player(rig, nullptr).pose(0, Held::everything());
  std::vector<Box> boxes(rig.nodes.size());
  Figure figure;
  figure.skin(facts.surface(), pose, Opacity::any);
  for (const Figure::Piece& piece : figure.pieces()) {
    const std::span<const Float4> points = figure.points(piece);
    for (std::size_t v = 0; v < points.size(); ++v) {
      const Vec3 p = figure.origin() + Vec3{points[v][0], points[v][1], points[v][2]};
      for_each_influence(*piece.part, *piece.mesh, v, [&](NodeId node, double weight) {
        if (weight >= 0.5 && is_finite(p)) boxes[node].add({p, p});
      });
    }
  }
  for (auto id = static_cast<NodeId>(rig.nodes.size()); id-- > 0;) {
    if (figure.empty()) boxes[id].add({pose.nodes[id].world.translation, pose.nodes[id].world.translation});
    if (rig.nodes[id].parent != no_id) boxes[rig.nodes[id].parent].add(boxes[id]);
  }
  return boxes;
}

}  // namespace

RigFacts::RigFacts(const Rig& rig) : rig_(rig), nodes_(rig.nodes.size()) {
  std::vector<ScaleSource> bound;
  for (NodeId id = 0; id < nodes_.size(); ++id) {
    if (rig.nodes[id].parent != no_id) nodes_[id].depth = nodes_[rig.nodes[id].parent].depth + 1;
    if (rig.nodes[id].bind_scale) bound.push_back({ScaleSource::Type::node, id});
  }
  rest_pose_held_ = Held::only(std::move(bound));
  find_what_nodes_move();
  find_hidden_nodes();
}

void RigFacts::find_what_nodes_move() {
  for (const Part& part : rig_.parts) {
    const Mesh& mesh = rig_.meshes[part.mesh];
    if (mesh.triangles.empty()) continue;
    has_geometry_ = true;
    has_swappable_parts_ |= part.shown_by != no_id || part.faded_by != no_id;
    if (part.joints.empty() || mesh.influence_starts.empty() ||
        std::ranges::adjacent_find(mesh.influence_starts) != mesh.influence_starts.end()) {
      nodes_[part.node].holds = true;
    }
    if (part.joints.empty()) continue;
    for (const Influence& influence : mesh.influences) {
      NodeFacts& joint = nodes_[part.joints[influence.joint].node];
      if (influence.weight != 0) joint.skins = joint.holds = true;
    }
  }
  for (auto id = static_cast<NodeId>(nodes_.size()); id-- > 0;) {
    nodes_[id].moves |= nodes_[id].holds;
    if (rig_.nodes[id].parent != no_id) nodes_[rig_.nodes[id].parent].moves |= nodes_[id].moves;
  }
}

/// A rest scale of 0.001 either hides a prop or turns millimetres into metres. What is left on screen tells
/// which.
void RigFacts::find_hidden_nodes() {
  std::vector<Box> boxes;
  Box whole;
  for (NodeId id = 0; id < nodes_.size(); ++id) {
    const Vec3& scale = rig_.nodes[id].rest_scale();
    const double size = largest_size(scale, rig_.dimensions);
    if (size > hiding_scale) {
      nodes_[id].shown_scale = size;
    } else {
      if (boxes.empty()) {
        boxes = subtree_boxes(*this);
        for (const Box& box : boxes) whole.add(box);
      }
      if (size > 1e-7 && boxes[id].size() >= 0.01 * whole.size()) nodes_[id].shown_scale = size;
    }
    if (is_hidden_by(id, scale)) hidden_at_rest_.push_back({ScaleSource::Type::node, id});
  }
}

bool RigFacts::is_hidden_by(NodeId node, const Vec3& scale) const {
  return smallest_size(scale, rig_.dimensions) <= hiding_scale * nodes_[node].shown_scale;
}

const Surface& RigFacts::surface() const {
  return surface_.get([this] { return Surface(rig_); });
}

double RigFacts::height() const {
  return height_.get([this] {
    const Pose pose = Player(rig_, nullptr).pose(0, Held::everything());
    Figure figure;
    figure.skin(surface(), pose);
    if (figure.empty()) figure.skin(surface(), pose, Opacity::any);
    Box box;
    if (!figure.empty()) box = {figure.low(), figure.high()};
    for (const NodePose& node : pose.nodes) {
      if (figure.empty() && is_finite(node.world)) box.add({node.world.translation, node.world.translation});
    }
    if (box.size() == 0) return 1.0;
    const double along_up = std::abs(glm::dot(box.high - box.low, rig_.up));
    return along_up > 1e-6 * box.size() ? along_up : box.size();
  });
}

}  // namespace riglint
