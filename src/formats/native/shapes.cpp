#include "formats/native/shapes.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "formats/native/fields.hpp"
#include "formats/primitives.hpp"
#include "simulate/player.hpp"
#include "support/capacity.hpp"

namespace riglint::native {
namespace {

/// Cutting a concave outline into triangles takes more than linear time.
constexpr capacity::Limit outline_corners{2'000, "corners in a polygon or face"};

constexpr std::array<std::string_view, 5> shape_kinds{"polygon", "box", "ellipse", "ellipsoid", "mesh"};

JsonValue corners_of(JsonValue outline) {
  require_capacity(static_cast<double>(list_of(outline, 3, "corner").size()), outline_corners, outline);
  return outline;
}

/// Whether c and d lie on opposite sides of the line through a and b.
bool straddles(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d) {
  return glm::cross(b - a, c - a).z * glm::cross(b - a, d - a).z < 0;
}

/// An outline that crosses itself has no one inside, and is nearly always two corners in the wrong order.
void refuse_crossing(JsonValue json, const std::vector<Vec3f>& points) {
  for (std::size_t i = 0; i + 2 < points.size(); ++i) {
    for (std::size_t j = i + 2; j < points.size(); ++j) {
      const Vec3 a = points[i], b = points[i + 1], c = points[j], d = points[(j + 1) % points.size()];
      if (!straddles(a, b, c, d) || !straddles(c, d, a, b)) continue;
      json.fail(fmt::format("the outline crosses itself, on the edges that leave corners {} and {}", i, j));
    }
  }
}

Mesh read_polygon(JsonValue json) {
  Mesh mesh;
  for (const JsonValue corner : corners_of(json)) mesh.positions.emplace_back(read_vector(corner, 2));
  refuse_crossing(json, mesh.positions);
  // Many tools close an outline by repeating its first corner.
  mesh.positions.erase(std::unique(mesh.positions.begin(), mesh.positions.end()), mesh.positions.end());
  if (mesh.positions.front() == mesh.positions.back()) mesh.positions.pop_back();
  if (mesh.positions.size() < 3) json.fail("a polygon needs three different corners");
  std::vector<std::uint32_t> corners(mesh.positions.size());
  std::iota(corners.begin(), corners.end(), 0);
  triangulate(mesh.positions, corners, mesh.triangles);
  return mesh;
}

/// One positive number for each of `count` axes, or one for all. Any other axis gets 1.
Vec3 read_sizes(JsonValue json, int count) {
  const Vec3 sizes =
      json.is_number() || count == 3 ? read_scale(json, count) : read_vector(json, 2) + Vec3{0, 0, 1};
  for (int axis = 0; axis < count; ++axis) read_positive(json.is_number() ? json : json[axis]);
  return sizes;
}

/// The member that says what a shape is.
JsonValue kind_of(JsonValue shape) {
  std::optional<JsonValue> kind;
  for (const JsonValue member : shape) {
    if (std::ranges::find(shape_kinds, member.key()) == shape_kinds.end()) continue;
    if (kind) member.fail(fmt::format("this shape is already a {}; list several in \"shapes\"", kind->key()));
    kind = member;
  }
  if (!kind) shape.fail(R"(a shape needs one of "polygon", "box", "ellipse", "ellipsoid" or "mesh")");
  return *kind;
}

void expect_one_each(JsonValue list, std::string_view noun, std::size_t vertices) {
  if (list_of(list, 0, noun).size() == vertices) return;
  list.fail(fmt::format("expected one {} for each vertex, {} in all, found {}", noun, vertices, list.size()));
}

class ShapeReader {
 public:
  ShapeReader(const NodeNames& names, Rig& rig) : names_(names), rig_(rig) {}

  void add(JsonValue shape, NodeId node) {
    std::vector<std::string_view> keys(shape_kinds.begin(), shape_kinds.end());
    keys.insert(keys.end(), {"offset", "outline"});
    expect_keys(shape, keys);
    Part part{.node = node};
    part.node_from_mesh.translation = point_or_origin(shape, "offset", rig_.dimensions);
    if (const auto outline = shape.find("outline")) {
      expect_keys(*outline, {"width", "scales"});
      part.outline = {read_positive(outline->at("width")), outline->boolean_or("scales", true)};
    }
    const JsonValue json = kind_of(shape);
    if (json.key() == "polygon") {
      part.mesh = keep(read_polygon(json));
    } else if (json.key() == "mesh") {
      part.mesh = keep(read_mesh(json, part));
    } else if (json.key() == "box") {
      show(rig_.dimensions == 2 ? unit_square : unit_cube, read_sizes(json, rig_.dimensions) / 2.0, part);
    } else if (json.key() == "ellipse") {
      show(unit_disc, read_sizes(json, 2), part);
    } else {
      if (rig_.dimensions == 2) json.fail(R"(an ellipsoid needs "dimensions": 3; in 2D, use "ellipse")");
      show(unit_sphere, read_sizes(json, 3), part);
    }
    rig_.parts.push_back(std::move(part));
  }

 private:
  using Primitive = Mesh (*)();

  std::uint32_t keep(Mesh mesh) {
    rig_.meshes.push_back(std::move(mesh));
    return static_cast<std::uint32_t>(rig_.meshes.size() - 1);
  }

  /// All shapes of one kind share a mesh, so that a line of text never costs thousands of vertices.
  void show(Primitive primitive, const Vec3& radii, Part& part) {
    if (!primitives_.contains(primitive)) primitives_[primitive] = keep(primitive());
    part.mesh = primitives_[primitive];
    part.node_from_mesh.linear = scale_columns(Mat3{1.0}, radii);
  }

  Mesh read_mesh(JsonValue json, Part& part) {
    expect_keys(json, {"vertices", "faces", "weights", "morphs"});
    Mesh mesh;
    for (const JsonValue vertex : list_of(json.at("vertices"), 3, "point")) {
      mesh.positions.emplace_back(read_point(vertex, rig_.dimensions));
    }
    std::vector<std::uint32_t> corners;
    for (const JsonValue face : list_of(json.at("faces"), 1, "face")) {
      corners.clear();
      for (const JsonValue corner : corners_of(face)) {
        corners.push_back(static_cast<std::uint32_t>(corner.index(mesh.positions.size(), "vertex")));
      }
      triangulate(mesh.positions, corners, mesh.triangles);
    }
    if (const auto weights = json.find("weights")) read_weights(*weights, mesh, part);
    for (const JsonValue morph : json.array_or_empty("morphs")) {
      mesh.morphs.push_back(read_morph(morph, mesh.positions.size()));
      part.morph_parameters.push_back(weight_of(morph, part.node));
    }
    return mesh;
  }

  void read_weights(JsonValue list, Mesh& mesh, Part& part) {
    expect_one_each(list, "weight set", mesh.positions.size());
    std::map<NodeId, std::uint32_t> joints;
    mesh.influence_starts.push_back(0);
    for (const JsonValue weights : list) {
      if (!weights.is_object()) {
        weights.fail(R"(expected weights by node, such as {"arm": 0.7, "hand": 0.3})");
      }
      double total = 0;
      for (const JsonValue weight : weights) total += read_number(weight, 0);
      for (const JsonValue weight : weights) {
        const NodeId node = names_.at(weight.key(), weight);
        if (weight.number() == 0) continue;
        const auto [joint, is_new] = joints.emplace(node, static_cast<std::uint32_t>(part.joints.size()));
        if (is_new) part.joints.push_back(bind(node, part, weight));
        mesh.influences.push_back({joint->second, static_cast<float>(weight.number() / total)});
      }
      mesh.influence_starts.push_back(static_cast<std::uint32_t>(mesh.influences.size()));
    }
    // A vertex with no weights follows the shape's node, which is meant if that is a bone of the same limb.
    const auto is_of_limb = [&](const Joint& joint) {
      return is_within(rig_, joint.node, part.node) || is_within(rig_, part.node, joint.node);
    };
    if (part.joints.empty() || std::ranges::any_of(part.joints, is_of_limb)) return;
    for (std::uint32_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
      if (mesh.influence_starts[vertex] == mesh.influence_starts[vertex + 1]) {
        mesh.odd_sums.push_back({vertex, 0});
      }
    }
  }

  /// The rest pose comes from the simulator: a second account of the inherit modes could disagree with it.
  Joint bind(NodeId node, const Part& part, JsonValue place) {
    if (!rest_) rest_ = Player(rig_, nullptr).pose(0);
    const std::optional<Affine> node_from_world = inverse(rest_->nodes[node].world);
    if (!node_from_world) {
      place.fail(fmt::format("cannot bind to \"{}\": its scale or skew flattens it in the rest pose",
                             rig_.nodes[node].name));
    }
    return {node, *node_from_world * rest_->nodes[part.node].world * part.node_from_mesh};
  }

  [[nodiscard]] Morph read_morph(JsonValue json, std::size_t vertices) const {
    expect_keys(json, {"name", "offsets", "indices", "weight"});
    const JsonValue offsets = json.at("offsets");
    const auto indices = json.find("indices");
    expect_one_each(offsets, "offset", indices ? list_of(*indices, 0, "vertex number").size() : vertices);
    Morph morph;
    for (std::size_t i = 0; i < offsets.size(); ++i) {
      morph.indices.push_back(
          static_cast<std::uint32_t>(indices ? (*indices)[i].index(vertices, "vertex") : i));
      morph.offsets.emplace_back(read_point(offsets[i], rig_.dimensions));
    }
    return morph;
  }

  /// Morphs of one name on one node share a weight.
  ParameterId weight_of(JsonValue morph, NodeId node) {
    const std::string name = read_name(morph.at("name"));
    const auto weight = morph.find("weight");
    const double rest = weight ? read_number(*weight) : 0;
    const auto [known, is_new] = morph_weights_.try_emplace({node, name});
    if (is_new) known->second = add_parameter(rig_, {rig_.nodes[node].name, name, rest});
    if (rig_.parameters[known->second].rest != rest) {
      morph.fail(fmt::format("this node already has a morph \"{}\", with another weight", name));
    }
    return known->second;
  }

  const NodeNames& names_;
  Rig& rig_;
  std::map<Primitive, std::uint32_t> primitives_;
  std::map<std::pair<NodeId, std::string>, ParameterId> morph_weights_;
  std::optional<Pose> rest_;
};

}  // namespace

void read_shapes(JsonValue nodes, const NodeNames& names, Rig& rig) {
  ShapeReader reader(names, rig);
  for (NodeId id = 0; id < rig.nodes.size(); ++id) {
    const JsonValue node = nodes[rig.nodes[id].place.index];
    if (const auto shape = node.find("shape")) {
      if (shape->is_array()) shape->fail(R"("shape" holds one shape; list several in "shapes")");
      reader.add(*shape, id);
    }
    for (const JsonValue shape : node.array_or_empty("shapes")) reader.add(shape, id);
  }
}

}  // namespace riglint::native
