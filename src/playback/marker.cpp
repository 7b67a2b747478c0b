#include "playback/marker.hpp"

#include <algorithm>
#include <cmath>

#include "checks/registry.hpp"
#include "measure/scale_sources.hpp"

namespace riglint {
namespace {

/// The rig was read a second time to be drawn, and the file may have changed in between.
bool is_in(const Rig& rig, ScaleSource source) {
  if (source.type == ScaleSource::Type::deformer) return source.index < rig.deformers.size();
  if (source.type == ScaleSource::Type::morph) return false;  // it has no pivot to draw
  return source.index < (source.type == ScaleSource::Type::node ? rig.nodes.size() : rig.constraints.size());
}

/// NaN where an axis has no length.
double cosine_between(const Mat3& axes, const std::array<int, 2>& pair) {
  return glm::dot(glm::normalize(axes[pair[0]]), glm::normalize(axes[pair[1]]));
}

std::array<int, 2> most_skewed_pair(const Mat3& axes) {
  std::array<int, 2> worst{0, 1};
  double most = 0;
  for (const std::array<int, 2>& pair : view_axes) {
    if (const double lean = std::abs(cosine_between(axes, pair)); lean > most) {
      most = lean;
      worst = pair;
    }
  }
  return worst;
}

/// Adds the edges that do not cancel when some of a mesh's triangles each run counter-clockwise.
void add_part_contour(const WeldedMesh& mesh, std::span<const Float4> points,
                      std::span<const std::uint32_t> triangles, const std::array<int, 2>& axes,
                      std::vector<ContourEdge>& edges) {
  if (triangles.empty()) return;
  const auto x = [&](std::uint32_t v) { return points[v][axes[0]]; };
  const auto y = [&](std::uint32_t v) { return points[v][axes[1]]; };
  std::vector<int> facing(mesh.triangles.size());
  for (const std::uint32_t index : triangles) {
    const Triangle& t = mesh.triangles[index];
    const float turn = (x(t[1]) - x(t[0])) * (y(t[2]) - y(t[0])) - (y(t[1]) - y(t[0])) * (x(t[2]) - x(t[0]));
    if (std::isfinite(turn)) facing[index] = turn > 0 ? 1 : -1;
  }
  for (std::size_t e = 0; e < mesh.edges.size(); ++e) {
    const WeldedMesh::EdgeSides& sides = mesh.edge_sides[e];
    const int weight = facing[sides.left] - (e < mesh.shared_edge_count ? facing[sides.right] : 0);
    const WeldedMesh::Edge& edge = mesh.edges[e];
    if (weight != 0) edges.push_back({x(edge.from), y(edge.from), x(edge.to), y(edge.to), weight});
  }
}

}  // namespace

Marker::Marker(const ClipRun& run, const Finding& finding, const Pose& worst_pose)
    : rig_(run.rig),
      node_(finding.node_id < rig_.nodes.size() ? finding.node_id : no_id),
      cause_(finding.cause_id) {
  if (node_ == no_id) return;
  const Highlight highlight = kind_of(finding).highlight;
  if (highlight == Highlight::nothing) return;
  if (highlight == Highlight::part_and_axes) {
    skewed_pair_ = most_skewed_pair(worst_pose.nodes[node_].world.linear);
  }
  in_part_ = nodes_within(rig_, node_);
}

/// Those that follow the part at least half as closely as the closest do, so that a bone with only light
/// weights still shows.
const std::vector<std::uint32_t>& Marker::triangles_of(const PosedMesh::Piece& piece) {
  const auto [entry, is_new] = triangles_.try_emplace(piece.part);
  if (!is_new || piece.mesh->vertex_count == 0) return entry->second;
  std::vector<double> weights(piece.mesh->vertex_count);
  for (std::size_t v = 0; v < weights.size(); ++v) {
    for_each_influence(*piece.part, *piece.mesh, v, [&](NodeId node, double weight) {
      if (node != no_id && in_part_[node]) weights[v] += weight;
    });
  }
  const double least = std::max(0.1, std::ranges::max(weights) / 2);
  for (std::uint32_t index = 0; index < piece.mesh->triangles.size(); ++index) {
    const Triangle& t = piece.mesh->triangles[index];
    if (weights[t[0]] + weights[t[1]] + weights[t[2]] >= 3 * least) entry->second.push_back(index);
  }
  return entry->second;
}

Outlines Marker::part_outlines(const PosedMesh& posed, const StageView& stage) {
  std::array<std::vector<ContourEdge>, 3> edges;
  for (const PosedMesh::Piece& piece : posed.pieces()) {
    for (const std::size_t view : stage.area_views()) {
      add_part_contour(*piece.mesh, posed.points(piece), triangles_of(piece), view_axes[view], edges[view]);
    }
  }
  return stage.outlines({edges[0], edges[1], edges[2]}, posed.origin());
}

Mark Marker::mark(Frame& frame, const StageView& stage) {
  Mark mark;
  const Pose& pose = frame.pose();
  if (is_in(rig_, cause_)) mark.pivot = stage.point(pivot_of(frame.played().facts(), pose, cause_));
  if (node_ == no_id) return mark;
  mark.node = stage.point(pose.drawn(node_).translation);
  if (!in_part_.empty()) mark.part = part_outlines(frame.played().mesh(), stage);
  if (!skewed_pair_) return mark;
  const Mat3& axes = pose.nodes[node_].world.linear;
  const std::array<int, 2>& pair = *skewed_pair_;
  if (const double cosine = cosine_between(axes, pair); std::isfinite(cosine)) {
    mark.axes = SkewedAxes{
        pair,
        {stage.direction(glm::normalize(axes[pair[0]])), stage.direction(glm::normalize(axes[pair[1]]))},
        std::acos(std::clamp(cosine, -1.0, 1.0)) / to_radians(1)};
  }
  return mark;
}

}  // namespace riglint
