#include "measure/resizing_shapes.hpp"

#include <algorithm>
#include <map>

#include "measure/keys_off_rest.hpp"
#include "measure/rig_facts.hpp"
#include "simulate/player.hpp"
#include "simulate/timeline.hpp"

namespace riglint {
namespace {

/// A vertex that moves by less than this share of the height has stayed.
constexpr double staying_share = 0.005;
/// A resize moves at least this share of the surface. A squash about the base leaves the soles alone.
constexpr double least_surface_moved = 0.5;
/// The stretch must be one that can be seen at full weight...
constexpr double least_shape_stretch = 0.04;
/// ...and leave at most this share of the squared movement unexplained, which allows for a bulge.
constexpr double most_unexplained = 0.3;

/// A clip that passes through at least this many shapes in turn is a baked performance...
constexpr std::size_t least_performed_shapes = 4;
/// ...if their weights sum to 1, give or take this, on nearly every frame.
constexpr double performance_slack = 0.05;
constexpr double least_performed_frames_share = 0.8;

/// A figure in its rest pose, without some shapes and with them at full weight.
struct ShapeOffAndOn {
  /// `rest` is left as it was.
  ShapeOffAndOn(const RigFacts& facts, const Figure& figure, std::span<const ParameterId> parameters,
                Pose& rest) {
    const auto skin = [&](PosedMesh& mesh, double weight) {
      for (const ParameterId parameter : parameters) rest.values.parameters[parameter] = weight;
      mesh.skin(facts.surface(), rest, figure.parts, Opacity::visible);
    };
    skin(before, 0);
    skin(after, 1);
    for (const ParameterId parameter : parameters) {
      rest.values.parameters[parameter] = facts.rig().parameters[parameter].rest;
    }
  }

  /// Calls `visit(place, move, area)` for each corner of each triangle.
  template <typename Visit>
  void for_each_corner(Visit visit) const {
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

  PosedMesh before;
  PosedMesh after;
};

double trace(const Mat3& m) { return m[0].x + m[1].y + m[2].z; }

/// The stretch, in the world, that best fits what the shapes do to the figure; or nothing if they do not
/// resize it. A least-squares fit, with each vertex weighed by its share of the surface.
std::optional<Mat3> fitted_stretch(const RigFacts& facts, const Figure& figure,
                                   std::span<const ParameterId> parameters, Pose& rest) {
  const ShapeOffAndOn shape(facts, figure, parameters, rest);
  double surface = 0;
  double moved = 0;
  Vec3 middle{0.0};
  Vec3 mean_move{0.0};
  shape.for_each_corner([&](const Vec3& place, const Vec3& move, double area) {
    surface += area;
    moved += glm::length(move) > staying_share * figure.height ? area : 0;
    middle += area * place;
    mean_move += area * move;
  });
  if (!(surface > 0 && moved >= least_surface_moved * surface)) return std::nullopt;
  Mat3 spread{0.0};
  Mat3 move_by_place{0.0};
  double movement = 0;
  shape.for_each_corner([&](Vec3 place, Vec3 move, double area) {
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
        largest_size(principal_axes(stretch).factors, 3) >= least_shape_stretch)) {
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

/// A shape's weight, and its part.
using KeyedShape = std::pair<ParameterId, std::uint32_t>;

void add_if_resizing(const RigFacts& facts, const Figure& figure,
                     const std::map<ParameterId, std::uint32_t>& together, Pose& rest,
                     std::map<ParameterId, ResizingShape>& found) {
  std::vector<ParameterId> parameters;
  parameters.reserve(together.size());
  for (const auto& [parameter, part] : together) parameters.push_back(parameter);
  const std::optional<Mat3> stretch = fitted_stretch(facts, figure, parameters, rest);
  if (!stretch) return;
  for (const auto& [parameter, part] : together) {
    const NodeId node = main_node_of(facts, facts.rig().parts[part]);
    const Mat3& turn = rest.nodes[node].turn;
    found[parameter] = {parameter, node, glm::transpose(turn) * *stretch * turn};
  }
}

/// Through all clips, in order.
std::vector<std::vector<double>> key_values_by_parameter(const Rig& rig) {
  std::vector<std::vector<double>> values(rig.parameters.size());
  for (const Clip& clip : rig.clips) {
    for (const Track& track : clip.tracks) {
      for (std::size_t i = 0; track.property == Property::parameter && i < track.curve.values.size(); ++i) {
        values[track.target + i % track.curve.width].push_back(track.curve.values[i]);
      }
    }
  }
  return values;
}

bool sum_to_one(const Rig& rig, const Clip& clip, std::span<const ParameterId> shapes) {
  const Timeline timeline(clip);
  std::vector<double> weights(rig.parameters.size());
  double frames = 0;
  for (std::size_t index = 0; index < timeline.size(); ++index) {
    for (const Track& track : clip.tracks) {
      if (track.property != Property::parameter) continue;
      evaluate(track.curve, timeline.time_s(index),
               std::span(weights).subspan(track.target, track.curve.width));
    }
    double sum = 0;
    for (const ParameterId shape : shapes) sum += weights[shape];
    frames += std::abs(sum - 1) <= performance_slack ? 1 : 0;
  }
  return frames >= least_performed_frames_share * static_cast<double>(timeline.size());
}

/// By parameter. Each shape of a baked performance is a pose, and no scale, however squashed it may be.
std::vector<bool> performed_shapes(const Rig& rig) {
  std::vector<bool> is_performed(rig.parameters.size());
  std::vector<const Part*> parts;
  for (const Part& part : rig.parts) {
    if (part.morph_parameters.size() >= least_performed_shapes) parts.push_back(&part);
  }
  for (std::size_t clip = 0; clip < rig.clips.size() && !parts.empty(); ++clip) {
    std::vector<bool> is_keyed(rig.parameters.size());
    mark_parameters_off_rest(rig, rig.clips[clip], is_keyed);
    for (const Part* part : parts) {
      std::vector<ParameterId> shapes = part->morph_parameters;
      std::erase_if(shapes, [&](ParameterId id) {
        return id == no_id || !is_keyed[id] || !rig.parameters[id].is_weight;
      });
      shapes.erase(std::unique(shapes.begin(), shapes.end()), shapes.end());
      if (shapes.size() < least_performed_shapes || !sum_to_one(rig, rig.clips[clip], shapes)) continue;
      for (const ParameterId shape : shapes) is_performed[shape] = true;
    }
  }
  return is_performed;
}

std::vector<KeyedShape> keyed_shapes(const RigFacts& facts) {
  const Rig& rig = facts.rig();
  std::vector<bool> is_keyed(rig.parameters.size());
  for (const Clip& clip : rig.clips) mark_parameters_off_rest(rig, clip, is_keyed);
  const std::vector<bool> is_performed = performed_shapes(rig);
  std::vector<KeyedShape> keyed;
  for (const std::uint32_t part : facts.drawn_parts()) {
    for (const ParameterId parameter : rig.parts[part].morph_parameters) {
      if (parameter != no_id && is_keyed[parameter] && !is_performed[parameter] &&
          rig.parameters[parameter].is_weight) {
        keyed.emplace_back(parameter, part);
      }
    }
  }
  return keyed;
}

}  // namespace

std::vector<ResizingShape> find_resizing_shapes(const RigFacts& facts) {
  const Rig& rig = facts.rig();
  std::vector<KeyedShape> left = keyed_shapes(facts);
  if (left.empty()) return {};
  Pose rest = Player(rig, nullptr).pose(0, FrozenScales::everything());
  std::map<ParameterId, ResizingShape> found;
  const auto try_groups = [&](auto group_of) {
    std::map<std::pair<std::uint32_t, decltype(group_of(0))>, std::map<ParameterId, std::uint32_t>> groups;
    for (const auto& [parameter, part] : left) {
      groups[{facts.figures().by_part[part], group_of(parameter)}].emplace(parameter, part);
    }
    for (const auto& [key, parts] : groups) {
      add_if_resizing(facts, facts.figures().all[key.first], parts, rest, found);
    }
    std::erase_if(left, [&](const KeyedShape& shape) { return found.contains(shape.first); });
  };
  // A body and a head that are separate meshes resize together, by shapes that share a name or their keys.
  try_groups([&](ParameterId parameter) {
    return std::string_view(source_name(rig, {ScaleSource::Type::morph, parameter}));
  });
  if (left.size() > 1) {
    const std::vector<std::vector<double>> keys = key_values_by_parameter(rig);
    std::map<std::vector<double>, std::size_t> counts;
    for (const KeyedShape& shape : left) ++counts[keys[shape.first]];
    std::erase_if(left, [&](const KeyedShape& shape) { return counts[keys[shape.first]] == 1; });
    try_groups([&](ParameterId parameter) { return keys[parameter]; });
  }
  std::vector<ResizingShape> shapes;
  shapes.reserve(found.size());
  for (const auto& [parameter, shape] : found) shapes.push_back(shape);
  return shapes;
}

Vec3 shift_per_weight(const RigFacts& facts, const ResizingShape& shape, const NodePoint& point) {
  const Figure* figure = facts.figures().of(shape.node);
  if (figure == nullptr || figure != facts.figures().of(point.node)) return Vec3{0.0};
  Pose rest = Player(facts.rig(), nullptr).pose(0, FrozenScales::everything());
  const ShapeOffAndOn shown(facts, *figure, {&shape.parameter, 1}, rest);
  const Mat3& turn = rest.nodes[shape.node].turn;
  const Vec3 at = rest.drawn(point);
  double nearest = HUGE_VAL;
  Vec3 shift{0.0};
  shown.for_each_corner([&](const Vec3& place, const Vec3& move, double /*area*/) {
    if (glm::distance(place, at) >= nearest) return;
    nearest = glm::distance(place, at);
    const bool is_shaped = move != Vec3{0.0};
    shift = is_shaped ? move + turn * shape.stretch_per_weight * glm::transpose(turn) * (at - place) : move;
  });
  const std::optional<Affine> node_from_world = inverse(rest.drawn(point.node));
  return node_from_world ? node_from_world->linear * shift : Vec3{0.0};
}

}  // namespace riglint
