// A closed surface whose triangles face inwards has a negative volume. Applying a mirror leaves it so, and an
// engine then draws its far side. Artists also do it on purpose, round another piece or inside one.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numbers>

#include "checks/mitigation.hpp"
#include "checks/remedy_words.hpp"
#include "checks/skin/skin.hpp"
#include "support/disjoint_sets.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// What an outline shell holds fills this share of it, along each axis.
constexpr double least_shell_filling = 0.6;
/// A mesh may have thousands of pieces, and each is held against all. Its largest are enough to name it.
constexpr std::size_t most_judged_pieces = 32;

/// Triangles that are joined by their corners' places, across any seam.
struct MeshPiece {
  std::uint32_t first_vertex = 0;
  double six_volumes = 0;
  /// Each edge adds a number that the same edge takes away when it runs the other way. So 0 means closed.
  std::uint64_t open_edges = 0;

  [[nodiscard]] bool faces_inwards() const { return open_edges == 0 && six_volumes < 0; }
};

struct MeshPieces {
  std::vector<MeshPiece> all;
  std::vector<std::uint32_t> by_vertex;  // `no_id` for one that is not drawn
};

std::uint64_t place_hash(const Vec3f& at) {
  std::uint64_t hash = 1;
  for (int axis = 0; axis < 3; ++axis) {
    // Adding zero turns -0 into +0.
    hash = (hash ^ std::bit_cast<std::uint32_t>(at[axis] + 0.0F)) * 0x9E3779B97F4A7C15U;
    hash ^= hash >> 32;
  }
  return hash;
}

/// It runs on every skinned mesh, so it sorts nothing and skins nothing.
MeshPieces split_into_pieces(const Mesh& mesh) {
  const std::size_t count = mesh.positions.size();
  DisjointSets joined(count);
  std::vector<std::uint64_t> hashes(count);
  std::vector<std::uint32_t> table(std::bit_ceil(2 * count + 1), no_id);
  for (std::uint32_t vertex = 0; vertex < count; ++vertex) {
    hashes[vertex] = place_hash(mesh.positions[vertex]);
    std::size_t slot = hashes[vertex] & (table.size() - 1);
    while (table[slot] != no_id && hashes[table[slot]] != hashes[vertex]) {
      slot = (slot + 1) & (table.size() - 1);
    }
    if (table[slot] == no_id) table[slot] = vertex;
    joined.join(table[slot], vertex);
  }
  for (const Triangle& t : mesh.triangles) {
    joined.join(t[0], t[1]);
    joined.join(t[0], t[2]);
  }
  MeshPieces pieces{.by_vertex = std::vector(count, no_id)};
  for (const Triangle& t : mesh.triangles) {
    std::uint32_t& index = pieces.by_vertex[joined.find(t[0])];
    if (index == no_id) {
      index = static_cast<std::uint32_t>(pieces.all.size());
      pieces.all.push_back({t[0]});
    }
    MeshPiece& piece = pieces.all[index];
    const auto corner = [&](int i) {
      return Vec3(mesh.positions[t[i]] - mesh.positions[piece.first_vertex]);
    };
    piece.six_volumes += glm::dot(corner(0), glm::cross(corner(1), corner(2)));
    for (int i = 0; i < 3; ++i) {
      const std::uint64_t from = hashes[t[i]];
      const std::uint64_t to = hashes[t[(i + 1) % 3]];
      piece.open_edges += from * std::rotl(to, 32) - to * std::rotl(from, 32);
    }
    for (const std::uint32_t vertex : t) pieces.by_vertex[vertex] = index;
  }
  return pieces;
}

/// A part's pieces in the rest pose.
struct PlacedPieces {
  const Mesh* mesh;
  const MeshPieces* pieces;
  std::vector<Vec3> places;
  std::vector<Box> boxes;
};

bool holds_box(const Box& outer, const Box& inner) {
  const Vec3 slack{0.02 * outer.size()};
  return !inner.empty() && glm::max(outer.low - slack, inner.low) == inner.low &&
         glm::min(outer.high + slack, inner.high) == inner.high;
}

/// Whether one piece surrounds a point, by the solid angle that its triangles make up.
bool surrounds(const PlacedPieces& part, std::uint32_t piece, const Vec3& point) {
  double half_angle = 0;
  for (const Triangle& t : part.mesh->triangles) {
    if (part.pieces->by_vertex[t[0]] != piece) continue;
    const auto way = [&](int i) { return glm::normalize(part.places[t[i]] - point); };
    const Vec3 a = way(0), b = way(1), c = way(2);
    half_angle +=
        std::atan2(glm::dot(a, glm::cross(b, c)), 1 + glm::dot(a, b) + glm::dot(b, c) + glm::dot(c, a));
  }
  return std::abs(half_angle) > std::numbers::pi;
}

class InsideOutFinder {
 public:
  InsideOutFinder(const SkinRun& skins, const PartList& parts) : skins_(skins), parts_(parts) {}

  std::optional<Finding> judge(std::uint32_t part) {
    const Mesh& mesh = skins_.mesh_of(part);
    if (!mesh.is_one_sided) return std::nullopt;
    const MeshPieces& pieces = pieces_of(part);
    std::vector<std::uint32_t> suspects;
    for (std::uint32_t piece = 0; piece < pieces.all.size(); ++piece) {
      if (pieces.all[piece].faces_inwards() && !is_mirrored(part, pieces.all[piece])) {
        suspects.push_back(piece);
      }
    }
    if (suspects.empty()) return std::nullopt;
    std::ranges::stable_sort(suspects, {},
                             [&](std::uint32_t piece) { return pieces.all[piece].six_volumes; });
    suspects.resize(std::min(suspects.size(), most_judged_pieces));
    std::vector<bool> is_faulty(pieces.all.size());
    double thickest = 0;
    for (const std::uint32_t piece : suspects) {
      const double thickness = thickness_of(part, piece) / skins_.height_of(part);
      is_faulty[piece] = thickness > skins_.limits.at("inside_out") && !is_meant(part, piece);
      if (is_faulty[piece]) thickest = std::max(thickest, thickness);
    }
    if (thickest == 0) return std::nullopt;

    std::vector<std::uint32_t> corners;
    for (const Triangle& t : mesh.triangles) {
      if (is_faulty[pieces.by_vertex[t[0]]]) corners.insert(corners.end(), t.begin(), t.end());
    }
    const std::size_t triangles = corners.size() / 3;
    Finding found = skins_.finding("inside-out", part, corners);
    found.value = static_cast<double>(triangles);
    found.unit = "triangles";
    found.displacement = thickest;
    found.headline = fmt::format("{}{} is inside out", triangles < mesh.triangles.size() ? "part of " : "",
                                 skins_.rig.parts[part].name);
    found.add(Detail::Kind::evidence,
              fmt::format("{} triangles are closed, one-sided and face inwards", triangles));
    set_remedies(found, skins_.rig, {{.kind = Remedy::Kind::flip_faces, .node = found.cause}});
    return found;
  }

 private:
  const MeshPieces& pieces_of(std::uint32_t part) {
    const auto [entry, is_new] = pieces_.try_emplace(skins_.rig.parts[part].mesh);
    if (is_new) entry->second = split_into_pieces(skins_.mesh_of(part));
    return entry->second;
  }

  const PlacedPieces& placed(std::uint32_t part) {
    const auto [entry, is_new] =
        placed_.try_emplace(part, PlacedPieces{&skins_.mesh_of(part), &pieces_of(part)});
    PlacedPieces& out = entry->second;
    if (!is_new) return out;
    out.boxes.resize(out.pieces->all.size());
    for (std::uint32_t vertex = 0; vertex < out.mesh->positions.size(); ++vertex) {
      const Vec3& place = out.places.emplace_back(place_of(skins_.carried(part, vertex), skins_.rest_pose()));
      if (out.pieces->by_vertex[vertex] != no_id && is_finite(place)) {
        out.boxes[out.pieces->by_vertex[vertex]].add({place, place});
      }
    }
    return out;
  }

  /// A mirror in the joints turns the piece outwards again, unless the mesh's node has it too: engines make
  /// up for that one.
  [[nodiscard]] bool is_mirrored(std::uint32_t index, const MeshPiece& piece) const {
    const Part& part = skins_.rig.parts[index];
    const std::span<const Influence> influences = influences_at(skins_.mesh_of(index), piece.first_vertex);
    if (influences.empty()) return false;
    const Joint& joint = part.joints[influences.front().joint];
    const Pose& rest = skins_.rest_pose();
    return glm::determinant(rest.drawn(joint.node).linear * joint.node_from_mesh.linear) *
               glm::determinant(rest.drawn(part.node).linear * part.node_from_mesh.linear) <
           0;
  }

  /// Six times its volume over its area: the side of a cube, or the diameter of a ball.
  double thickness_of(std::uint32_t part, std::uint32_t piece) {
    const PlacedPieces& own = placed(part);
    const Vec3 middle = own.boxes[piece].middle();
    double six_volumes = 0;
    double area = 0;
    for (const Triangle& t : own.mesh->triangles) {
      if (own.pieces->by_vertex[t[0]] != piece) continue;
      const Vec3 normal =
          glm::cross(own.places[t[1]] - own.places[t[0]], own.places[t[2]] - own.places[t[0]]);
      six_volumes += glm::dot(own.places[t[0]] - middle, normal);
      area += glm::length(normal) / 2;
    }
    return std::abs(six_volumes) / area;
  }

  /// Whether it is a shell round pieces that face outwards, or a hollow inside one.
  bool is_meant(std::uint32_t part, std::uint32_t piece) {
    const PlacedPieces& own = placed(part);
    const Box& box = own.boxes[piece];
    Box held;
    for (const std::uint32_t other_part : parts_) {
      const PlacedPieces& other = placed(other_part);
      for (std::uint32_t i = 0; i < other.boxes.size(); ++i) {
        if (other.pieces->all[i].faces_inwards()) continue;
        if (holds_box(box, other.boxes[i])) {
          held.add(other.boxes[i]);
        } else if (holds_box(other.boxes[i], box) && lies_inside(own, piece, other, i)) {
          return true;
        }
      }
    }
    const Vec3 needed = least_shell_filling * (box.high - box.low);
    return !held.empty() && glm::min(held.high - held.low, needed) == needed;
  }

  /// By its outermost vertices.
  static bool lies_inside(const PlacedPieces& own, std::uint32_t piece, const PlacedPieces& other,
                          std::uint32_t other_piece) {
    const Box& box = own.boxes[piece];
    for (int axis = 0; axis < 3; ++axis) {
      for (const double side : {box.low[axis], box.high[axis]}) {
        std::size_t vertex = 0;
        while (own.pieces->by_vertex[vertex] != piece || own.places[vertex][axis] != side ||
               !is_finite(own.places[vertex])) {
          ++vertex;
        }
        if (!surrounds(other, other_piece, own.places[vertex])) return false;
      }
    }
    return true;
  }

  const SkinRun& skins_;
  const PartList& parts_;
  std::map<std::uint32_t, MeshPieces> pieces_;    // by mesh
  std::map<std::uint32_t, PlacedPieces> placed_;  // by part
};

}  // namespace

void find_inside_out(const SkinRun& skins, const PartList& parts, std::vector<Finding>& findings) {
  PartList solids = parts;
  std::erase_if(solids, [&](std::uint32_t part) { return skins.mesh_of(part).position_per_influence; });
  InsideOutFinder finder(skins, solids);
  for (const std::uint32_t part : solids) {
    if (std::optional<Finding> found = finder.judge(part)) findings.push_back(std::move(*found));
  }
}

}  // namespace riglint
