#include "measure/rig_facts.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "simulate/keys.hpp"
#include "simulate/player.hpp"

namespace riglint {
namespace {

/// Files hide a part with a scale of 0, 1e-12 or 0.001.
constexpr double hiding_scale = 0.002;

struct Box {
  Vec3 low{std::numeric_limits<double>::max()};
  Vec3 high{-std::numeric_limits<double>::max()};

  void add(const Box& other) {
    low = glm::min(low, other.low);
    high = glm::max(high, other.high);
  }
  [[nodiscard]] double size() const { return low.x <= high.x ? largest(high - low) : 0; }
};

/// Round what each node and its descendants move in the rest pose; round the nodes themselves with no mesh.
std::vector<Box> subtree_boxes(const RigFacts& facts) {
  const Rig& rig = facts.rig();
  const Pose pose = Player(rig, nullptr).pose(0, Held::everything());
  std::vector<Box> boxes(rig.nodes.size());
  PosedMesh posed;
  posed.skin(facts.surface(), pose, Opacity::any);
  for (const PosedMesh::Piece& piece : posed.pieces()) {
    const std::span<const Float4> points = posed.points(piece);
    for (std::size_t v = 0; v < points.size(); ++v) {
      const Vec3 p = posed.origin() + Vec3{points[v][0], points[v][1], points[v][2]};
      for_each_influence(*piece.part, *piece.mesh, v, [&](NodeId node, double weight) {
        if (weight >= 0.5 && is_finite(p)) boxes[node].add({p, p});
      });
    }
  }
  for (auto id = static_cast<NodeId>(rig.nodes.size()); id-- > 0;) {
    if (posed.empty()) boxes[id].add({pose.nodes[id].world.translation, pose.nodes[id].world.translation});
    if (rig.nodes[id].parent != no_id) boxes[rig.nodes[id].parent].add(boxes[id]);
  }
  return boxes;
}

}  // namespace

RigFacts::RigFacts(const Rig& rig) : rig_(rig), nodes_(rig.nodes.size()) {
  for (NodeId id = 0; id < nodes_.size(); ++id) {
    if (rig.nodes[id].parent != no_id) nodes_[id].depth = nodes_[rig.nodes[id].parent].depth + 1;
  }
  find_what_nodes_move();
  find_hidden_nodes();
  std::vector<ScaleSource> bound;
  for (NodeId id = 0; id < nodes_.size(); ++id) {
    if (rig.nodes[id].bind_scale && !is_hidden_by(id, rig.nodes[id].rest.scale)) {
      bound.push_back({ScaleSource::Type::node, id});
    }
  }
  rest_pose_held_ = Held::only(std::move(bound));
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
    if (rig_.nodes[id].parent == no_id || !nodes_[id].moves) continue;
    nodes_[rig_.nodes[id].parent].moves = true;
    ++nodes_[rig_.nodes[id].parent].branches;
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
    bool is_shown = size > hiding_scale;
    if (!is_shown && size > 1e-7) {
      if (boxes.empty()) {
        boxes = subtree_boxes(*this);
        for (const Box& box : boxes) whole.add(box);
      }
      // Without its scale, a hidden prop would be about the size of the scene, and not several times that.
      is_shown = boxes[id].size() >= 3 * size * whole.size();
    }
    Vec3& limit = nodes_[id].hiding_scale = Vec3{hiding_scale * (is_shown ? size : 1)};
    // A card that is thin along one axis is there to be seen.
    const bool is_card = rig_.dimensions == 3 && glm::dot(glm::step(glm::abs(scale), limit), Vec3{1.0}) == 1;
    for (int axis = 0; axis < 3; ++axis) {
      if (axis >= rig_.dimensions || (is_card && std::abs(scale[axis]) <= limit[axis])) limit[axis] = -1;
    }
    if (is_hidden_by(id, rig_.nodes[id].rest.scale)) hidden_at_rest_.push_back({ScaleSource::Type::node, id});
  }
}

bool RigFacts::is_hidden_by(NodeId node, const Vec3& scale) const {
  return largest(nodes_[node].hiding_scale - glm::abs(scale)) >= 0;
}

bool RigFacts::find_hidden(const Pose& pose, std::vector<std::uint8_t>& hidden) const {
  hidden.resize(nodes_.size());
  bool any = false;
  for (NodeId id = 0; id < nodes_.size(); ++id) {
    const NodeId above = pose.nodes[id].scale_parent;
    const bool is_off =
        is_hidden_by(id, pose.values.nodes[id].scale) || (above != no_id && hidden[above] != 0);
    hidden[id] = is_off ? 1 : 0;
    any |= is_off;
  }
  return any;
}

std::optional<Vec2> RigFacts::vertical_span(const Pose& pose, const PosedMesh& posed,
                                            std::vector<std::uint8_t>& hidden,
                                            const PartSet& left_out) const {
  if (posed.empty()) return std::nullopt;
  const bool any_hidden = find_hidden(pose, hidden);
  if (!any_hidden && left_out.empty()) return posed.lowest(rig_.up) + Vec2{0, posed.extent(rig_.up)};
  std::optional<Vec2> span;
  for (const PosedMesh::Piece& piece : posed.pieces()) {
    if (piece.is_in(left_out)) continue;
    const std::span<const Float4> points = posed.points(piece);
    for (std::size_t v = 0; v < points.size(); ++v) {
      double off = 0;
      if (any_hidden) {
        for_each_influence(*piece.part, *piece.mesh, v,
                           [&](NodeId node, double weight) { off += weight * hidden[node]; });
      }
      const double height =
          glm::dot(posed.origin() + Vec3{points[v][0], points[v][1], points[v][2]}, rig_.up);
      if (off > 0.5 || std::isnan(height)) continue;
      span = span ? Vec2{std::min(span->x, height), std::max(span->y, height)} : Vec2{height};
    }
  }
  return span;
}

const Surface& RigFacts::surface() const {
  return surface_.get([this] { return Surface(rig_); });
}

double RigFacts::height() const {
  return height_.get([this] {
    Pose pose;
    PosedMesh posed;
    std::vector<std::uint8_t> hidden;
    // What is switched off at rest counts only where there is nothing else.
    for (const Held& held : {Held::all_but(hidden_at_rest_), Held::everything()}) {
      pose = Player(rig_, nullptr).pose(0, held);
      posed.skin(surface(), pose);
      if (posed.empty()) posed.skin(surface(), pose, Opacity::any);
      const std::optional<Vec2> span = vertical_span(pose, posed, hidden);
      if (span && span->y - span->x > 1e-6 * largest(posed.high() - posed.low())) return span->y - span->x;
    }
    Box box;
    if (!posed.empty()) box = {posed.low(), posed.high()};
    for (const NodePose& node : pose.nodes) {
      if (posed.empty() && is_finite(node.world)) box.add({node.world.translation, node.world.translation});
    }
    if (box.size() == 0) return 1.0;
    const double along_up = std::abs(glm::dot(box.high - box.low, rig_.up));
    return along_up > 1e-6 * box.size() ? along_up : box.size();
  });
}

void adopt_shown_scales(Rig& rig) {
  const RigFacts facts(rig);
  const std::vector<ScaleSource>& hidden = facts.hidden_at_rest();
  if (hidden.empty()) return;
  std::vector<std::vector<Vec3>> shown(hidden.size());
  Channels values;
  for (const Clip& clip : rig.clips) {
    for (const double time_s : {clip.start_s, clip.end_s}) {
      set_rest_values(rig, values);
      apply_keys(rig, clip, time_s, values);
      for (std::size_t i = 0; i < hidden.size(); ++i) {
        const Vec3& scale = values.nodes[hidden[i].index].scale;
        if (is_finite(scale) && !facts.is_hidden_by(hidden[i].index, scale)) shown[i].push_back(scale);
      }
    }
  }
  for (std::size_t i = 0; i < hidden.size(); ++i) {
    std::optional<Vec3>& bind_scale = rig.nodes[hidden[i].index].bind_scale;
    std::ranges::stable_sort(shown[i], {}, [](const Vec3& scale) { return glm::length(scale); });
    if (!bind_scale && !shown[i].empty()) bind_scale = shown[i][(shown[i].size() - 1) / 2];
  }
}

}  // namespace riglint
