#include "compare/compare_faces.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <span>
#include <tuple>

#include "support/disjoint_sets.hpp"

namespace riglint {
namespace {

using PartsOfSides = std::set<std::pair<std::size_t, std::uint32_t>>;

struct Face {
  Triangle corners;  // by their shared numbers, rising
  std::uint32_t part;
  std::uint8_t side;
  bool is_reversed;  // its front is where the corners run clockwise
};

/// One number for a vertex and its nearest partners, on both sides: that of an old vertex among them.
class SharedVertices {
 public:
  SharedVertices(const Versions& versions, const Both<std::vector<PartMatch>>& matches,
                 const Pose& old_rest) {
    std::uint32_t count = 0;
    for (const std::size_t side : both_sides) {
      for (const Part& part : versions.rig(side).parts) {
        first_of_[side].push_back(count);
        count += static_cast<std::uint32_t>(versions.facts(side).surface().meshes[part.mesh].vertex_count);
      }
      first_of_[side].push_back(count);
    }
    DisjointSets sets(count);
    std::vector<bool> has_partner(count);
    const auto join = [&](std::uint32_t a, std::uint32_t b) {
      sets.join(std::min(sets.find(a), sets.find(b)), std::max(sets.find(a), sets.find(b)));
      has_partner[a] = has_partner[b] = true;
    };
    for (const std::size_t side : both_sides) {
      const std::vector<std::uint32_t>& others = first_of_[other_side(side)];
      for (const PartMatch& match : matches[side]) {
        const std::uint32_t first = first_of_[side][match.part];
        for (std::uint32_t v = 0; first + v < first_of_[side][match.part + 1]; ++v) {
          if (match.in_order_with != no_id) {
            join(first + v, others[match.in_order_with] + v);
          } else if (const auto partners = match.partners_of(v); !partners.empty()) {
            join(first + v, others[partners.front().part] + partners.front().index);
          }
        }
      }
    }
    for (std::uint32_t i = 0; i < count; ++i) numbers_.push_back(has_partner[i] ? sets.find(i) : no_id);
    posed_.skin(versions.facts(old_side).surface(), old_rest, Opacity::even_swapped_out);
  }

  [[nodiscard]] std::size_t count() const { return first_of_[old_side].back(); }
  /// `no_id` for a vertex with no partner.
  [[nodiscard]] std::uint32_t number(std::size_t side, std::uint32_t part, std::uint32_t vertex) const {
    return numbers_[first_of_[side][part] + vertex];
  }
  [[nodiscard]] std::uint32_t old_part(std::uint32_t number) const {
    return static_cast<std::uint32_t>(piece_of(number).part_index);
  }
  /// In the old rig's rest pose.
  [[nodiscard]] Vec3 place(std::uint32_t number) const {
    const PosedMesh::Piece& piece = piece_of(number);
    return posed_.point(piece, number - first_of_[old_side][piece.part_index]);
  }

 private:
  [[nodiscard]] const PosedMesh::Piece& piece_of(std::uint32_t number) const {
    return *std::prev(std::ranges::upper_bound(
        posed_.pieces(), number, {},
        [&](const PosedMesh::Piece& piece) { return first_of_[old_side][piece.part_index]; }));
  }

  Both<std::vector<std::uint32_t>> first_of_;  // by part, and then the end
  std::vector<std::uint32_t> numbers_;
  PosedMesh posed_;
};

/// Renderers turn the faces of a mirrored part back to the front.
bool is_mirrored_part(const Part& part, const WeldedMesh& mesh, const Pose& pose) {
  const bool is_skinned = !part.joints.empty() && !mesh.used_joints.empty();
  const Joint joint =
      is_skinned ? part.joints[mesh.used_joints.front() - 1] : Joint{part.node, part.node_from_mesh};
  return glm::determinant((pose.drawn(joint.node) * joint.node_from_mesh).linear) < 0;
}

/// Of both sides, with those on the same corners together.
std::vector<Face> sorted_faces(const Versions& versions, const SharedVertices& vertices,
                               const MeetingPose& rest) {
  const auto for_each_face = [&](const auto& visit) {
    for (const std::size_t side : both_sides) {
      for (const std::uint32_t index : versions.facts(side).drawn_parts()) {
        const Part& part = versions.rig(side).parts[index];
        const WeldedMesh& mesh = versions.facts(side).surface().meshes[part.mesh];
        const bool is_mirrored = is_mirrored_part(part, mesh, rest[side]);
        for (Triangle t : mesh.triangles) {
          for (std::uint32_t& corner : t) corner = vertices.number(side, index, corner);
          const bool is_odd = ((t[0] > t[1]) != (t[0] > t[2])) != (t[1] > t[2]);
          std::ranges::sort(t);
          if (t[0] == t[1] || t[1] == t[2] || t[2] == no_id) continue;
          visit(Face{t, index, static_cast<std::uint8_t>(side), is_odd != is_mirrored});
        }
      }
    }
  };
  // By counting on the first corner, which keeps it linear.
  std::vector<std::size_t> ends(vertices.count() + 1);
  for_each_face([&](const Face& face) { ++ends[face.corners[0] + 1]; });
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<Face> faces(ends.back());
  for_each_face([&](const Face& face) { faces[ends[face.corners[0]]++] = face; });
  std::size_t first = 0;
  for (const std::size_t end : ends) {
    std::ranges::sort(std::span(faces).subspan(first, end - first), {},
                      [](const Face& face) { return std::tie(face.corners, face.side, face.part); });
    first = end;
  }
  return faces;
}

/// The faces on which the two sides disagree, counted in three ways.
struct OddFaces {
  std::vector<Face> missing;   // the other side has none on those corners
  std::vector<Face> surplus;   // it has fewer
  std::vector<Face> reversed;  // its own face the other way
};

OddFaces find_odd_faces(std::span<const Face> faces) {
  OddFaces odd;
  while (!faces.empty()) {
    Both<std::size_t> counts{};
    Both<int> fronts{};  // a bit for each way to face
    std::size_t size = 0;
    for (; size < faces.size() && faces[size].corners == faces.front().corners; ++size) {
      ++counts[faces[size].side];
      fronts[faces[size].side] |= faces[size].is_reversed ? 2 : 1;
    }
    const auto [fewer, more] = std::minmax(counts[old_side], counts[new_side]);
    const Face& of_fuller_side = counts[old_side] > counts[new_side] ? faces.front() : faces[size - 1];
    odd.surplus.insert(odd.surplus.end(), more - fewer, of_fuller_side);
    if (fewer == 0) {
      odd.missing.push_back(of_fuller_side);
    } else if ((fronts[old_side] & fronts[new_side]) == 0) {
      odd.reversed.push_back(of_fuller_side);
    }
    faces = faces.subspan(size);
  }
  return odd;
}

/// The parts that these faces leave a visible patch on.
PartsOfSides parts_with_patches(std::span<const Face> faces, const Versions& versions,
                                const SharedVertices& vertices, double tolerance) {
  std::vector<std::array<std::uint32_t, 3>> edges;  // two corners, and the face
  for (std::uint32_t i = 0; i < faces.size(); ++i) {
    const auto [a, b, c] = faces[i].corners;
    edges.insert(edges.end(), {{a, b, i}, {a, c, i}, {b, c, i}});
  }
  std::ranges::sort(edges);
  DisjointSets joined(faces.size());
  std::vector<double> rims(faces.size());
  for (std::size_t first = 0, end = 0; first < edges.size(); first = end) {
    const auto [from, to, face] = edges[first];
    for (; end < edges.size() && edges[end][0] == from && edges[end][1] == to; ++end) {
      joined.join(face, edges[end][2]);
    }
    if ((end - first) % 2 == 1) rims[face] += glm::distance(vertices.place(from), vertices.place(to));
  }

  struct Patch {
    Both<double> areas{};
    double rim = 0;
  };
  std::vector<Patch> patches(faces.size());
  for (std::uint32_t i = 0; i < faces.size(); ++i) {
    const auto [a, b, c] = faces[i].corners;
    Patch& patch = patches[joined.find(i)];
    const Vec3 corner = vertices.place(a);
    patch.areas[faces[i].side] +=
        glm::length(glm::cross(vertices.place(b) - corner, vertices.place(c) - corner)) / 2;
    patch.rim += rims[i];
  }
  PartsOfSides parts;
  for (std::uint32_t i = 0; i < faces.size(); ++i) {
    const Face& face = faces[i];
    const Patch& patch = patches[joined.find(i)];
    const double other_area = patch.areas[other_side(face.side)];
    if (patch.rim == 0 && other_area > 0) continue;
    // A disc or a square of this width has a quarter of it in area for each length of rim.
    const double width = tolerance * versions.height_at_part(vertices.old_part(face.corners[0]));
    if (patch.areas[face.side] - other_area > width * std::max(patch.rim / 4, width)) {
      parts.emplace(face.side, face.part);
    }
  }
  return parts;
}

}  // namespace

PartsOfSides parts_with_other_faces(const Versions& versions, const Both<std::vector<PartMatch>>& matches,
                                    const MeetingPose& rest, double tolerance) {
  // Parts that match in order have the same triangles.
  const auto is_in_order = [](const PartMatch& match) { return match.in_order_with != no_id; };
  if (matches[new_side].empty() && std::ranges::all_of(matches[old_side], is_in_order)) return {};

  const SharedVertices vertices(versions, matches, rest[old_side]);
  const OddFaces odd = find_odd_faces(sorted_faces(versions, vertices, rest));
  const auto parts_of = [&](std::span<const Face> faces) {
    return parts_with_patches(faces, versions, vertices, tolerance);
  };
  // Where faces lie on each other, an exporter may drop a copy, which only `surplus` shows, or cut one of
  // them the other way, which only `missing` does.
  PartsOfSides parts = parts_of(odd.missing);
  if (!parts.empty() && parts_of(odd.surplus).empty()) parts.clear();
  if (versions.rig(old_side).dimensions == 3 && versions.rig(new_side).dimensions == 3) {
    parts.merge(parts_of(odd.reversed));
  }
  return parts;
}

}  // namespace riglint
