#include "compare/match_vertices.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "compare/compare_faces.hpp"
#include "compare/point_grid.hpp"
#include "support/normal_form.hpp"

namespace riglint {
namespace {

/// How far a partner may lie, as a share of the scene's size. They take in single precision, 14-bit positions
/// (gltfpack, and Blender's Draco) and 10-bit ones. The tightest that serves is used, so that neighbours in a
/// dense mesh do not pass for partners.
constexpr std::array partner_radii{1e-5, 2e-4, 2e-3};
/// More than this in one place is a collapsed mesh, which says nothing of which vertex is which.
constexpr std::size_t most_partners = 64;
/// A few vertices in common are chance.
constexpr double least_common_share = 0.1;
/// This many are tried before a whole part is.
constexpr std::size_t trial_vertices = 200;

/// All of one rig's vertices in one pose, in the old rig's world.
struct Cloud {
  Cloud(const Versions& versions, std::size_t side, const Pose& pose)
      : first_of(versions.rig(side).parts.size()) {
    PosedMesh posed;
    posed.skin(versions.facts(side).surface(), pose, Opacity::even_swapped_out);
    if (!posed.empty()) size = largest(glm::abs(versions.to_old(side) * (posed.high() - posed.low())));
    for (const PosedMesh::Piece& piece : posed.pieces()) {
      first_of[piece.part_index] = points.size();
      parts.push_back(static_cast<std::uint32_t>(piece.part_index));
      for (std::uint32_t v = 0; v < piece.mesh->vertex_count; ++v) {
        points.push_back(versions.to_old(side) * posed.point(piece, v));
      }
    }
  }

  [[nodiscard]] VertexId vertex(std::size_t point) const {
    const std::uint32_t part = *std::prev(
        std::ranges::upper_bound(parts, point, {}, [&](std::uint32_t each) { return first_of[each]; }));
    return {part, static_cast<std::uint32_t>(point - first_of[part])};
  }

  std::vector<Vec3> points;
  PartList parts;                     // that have any
  std::vector<std::size_t> first_of;  // by part
  double size = 0;
};

/// The best match so far for one part.
struct PartSearch {
  PartMatch match;
  std::size_t vertex_count = 0;
  std::size_t matched_count = 0;
  bool is_reshaped = false;
  bool is_redrawn = false;  // a sprite with another outline, none of whose vertices is a vertex of the other

  [[nodiscard]] bool is_whole() const { return matched_count == vertex_count; }
};

/// Whether each vertex of two sprites is at the same place in its picture. It is for any other meshes too.
bool have_one_outline(const Mesh& before, const Mesh& after) {
  const auto in_picture = [](const Mesh& mesh) {
    std::vector<Vec2> shares;
    if (!mesh.sprite_source || !mesh.sprite_source->vertex_px.empty()) return shares;
    const SpriteSource& source = *mesh.sprite_source;
    const Affine px_from_mesh = inverse(source.mesh_from_px).value_or(Affine{});
    for (const Vec3f& position : mesh.positions) {
      shares.push_back((Vec2{px_from_mesh * Vec3{position}} - source.first_px) / source.size_px);
    }
    return shares;
  };
  return std::ranges::equal(in_picture(before), in_picture(after),
                            [](const Vec2& a, const Vec2& b) { return glm::distance(a, b) < 1e-4; });
}

class VertexMatcher {
 public:
  VertexMatcher(const Versions& versions, const NodeMatch& nodes) : versions_(versions), nodes_(nodes) {
    for (const std::size_t side : both_sides) {
      searches_[side].resize(versions.rig(side).parts.size());
      for (const std::uint32_t part : versions.facts(side).drawn_parts()) {
        searches_[side][part] = {{part}, mesh_of(side, part).vertex_count};
      }
    }
  }

  VertexMatch match(std::span<const MeetingPose> poses, double tolerance) {
    const std::vector<Both<std::uint32_t>> twins = parts_under_one_node(false);
    // An untouched mesh on a node of the same name is the same however it is now turned, even if symmetric.
    for (const auto& pair : twins) {
      const NodeId node = versions_.rig(old_side).parts[pair[old_side]].node;
      if (nodes_.is_by_name[node] && have_one_shape(pair)) match_in_order(pair);
    }
    for (const auto& pair : twins) match_sprites(pair);
    for (const MeetingPose& pose : poses) match_places(pose);
    for (const auto& pair : twins) {
      if (is_wanting(pair) && have_one_shape(pair)) match_in_order(pair);
    }
    // A mesh may have been handed to a new child of its node, as the shear repair does.
    for (const auto& pair : parts_under_one_node(true)) {
      const bool are_both_lost =
          !searches_[old_side][pair[old_side]].is_whole() && !searches_[new_side][pair[new_side]].is_whole();
      if (are_both_lost && have_one_shape(pair)) match_in_order(pair);
    }
    // A sculpted part keeps its triangles, and they say which vertex went where. They do so for a sprite even
    // where its corners have only changed places.
    const bool any_in_common = std::ranges::any_of(searches_[old_side], &PartSearch::matched_count);
    for (const auto& pair : twins) {
      if (!any_in_common || !(is_wanting(pair) || are_one_sprite(pair)) || !have_one_topology(pair)) continue;
      searches_[new_side][pair[new_side]].is_reshaped = is_wanting(pair);
      match_in_order(pair);
    }
    match_strays(poses.front(), tolerance);
    return result(poses.front(), tolerance);
  }

 private:
  [[nodiscard]] const Part& part_of(std::size_t side, std::uint32_t part) const {
    return versions_.rig(side).parts[part];
  }
  [[nodiscard]] const WeldedMesh& mesh_of(std::size_t side, std::uint32_t part) const {
    return versions_.facts(side).surface().meshes[versions_.rig(side).parts[part].mesh];
  }

  /// Pairs of parts that have the same node, and among several on it, the same name or else the same place.
  [[nodiscard]] std::vector<Both<std::uint32_t>> parts_under_one_node(bool looks_past_new_nodes) const {
    std::map<std::pair<NodeId, std::string>, Both<PartList>> groups;
    for (const std::size_t side : both_sides) {
      for (const std::uint32_t index : versions_.facts(side).drawn_parts()) {
        const Part& part = versions_.rig(side).parts[index];
        NodeId node = part.node;
        while (looks_past_new_nodes && node != no_id && nodes_.partner[side][node] == no_id) {
          node = versions_.rig(side).nodes[node].parent;
        }
        if (node == no_id || nodes_.partner[side][node] == no_id) continue;
        const bool has_own_name = part.name != versions_.rig(side).nodes[part.node].name;
        groups[{nodes_.in_old(side, node), has_own_name ? composed(part.name) : ""}][side].push_back(index);
      }
    }
    std::vector<Both<std::uint32_t>> pairs;
    for (auto& [key, parts] : groups) {
      take_same_cells(parts, pairs);
      if (parts[old_side].size() != parts[new_side].size()) continue;
      // Slots may have changed places.
      for (const std::size_t side : both_sides) {
        const Rig& rig = versions_.rig(side);
        std::ranges::stable_sort(parts[side], {}, [&](std::uint32_t part) {
          const ParameterId slot = rig.parts[part].shown_by;
          return slot == no_id ? std::string_view() : std::string_view(rig.parameters[slot].owner);
        });
      }
      for (std::size_t i = 0; i < parts[old_side].size(); ++i) {
        pairs.push_back({parts[old_side][i], parts[new_side][i]});
      }
    }
    return pairs;
  }

  [[nodiscard]] const Mesh& unwelded(std::size_t side, std::uint32_t part) const {
    return versions_.rig(side).meshes[part_of(side, part).mesh];
  }

  /// A node's drawings are listed as its clips come to them, so those of one cell are paired first.
  void take_same_cells(Both<PartList>& parts, std::vector<Both<std::uint32_t>>& pairs) const {
    std::map<std::tuple<std::string_view, double, double, bool, bool>, Both<PartList>> by_cell;
    for (const std::size_t side : both_sides) {
      for (const std::uint32_t part : parts[side]) {
        const std::optional<SpriteSource>& source = unwelded(side, part).sprite_source;
        if (!source) continue;
        const Mat3& axes = source->mesh_from_px.linear;
        by_cell[{part_of(side, part).image, source->first_px.x, source->first_px.y, axes[0].x < 0,
                 axes[1].y < 0}][side]
            .push_back(part);
      }
    }
    Both<std::set<std::uint32_t>> taken;
    for (const auto& [cell, found] : by_cell) {
      if (found[old_side].size() != 1 || found[new_side].size() != 1) continue;
      pairs.push_back({found[old_side][0], found[new_side][0]});
      for (const std::size_t side : both_sides) taken[side].insert(found[side][0]);
    }
    for (const std::size_t side : both_sides) {
      std::erase_if(parts[side], [&](std::uint32_t part) { return taken[side].contains(part); });
    }
  }

  /// A vertex of a traced sprite is a place in its picture, wherever that now lies. The frames of a sheet
  /// share many places, so those say nothing.
  void match_sprites(const Both<std::uint32_t>& pair) {
    const Mesh& before = unwelded(old_side, pair[old_side]);
    const Mesh& after = unwelded(new_side, pair[new_side]);
    if (!before.sprite_source || !after.sprite_source) return;
    if (!have_one_outline(before, after)) {
      for (const std::size_t side : both_sides) searches_[side][pair[side]].is_redrawn = true;
    } else if (have_one_topology(pair)) {
      match_in_order(pair);
    }
  }

  [[nodiscard]] bool have_one_topology(const Both<std::uint32_t>& pair) const {
    if (!have_one_outline(unwelded(old_side, pair[old_side]), unwelded(new_side, pair[new_side]))) {
      return false;
    }
    const WeldedMesh& before = mesh_of(old_side, pair[old_side]);
    const WeldedMesh& after = mesh_of(new_side, pair[new_side]);
    return before.vertex_count > 0 && before.vertex_count == after.vertex_count &&
           before.triangles == after.triangles;
  }

  [[nodiscard]] bool are_one_sprite(const Both<std::uint32_t>& pair) const {
    const Mesh& before = unwelded(old_side, pair[old_side]);
    const Mesh& after = unwelded(new_side, pair[new_side]);
    return before.is_sprite && after.is_sprite && before.triangles == after.triangles;
  }

  [[nodiscard]] bool have_one_shape(const Both<std::uint32_t>& pair) const {
    return have_one_topology(pair) &&
           std::ranges::equal(mesh_of(old_side, pair[old_side]).positions,
                              mesh_of(new_side, pair[new_side]).positions,
                              [](const Float4& a, const Float4& b) { return lane_bits(a == b) == 15; });
  }

  [[nodiscard]] bool is_wanting(const Both<std::uint32_t>& pair) const {
    return !searches_[old_side][pair[old_side]].is_whole() || !searches_[new_side][pair[new_side]].is_whole();
  }

  void match_in_order(const Both<std::uint32_t>& pair) {
    for (const std::size_t side : both_sides) {
      PartSearch& search = searches_[side][pair[side]];
      search.match = {pair[side], pair[other_side(side)]};
      search.matched_count = search.vertex_count;
    }
  }

  void match_places(const MeetingPose& pose) {
    const auto is_done = [&](std::size_t side) {
      return std::ranges::all_of(searches_[side], &PartSearch::is_whole);
    };
    if (is_done(old_side) && is_done(new_side)) return;
    const Both<Cloud> clouds{Cloud(versions_, old_side, pose[old_side]),
                             Cloud(versions_, new_side, pose[new_side])};
    const double size = std::min(clouds[old_side].size, clouds[new_side].size);
    for (const std::size_t side : both_sides) {
      for (const double share : partner_radii) {
        if (is_done(side) || size == 0) break;
        const PointGrid grid(clouds[other_side(side)].points, share * size);
        for (PartSearch& search : searches_[side]) {
          if (!search.is_whole() && !search.is_redrawn) try_part(side, clouds, grid, search);
        }
      }
    }
  }

  void try_part(std::size_t side, const Both<Cloud>& clouds, const PointGrid& grid, PartSearch& best) const {
    const std::uint32_t part = best.match.part;
    const auto points =
        std::span(clouds[side].points).subspan(clouds[side].first_of[part], best.vertex_count);
    std::vector<std::uint32_t> near;
    const auto has_partners = [&](std::size_t v) {
      return grid.find_near(points[v], most_partners, near) && !near.empty();
    };
    const auto is_chance = [](std::size_t found, std::size_t of) {
      return static_cast<double>(found) < least_common_share * static_cast<double>(of);
    };
    const std::size_t trials = std::min(points.size(), trial_vertices);
    std::size_t found = 0;
    for (std::size_t i = 0; i < trials; ++i) found += has_partners(i * points.size() / trials) ? 1 : 0;
    if (is_chance(found, trials)) return;

    PartSearch search{{.part = part, .starts = {0}}, points.size()};
    for (std::size_t v = 0; v < points.size(); ++v) {
      constexpr std::size_t ahead = 4;
      if (v + 2 * ahead < points.size()) grid.prefetch(points[v + ahead], points[v + 2 * ahead]);
      if (has_partners(v)) {
        for (const std::uint32_t i : near) {
          search.match.partners.push_back(clouds[other_side(side)].vertex(i));
        }
        ++search.matched_count;
      }
      search.match.starts.push_back(static_cast<std::uint32_t>(search.match.partners.size()));
    }
    if (!search.is_whole()) drop_mere_neighbours(side, search);
    if (search.matched_count > best.matched_count && !is_chance(search.matched_count, points.size())) {
      best = std::move(search);
    }
  }

  /// Where a part has changed, some of its vertices may just touch another part. A true partner follows one
  /// of the same nodes.
  void drop_mere_neighbours(std::size_t side, PartSearch& search) const {
    const auto for_each_node = [&](std::size_t of, VertexId vertex, const auto& visit) {
      for_each_influence(versions_.rig(of).parts[vertex.part], mesh_of(of, vertex.part), vertex.index,
                         [&](NodeId node, double /*weight*/) { visit(nodes_.in_old(of, node)); });
    };
    PartMatch kept{.part = search.match.part, .starts = {0}};
    search.matched_count = 0;
    std::vector<NodeId> own;
    for (std::uint32_t v = 0; v < search.vertex_count; ++v) {
      own.clear();
      for_each_node(side, {kept.part, v}, [&](NodeId node) { own.push_back(node); });
      for (const VertexId partner : search.match.partners_of(v)) {
        bool shares = false;
        for_each_node(other_side(side), partner,
                      [&](NodeId node) { shares |= std::ranges::count(own, node) > 0; });
        if (shares) kept.partners.push_back(partner);
      }
      search.matched_count += kept.partners.size() > kept.starts.back() ? 1 : 0;
      kept.starts.push_back(static_cast<std::uint32_t>(kept.partners.size()));
    }
    search.match = std::move(kept);
  }

  /// Rounded weights move a few vertices of a part farther than the rest. Those that are left over on both
  /// sides are partners if they lie within the tolerance, and have then only moved.
  void match_strays(const MeetingPose& pose, double tolerance) {
    const auto has_strays = [](const PartSearch& search) {
      return search.matched_count > 0 && !search.is_whole();
    };
    if (tolerance == 0 || std::ranges::none_of(searches_[old_side], has_strays)) return;
    Both<std::vector<VertexId>> strays;
    Both<std::vector<Vec3>> places;
    for (const std::size_t side : both_sides) {
      const Cloud cloud(versions_, side, pose[side]);
      for (const PartSearch& search : searches_[side]) {
        for (std::uint32_t v = 0; v < search.vertex_count && has_strays(search); ++v) {
          if (!search.match.partners_of(v).empty()) continue;
          strays[side].push_back({search.match.part, v});
          places[side].push_back(cloud.points[cloud.first_of[search.match.part] + v]);
        }
      }
    }
    std::vector<std::uint32_t> near;
    for (const std::size_t side : both_sides) {
      const PointGrid grid(places[other_side(side)], tolerance * versions_.height());
      auto place = places[side].begin();
      for (PartSearch& search : searches_[side]) {
        if (!has_strays(search)) continue;
        PartMatch filled{.part = search.match.part, .starts = {0}};
        for (std::uint32_t v = 0; v < search.vertex_count; ++v) {
          const std::span<const VertexId> partners = search.match.partners_of(v);
          filled.partners.insert(filled.partners.end(), partners.begin(), partners.end());
          if (partners.empty() && grid.find_near(*place++, most_partners, near) && !near.empty()) {
            for (const std::uint32_t i : near) filled.partners.push_back(strays[other_side(side)][i]);
            ++search.matched_count;
          }
          filled.starts.push_back(static_cast<std::uint32_t>(filled.partners.size()));
        }
        search.match = std::move(filled);
      }
    }
  }

  void mark_unmatched(std::size_t side, const PartSearch& search, std::vector<bool>& moves_unmatched) const {
    const std::uint32_t part = search.match.part;
    for (std::uint32_t v = 0; v < search.vertex_count && !search.is_whole(); ++v) {
      if (search.matched_count > 0 && !search.match.partners_of(v).empty()) continue;
      for_each_influence(versions_.rig(side).parts[part], mesh_of(side, part), v,
                         [&](NodeId node, double /*weight*/) { moves_unmatched[node] = true; });
    }
  }

  /// The part of the other side that lies where this one does, and shows the same image. `no_id` if none
  /// does.
  [[nodiscard]] std::uint32_t same_picture(std::size_t side, const PartMatch& match) const {
    const auto shows_it = [&](std::uint32_t other) {
      const std::string& own = part_of(side, match.part).image;
      const std::string& image = part_of(other_side(side), other).image;
      const std::optional<SpriteSource>& source = unwelded(side, match.part).sprite_source;
      const std::optional<SpriteSource>& others = unwelded(other_side(side), other).sprite_source;
      if (source && others) return source->pixels_digest == others->pixels_digest;
      return own.empty() || image.empty() || own == image;
    };
    if (match.in_order_with != no_id) return shows_it(match.in_order_with) ? match.in_order_with : no_id;
    const auto found = std::ranges::find_if(match.partners, shows_it, &VertexId::part);
    return found == match.partners.end() ? no_id : found->part;
  }

  /// A new part may have been merged from several figures. Each of those is measured from the old side too.
  [[nodiscard]] double height_for(std::size_t side, const PartMatch& match) const {
    if (side == old_side) return versions_.height_at_part(match.part);
    double height = 0;
    std::uint32_t last = no_id;
    for (const VertexId partner : match.partners) {
      if (std::exchange(last, partner.part) != partner.part) {
        height = std::max(height, versions_.height_at_part(last));
      }
    }
    return height / glm::length(versions_.to_old(side)[0]);
  }

  VertexMatch result(const MeetingPose& rest, double tolerance) {
    VertexMatch out;
    std::set<std::string> changed;
    std::set<std::string> repainted;
    for (const std::size_t side : both_sides) {
      out.moves_unmatched[side].resize(versions_.rig(side).nodes.size());
      for (PartSearch& search : searches_[side]) {
        mark_unmatched(side, search, out.moves_unmatched[side]);
        (side == old_side ? out.difference.removed : out.difference.added) +=
            search.vertex_count - search.matched_count;
        if (side == old_side) out.difference.common += search.matched_count;
        if (!search.is_whole() || search.is_reshaped) {
          changed.insert(part_name(versions_.rig(side), search.match.part));
        }
        if (search.is_redrawn) repainted.insert(part_name(versions_.rig(side), search.match.part));
        if (search.matched_count == 0 || (side == new_side && search.match.in_order_with != no_id)) continue;
        const std::uint32_t part = search.match.part;
        if (const std::uint32_t other = same_picture(side, search.match); other == no_id) {
          repainted.insert(part_name(versions_.rig(side), part));
        } else if (side == old_side && part_of(side, part).layer != no_id &&
                   part_of(new_side, other).layer != no_id) {
          out.layered.push_back({part, other});
        }
        search.match.height = height_for(side, search.match);
        out.parts[side].push_back(std::move(search.match));
      }
    }
    std::set<std::string> refaced;
    for (const auto& [side, part] : parts_with_other_faces(versions_, out.parts, rest, tolerance)) {
      refaced.insert(part_name(versions_.rig(side), part));
    }
    // Where vertices came or went, it goes without saying.
    if (out.difference.added + out.difference.removed > 0) {
      std::erase_if(refaced, [&](const std::string& name) { return changed.contains(name); });
    }
    out.difference.refaced.assign(refaced.begin(), refaced.end());
    out.difference.repainted.assign(repainted.begin(), repainted.end());
    changed.merge(refaced);
    changed.merge(repainted);
    out.difference.parts.assign(changed.begin(), changed.end());
    return out;
  }

  const Versions& versions_;
  const NodeMatch& nodes_;
  Both<std::vector<PartSearch>> searches_;  // by part
};

}  // namespace

VertexMatch match_vertices(const Versions& versions, const NodeMatch& nodes,
                           std::span<const MeetingPose> poses, double tolerance) {
  return VertexMatcher(versions, nodes).match(poses, tolerance);
}

const std::string& part_name(const Rig& rig, std::uint32_t part) {
  return rig.parts[part].name.empty() ? rig.nodes[rig.parts[part].node].name : rig.parts[part].name;
}

}  // namespace riglint
