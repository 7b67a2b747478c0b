#include "measure/resizing_shapes.hpp"

#include <algorithm>
#include <map>

#include "measure/keys_off_rest.hpp"
#include "measure/snapshot.hpp"

namespace riglint {
namespace {

/// A vertex that moves by less than this share of the height has stayed.
constexpr double staying_share = 0.005;
/// A resize moves at least this share of the surface. A squash about the base leaves the soles alone.
constexpr double least_surface_moved = 0.5;
/// The stretch must be one that can be seen at full weight...
constexpr double least_stretch = 0.04;
/// ...and leave at most this share of the squared movement unexplained, which allows for a bulge.
constexpr double most_unexplained = 0.3;

/// A figure in its rest pose, without some shapes and with them at full weight.
struct ShapeOffAndOn {
  ShapeOffAndOn(const RigFacts& facts, std::span<const ParameterId> parameters)
      : player(facts.rig(), nullptr), off(facts, player), on(facts, player) {
    Pose pose = player.pose(0, Held::everything());
    for (const ParameterId parameter : parameters) pose.values.parameters[parameter] = 0;
    off.take(pose);
    for (const ParameterId parameter : parameters) pose.values.parameters[parameter] = 1;
    on.take(pose);
  }

  /// Calls `visit(place, move, area)` for each corner of each triangle.
  template <typename Visit>
  void for_each_corner(const PartList& parts, Visit visit) {
    const PosedMesh& before = off.mesh(parts);
    const PosedMesh& after = on.mesh(parts);
    for (const PosedMesh::Piece& piece : before.pieces()) {
      for (const Triangle& t : piece.mesh->triangles) {
        const Vec3 first = before.point(piece, t[0]);
        const double area =
            glm::length(glm::cross(before.point(piece, t[1]) - first, before.point(piece, t[2]) - first));
        for (const std::uint32_t v : t) {
          const Vec3 move = after.point(piece, v) - before.point(piece, v);
          if (std::isfinite(area) && is_finite(move)) visit(before.point(piece, v), move, area);
        }
      }
    }
  }

  Player player;
  Snapshot off;
  Snapshot on;
};

double trace(const Mat3& m) { return m[0].x + m[1].y + m[2].z; }

/// The stretch, in the world, that best fits what the shapes do to the figure; or nothing if they do not
/// resize it. A least-squares fit, with each vertex weighed by its share of the surface.
std::optional<Mat3> fitted_stretch(const RigFacts& facts, const Figure& figure,
                                   std::span<const ParameterId> parameters) {
  ShapeOffAndOn shape(facts, parameters);
  double surface = 0;
  double moved = 0;
  Vec3 middle{0.0};
  Vec3 mean_move{0.0};
  shape.for_each_corner(figure.parts, [&](const Vec3& place, const Vec3& move, double area) {
    surface += area;
    moved += glm::length(move) > staying_share * figure.height ? area : 0;
    middle += area * place;
    mean_move += area * move;
  });
  if (!(surface > 0 && moved >= least_surface_moved * surface)) return std::nullopt;
  Mat3 spread{0.0};
  Mat3 move_by_place{0.0};
  double movement = 0;
  shape.for_each_corner(figure.parts, [&](Vec3 place, Vec3 move, double area) {
    place -= middle / surface;
    move -= mean_move / surface;
    spread += area * glm::outerProduct(place, place);
    move_by_place += area * glm::outerProduct(move, place);
    movement += area * glm::dot(move, move);
  });
  constexpr double flat_figure_thickness = 1e-9;
  const Mat3 fit = move_by_place * glm::inverse(spread + Mat3{flat_figure_thickness * trace(spread)});
  const Mat3 stretch = (fit + glm::transpose(fit)) / 2.0;
  const double unexplained =
      movement - 2 * trace(stretch * move_by_place) + trace(stretch * spread * stretch);
  if (!(unexplained <= most_unexplained * movement &&
        largest_size(principal_axes(stretch).factors, 3) >= least_stretch)) {
    return std::nullopt;
  }
  return stretch;
}

NodeId main_node_of(const RigFacts& facts, const Part& part) {
  const WeldedMesh& mesh = facts.surface().meshes[part.mesh];
  std::map<NodeId, double> weights{{part.node, 0}};
  for (std::size_t v = 0; v < mesh.vertex_count; ++v) {
    for_each_influence(part, mesh, v, [&](NodeId node, double weight) { weights[node] += weight; });
  }
  return std::ranges::max_element(weights, {}, &std::pair<const NodeId, double>::second)->first;
}

/// The morphs that a parameter drives and a clip keys, as parameter and part.
std::vector<std::pair<ParameterId, std::uint32_t>> keyed_shapes(const RigFacts& facts) {
  const Rig& rig = facts.rig();
  std::vector<bool> is_keyed(rig.parameters.size());
  for (const Clip& clip : rig.clips) mark_parameters_off_rest(rig, clip, is_keyed);
  std::vector<std::pair<ParameterId, std::uint32_t>> keyed;
  for (const std::uint32_t part : facts.drawn_parts()) {
    for (const ParameterId parameter : rig.parts[part].morph_parameters) {
      if (parameter != no_id && is_keyed[parameter] && rig.parameters[parameter].is_weight) {
        keyed.emplace_back(parameter, part);
      }
    }
  }
  return keyed;
}

}  // namespace

std::vector<ResizingShape> find_resizing_shapes(const RigFacts& facts) {
  const Rig& rig = facts.rig();
  // A body and a head that are separate meshes each have a shape of the same name, and resize together.
  std::map<std::pair<std::uint32_t, std::string_view>, std::map<ParameterId, std::uint32_t>> namesakes;
  for (const auto& [parameter, part] : keyed_shapes(facts)) {
    namesakes[{facts.figures().by_part[part], source_name(rig, {ScaleSource::Type::morph, parameter})}]
        .emplace(parameter, part);
  }
  std::vector<ResizingShape> shapes;
  for (const auto& [key, parts] : namesakes) {
    std::vector<ParameterId> parameters;
    for (const auto& [parameter, part] : parts) parameters.push_back(parameter);
    const std::optional<Mat3> stretch = fitted_stretch(facts, facts.figures().all[key.first], parameters);
    if (!stretch) continue;
    const Pose rest = Player(rig, nullptr).pose(0, Held::everything());
    for (const auto& [parameter, part] : parts) {
      const NodeId node = main_node_of(facts, rig.parts[part]);
      const Mat3& turn = rest.nodes[node].turn;
      shapes.push_back({parameter, node, glm::transpose(turn) * *stretch * turn});
    }
  }
  std::ranges::sort(shapes, {}, &ResizingShape::parameter);
  return shapes;
}

Vec3 shift_per_weight(const RigFacts& facts, const ResizingShape& shape, const NodePoint& point) {
  const Figure* figure = facts.figures().of(shape.node);
  if (figure == nullptr || figure != facts.figures().of(point.node)) return Vec3{0.0};
  ShapeOffAndOn shown(facts, {&shape.parameter, 1});
  const Pose& rest = shown.off.pose();
  const Mat3& turn = rest.nodes[shape.node].turn;
  const Vec3 at = rest.drawn(point);
  double nearest = HUGE_VAL;
  Vec3 shift{0.0};
  shown.for_each_corner(figure->parts, [&](const Vec3& place, const Vec3& move, double /*area*/) {
    if (glm::distance(place, at) >= nearest) return;
    nearest = glm::distance(place, at);
    const bool is_shaped = move != Vec3{0.0};
    shift = is_shaped ? move + turn * shape.stretch_per_weight * glm::transpose(turn) * (at - place) : move;
  });
  const std::optional<Affine> node_from_world = inverse(rest.drawn(point.node));
  return node_from_world ? node_from_world->linear * shift : Vec3{0.0};
}

}  // namespace riglint
