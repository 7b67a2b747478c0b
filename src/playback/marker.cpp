#include "playback/marker.hpp"

#include <algorithm>
#include <cmath>

#include "checks/registry.hpp"
#include "measure/figure_points.hpp"
#include "measure/scale_sources.hpp"

namespace riglint {
namespace {

/// Points that move by this share of the largest move have moved as far.
constexpr double as_far_share = 0.995;
/// A shift of less than this share of the height is under a pixel.
constexpr double least_drawn_share = 1e-3;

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

PartOutliner::PartOutliner(const RigFacts& facts, NodeId node)
    : in_part_(nodes_within(facts.rig(), node)), figure_(figure_or_skeleton(facts, node)) {
  const std::vector<NodeId> owners = point_owners(facts, figure_);
  for (std::size_t point = 0; point < owners.size(); ++point) {
    if (owners[point] != no_id && in_part_[owners[point]]) points_.push_back(point);
  }
  is_whole_figure_ = points_.size() == owners.size();
}

void PartOutliner::keep_to(const Part& part, std::span<const Vec3f> vertices) {
  faulty_part_ = &part;
  for (const Vec3f& at : vertices) faulty_vertices_.insert({at.x, at.y, at.z});
  is_whole_figure_ = false;
}

std::vector<std::uint32_t> PartOutliner::triangles_at_faulty_vertices(const WeldedMesh& mesh) const {
  const auto is_faulty = [&](std::uint32_t vertex) {
    const Float4 at = mesh.positions[mesh.position_per_influence ? mesh.influence_starts[vertex] : vertex];
    return faulty_vertices_.contains({at[0], at[1], at[2]});
  };
  std::vector<std::uint32_t> triangles;
  for (std::uint32_t index = 0; index < mesh.triangles.size(); ++index) {
    if (std::ranges::any_of(mesh.triangles[index], is_faulty)) triangles.push_back(index);
  }
  return triangles;
}

/// Those that follow the part at least half as closely as the closest do, so that a bone with only light
/// weights still shows.
const std::vector<std::uint32_t>& PartOutliner::triangles_of(const PosedMesh::Piece& piece) {
  const auto [entry, is_new] = triangles_.try_emplace(piece.part);
  if (!is_new || piece.mesh->vertex_count == 0) return entry->second;
  if (faulty_part_ != nullptr) {
    if (piece.part == faulty_part_) entry->second = triangles_at_faulty_vertices(*piece.mesh);
    return entry->second;
  }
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

Outlines PartOutliner::outlines(const PosedMesh& posed, const StageView& stage) {
  std::array<std::vector<ContourEdge>, 3> edges;
  for (const PosedMesh::Piece& piece : posed.pieces()) {
    for (const std::size_t view : stage.area_views()) {
      add_part_contour(*piece.mesh, posed.points(piece), triangles_of(piece), view_axes[view], edges[view]);
    }
  }
  return stage.outlines({edges[0], edges[1], edges[2]}, posed.origin());
}

Marker::Marker(const ClipRun& run, const Finding& finding, const Pose& worst_pose)
    : rig_(run.rig),
      node_(finding.node_id < rig_.nodes.size() ? finding.node_id : no_id),
      cause_(finding.cause_id),
      is_length_(finding.unit == "length") {
  const FindingKind& kind = kind_of(finding);
  if (node_ == no_id || (kind.highlight == Highlight::nothing && kind.second_pose == nullptr)) return;
  PartOutliner& part = part_.emplace(run.facts, node_);
  if (kind.highlight == Highlight::vertices && finding.subject.part < rig_.parts.size()) {
    part.keep_to(rig_.parts[finding.subject.part], finding.subject.vertices);
  }
  if (kind.highlight == Highlight::part_and_axes) {
    skewed_pair_ = most_skewed_pair(worst_pose.nodes[node_].world.linear);
  }
  is_outlined_ = kind.second_pose == nullptr || skewed_pair_.has_value() || !part.is_whole_figure();
}

Mark Marker::mark(Frame& frame, const StageView& stage) {
  Mark mark;
  const Pose& pose = frame.pose();
  if (is_in(rig_, cause_)) mark.pivot = stage.point(pivot_of(frame.played().facts(), pose, cause_));
  if (node_ == no_id) return mark;
  mark.node = stage.point(pose.drawn(node_).translation);
  if (part_ && is_outlined_) mark.part = part_->outlines(frame.played().mesh(), stage);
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

void Marker::compare(Frame& frame, Snapshot& second, const StageView& stage, Mark& mark) {
  if (!part_) return;
  const Figure& figure = part_->figure();
  const std::vector<std::size_t>& points = part_->points();
  if (is_outlined_) mark.second_part = part_->outlines(second.mesh(), stage);
  std::vector<Vec3> here;
  std::vector<Vec3> there;
  take_points(frame.played(), figure, here);
  take_points(second, figure, there);
  const auto moved = [&](std::size_t point) { return glm::distance(here[point], there[point]); };
  double farthest = 0;
  for (const std::size_t point : points) farthest = std::max(farthest, moved(point));
  if (farthest <= least_drawn_share * figure.height) return;
  // All of a foot slides alike, and the line belongs at its sole.
  const std::size_t lowest = *std::ranges::min_element(points, {}, [&](std::size_t point) {
    return moved(point) >= as_far_share * farthest ? glm::dot(here[point], rig_.up) : HUGE_VAL;
  });
  mark.shift = Shift{stage.point(here[lowest]), stage.point(there[lowest]),
                     is_length_ ? farthest : farthest / figure.height};
}

}  // namespace riglint
