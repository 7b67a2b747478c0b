#include "simulate/surface.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>
#include <utility>

namespace riglint {
namespace {

std::uint64_t mixed(std::uint64_t hash, std::uint64_t value) {
  hash = (hash ^ value) * 0x9E3779B97F4A7C15U;
  return hash ^ hash >> 32;
}

std::uint64_t mixed(std::uint64_t hash, const Vec3f& v) {
  // Adding zero turns -0 into +0.
  for (int i = 0; i < 3; ++i) hash = mixed(hash, std::bit_cast<std::uint32_t>(v[i] + 0.0F));
  return hash;
}

std::span<const Influence> influences_of(const Mesh& mesh, std::uint32_t vertex) {
  if (mesh.influence_starts.empty()) return {};
  const std::uint32_t first = mesh.influence_starts[vertex];
  return std::span(mesh.influences).subspan(first, mesh.influence_starts[vertex + 1] - first);
}

/// For each vertex, the first that deforms exactly as it does.
std::vector<std::uint32_t> first_alike(const Mesh& mesh) {
  std::vector<std::uint32_t> first(mesh.vertex_count());
  std::iota(first.begin(), first.end(), 0);
  if (mesh.position_per_influence) return first;

  std::vector<std::uint64_t> hashes(first.size(), 1);
  for (std::size_t m = 0; m < mesh.morphs.size(); ++m) {
    const Morph& morph = mesh.morphs[m];
    for (std::size_t i = 0; i < morph.indices.size(); ++i) {
      std::uint64_t& hash = hashes[morph.indices[i]];
      if (morph.offsets[i] != Vec3f{0.0F}) hash = mixed(mixed(hash, m), morph.offsets[i]);
    }
  }
  std::vector<std::uint32_t> table(std::bit_ceil(2 * first.size() + 1), no_id);
  for (std::uint32_t v = 0; v < first.size(); ++v) {
    if (!is_finite(Vec3(mesh.positions[v]))) continue;
    std::uint64_t& hash = hashes[v];
    hash = mixed(hash, mesh.positions[v]);
    for (const Influence& influence : influences_of(mesh, v)) {
      hash = mixed(hash, std::bit_cast<std::uint64_t>(influence));
    }
    if (!mesh.dual_quaternion_shares.empty()) {
      hash = mixed(hash, std::bit_cast<std::uint32_t>(mesh.dual_quaternion_shares[v]));
    }
    // Among vertices at one position, 64 bits of hash stand in for comparing weights and morphs.
    std::size_t slot = hash & (table.size() - 1);
    while (table[slot] != no_id &&
           !(hashes[table[slot]] == hash && mesh.positions[table[slot]] == mesh.positions[v])) {
      slot = (slot + 1) & (table.size() - 1);
    }
    if (table[slot] == no_id) table[slot] = v;
    first[v] = table[slot];
  }
  return first;
}

/// Copies the vertices in `kept`, and returns the new index of each old position.
std::vector<std::uint32_t> copy_vertices(const Mesh& mesh, std::span<const std::uint32_t> kept,
                                         WeldedMesh& out) {
  std::vector<std::uint32_t> new_position(mesh.positions.size(), no_id);
  const auto copy_position = [&](std::size_t old) {
    new_position[old] = static_cast<std::uint32_t>(out.positions.size());
    out.positions.push_back(Float4{mesh.positions[old].x, mesh.positions[old].y, mesh.positions[old].z, 1});
  };
  out.vertex_count = kept.size();
  out.positions.reserve(kept.size());
  if (!mesh.influence_starts.empty()) out.influence_starts.push_back(0);
  for (const std::uint32_t v : kept) {
    if (!mesh.position_per_influence) copy_position(v);
    if (!mesh.dual_quaternion_shares.empty()) {
      out.dual_quaternion_shares.push_back(mesh.dual_quaternion_shares[v]);
    }
    if (mesh.influence_starts.empty()) continue;
    for (const Influence& influence : influences_of(mesh, v)) {
      if (influence.weight == 0) continue;
      out.influences.push_back({influence.joint + 1, influence.weight});
      if (mesh.position_per_influence) copy_position(&influence - mesh.influences.data());
    }
    if (out.influences.size() == out.influence_starts.back()) {
      out.influences.push_back({0, 1});
      if (mesh.position_per_influence) out.positions.push_back(Float4{0, 0, 0, 1});
    }
    out.influence_starts.push_back(static_cast<std::uint32_t>(out.influences.size()));
  }
  return new_position;
}

void copy_morphs(const Mesh& mesh, std::span<const std::uint32_t> new_position, WeldedMesh& out) {
  for (const Morph& morph : mesh.morphs) {
    Morph& copy = out.morphs.emplace_back();
    copy.response = morph.response;
    for (std::size_t i = 0; i < morph.indices.size(); ++i) {
      if (new_position[morph.indices[i]] == no_id || morph.offsets[i] == Vec3f{0.0F}) continue;
      copy.indices.push_back(new_position[morph.indices[i]]);
      copy.offsets.push_back(morph.offsets[i]);
    }
  }
}

void list_used_joints(WeldedMesh& mesh) {
  std::vector<bool> is_used;
  for (const Influence& influence : mesh.influences) {
    if (is_used.size() <= influence.joint) is_used.resize(influence.joint + 1);
    is_used[influence.joint] = true;
  }
  for (std::uint32_t joint = 1; joint < is_used.size(); ++joint) {
    if (is_used[joint]) mesh.used_joints.push_back(joint);
  }
}

/// Pairs each edge with one that runs the other way. What finds no partner is a border, which is always
/// right, and only slower; so any triangle soup will do.
void pair_edges(WeldedMesh& mesh) {
  struct Half {
    std::uint32_t upper;  // twice the higher vertex, plus one where the edge runs down from it
    std::uint32_t triangle;
    auto operator<=>(const Half&) const = default;
  };
  const auto for_each_edge = [&](auto visit) {
    for (std::uint32_t t = 0; t < mesh.triangles.size(); ++t) {
      for (int corner = 0; corner < 3; ++corner) {
        visit(mesh.triangles[t][corner], mesh.triangles[t][(corner + 1) % 3], t);
      }
    }
  };
  std::vector<std::uint32_t> ends(mesh.vertex_count + 1, 0);
  for_each_edge([&](std::uint32_t a, std::uint32_t b, std::uint32_t) { ++ends[std::min(a, b) + 1]; });
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<Half> halves(3 * mesh.triangles.size());
  for_each_edge([&](std::uint32_t a, std::uint32_t b, std::uint32_t t) {
    halves[ends[std::min(a, b)]++] = {2 * std::max(a, b) + (a > b ? 1 : 0), t};
  });

  std::vector<WeldedMesh::Edge> borders;
  std::vector<WeldedMesh::EdgeSides> border_sides;
  for (std::uint32_t lower = 0, first = 0; lower < mesh.vertex_count; first = ends[lower++]) {
    std::sort(halves.begin() + first, halves.begin() + ends[lower]);
    while (first < ends[lower]) {
      const std::uint32_t upper = halves[first].upper / 2;
      std::uint32_t end = first;
      while (end < ends[lower] && halves[end].upper / 2 == upper) ++end;
      std::uint32_t last = end;
      for (; first + 1 < last && halves[first].upper != halves[last - 1].upper; ++first, --last) {
        mesh.edges.push_back({lower, upper});
        mesh.edge_sides.push_back({halves[first].triangle, halves[last - 1].triangle});
      }
      for (; first < last; ++first) {
        borders.push_back(halves[first].upper % 2 == 0 ? WeldedMesh::Edge{lower, upper}
                                                       : WeldedMesh::Edge{upper, lower});
        border_sides.push_back({halves[first].triangle, no_id});
      }
      first = end;
    }
  }
  mesh.shared_edge_count = mesh.edges.size();
  mesh.edges.insert(mesh.edges.end(), borders.begin(), borders.end());
  mesh.edge_sides.insert(mesh.edge_sides.end(), border_sides.begin(), border_sides.end());
}

}  // namespace

WeldedMesh weld(const Mesh& mesh) {
  const std::vector<std::uint32_t> alike = first_alike(mesh);
  const auto is_usable = [&](std::uint32_t v) {
    return mesh.position_per_influence || is_finite(Vec3(mesh.positions[v]));
  };
  WeldedMesh out;
  out.position_per_influence = mesh.position_per_influence;
  out.triangles.reserve(mesh.triangles.size());
  std::vector<std::uint32_t> new_vertex(alike.size(), no_id);
  std::vector<std::uint32_t> kept;
  const auto keep = [&](std::uint32_t vertex) {
    if (new_vertex[vertex] == no_id) {
      new_vertex[vertex] = static_cast<std::uint32_t>(kept.size());
      kept.push_back(vertex);
    }
    return new_vertex[vertex];
  };
  for (const Triangle& old : mesh.triangles) {
    Triangle t{alike[old[0]], alike[old[1]], alike[old[2]]};
    if (t[0] == t[1] || t[1] == t[2] || t[2] == t[0] || !std::ranges::all_of(t, is_usable)) continue;
    for (std::uint32_t& corner : t) corner = keep(corner);
    out.triangles.push_back(t);
  }
  for (const std::uint32_t vertex : mesh.loose_vertices) {
    if (is_usable(alike[vertex])) keep(alike[vertex]);
  }
  copy_morphs(mesh, copy_vertices(mesh, kept, out), out);
  list_used_joints(out);
  pair_edges(out);
  return out;
}

PartList find_drawn_parts(const Rig& rig) {
  PartList parts;
  for (std::uint32_t index = 0; index < rig.parts.size(); ++index) {
    if (rig.meshes[rig.parts[index].mesh].draws()) parts.push_back(index);
  }
  return parts;
}

Surface::Surface(const Rig& of, std::vector<WeldedMesh> welded)
    : rig(of), meshes(std::move(welded)), drawn_parts(find_drawn_parts(of)) {}

Surface::Surface(const Rig& of) : rig(of), meshes(of.meshes.size()), drawn_parts(find_drawn_parts(of)) {
  std::vector<bool> shown(rig.meshes.size());
  for (const Part& part : rig.parts) shown[part.mesh] = true;
  for (std::size_t i = 0; i < meshes.size(); ++i) {
    if (shown[i]) meshes[i] = weld(rig.meshes[i]);
  }
}

}  // namespace riglint
