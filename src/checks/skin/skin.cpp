// The check, and its rules for numbers that a skin should not have. Readers tidy those so that the rig can be
// played, and say what the file had.
#include "checks/skin/skin.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "checks/describe.hpp"
#include "checks/mitigation.hpp"
#include "checks/remedy_words.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// Each corner of the triangles that have a marked one.
std::vector<std::uint32_t> corners_around(const Mesh& mesh, const std::vector<bool>& is_marked) {
  std::vector<std::uint32_t> corners;
  for (const Triangle& t : mesh.triangles) {
    if (is_marked[t[0]] || is_marked[t[1]] || is_marked[t[2]]) {
      corners.insert(corners.end(), t.begin(), t.end());
    }
  }
  return corners;
}

void find_not_finite(const SkinRun& skins, std::uint32_t part, std::vector<Finding>& findings) {
  const Mesh& mesh = skins.mesh_of(part);
  std::vector<bool> is_lost(mesh.vertex_count());
  for (const WeightSum& stated : mesh.odd_sums) is_lost[stated.vertex] = !std::isfinite(stated.sum);
  const auto count = static_cast<std::size_t>(std::ranges::count(is_lost, true));
  const std::vector<std::uint32_t> around =
      count > 0 ? corners_around(mesh, is_lost) : std::vector<std::uint32_t>();
  if (around.empty()) return;
  Finding& found = findings.emplace_back(skins.finding("not-finite", part, around));
  found.value = static_cast<double>(count);
  found.unit = "vertices";
  found.headline =
      fmt::format("the weights of {} are not finite", vertices_text(count, skins.rig.parts[part]));
  found.add(Detail::Kind::consequence, "a player may leave a hole there");
  set_remedies(found, skins.rig, {{.kind = Remedy::Kind::weight_vertices, .node = found.cause}});
}

/// Why nothing will come of a wrong sum, if so.
std::string_view who_normalises(const RigFacts& facts, const Place& place) {
  if (facts.rig().document_of(place).origin.weights_are_relative) {
    return "its format divides weights by their sum";
  }
  return facts.engine() == Engine::none || brings_its_runtime(facts.rig())
             ? ""
             : "the engine normalises weights on import";
}

void find_wrong_sums(const SkinRun& skins, std::uint32_t part, std::vector<Finding>& findings) {
  const Mesh& mesh = skins.mesh_of(part);
  const double most_off = skins.limits.at("weight_sum");
  std::vector<std::uint32_t> vertices;
  double worst_sum = 1;
  double farthest = 0;
  for (const auto [vertex, stated] : mesh.odd_sums) {
    const double sum = stated;
    if (!std::isfinite(sum) || sum <= 0 || std::abs(sum - 1) <= most_off) continue;
    vertices.push_back(vertex);
    if (std::abs(sum - 1) > std::abs(worst_sum - 1)) worst_sum = sum;
    // The sum multiplies the vertex's way from the origin.
    const CarriedPoint point = skins.carried(part, vertex);
    double played_sum = 0;
    for (const auto& [held, weight] : point) played_sum += weight;
    farthest =
        std::max(farthest, std::abs(sum - 1) * glm::length(place_of(point, skins.rest_pose())) / played_sum);
  }
  if (vertices.empty()) return;
  Finding& found = findings.emplace_back(skins.finding("weight-sum", part, vertices));
  found.value = worst_sum;
  found.limit = 1 + std::copysign(most_off, worst_sum - 1);
  found.unit = "ratio";
  found.displacement = farthest / skins.height_of(part);
  found.headline = fmt::format("the weights of {} do not add up to 1",
                               vertices_text(found.subject.vertices.size(), skins.rig.parts[part]));
  found.add(Detail::Kind::evidence, fmt::format("the worst sum is {}", rounded(worst_sum)));
  if (const std::string_view who = who_normalises(skins.run.facts, found.cause_place); !who.empty()) {
    mitigate(found, {Severity::note, who});
  }
  mitigate(found, by_sight(found.displacement));
  set_remedies(found, skins.rig, {{.kind = Remedy::Kind::normalise_weights, .node = found.cause}});
}

/// Whether every offset of the skin is in a bottom row, and none where it belongs.
bool is_transposed(const Part& part) {
  constexpr double noise = 1e-5;
  return std::ranges::all_of(
             part.joints,
             [](const Joint& joint) { return glm::length(joint.node_from_mesh.translation) < noise; }) &&
         std::ranges::all_of(part.odd_bind_rows, [](const BindRow& row) {
           return is_finite(row.start) && std::abs(row.corner - 1) < noise;
         });
}

/// How far the vertices lie from where the matrices would put them if they were transposed back.
double farthest_from_transposed(const SkinRun& skins, std::uint32_t index) {
  const Part& part = skins.rig.parts[index];
  const Mesh& mesh = skins.mesh_of(index);
  std::vector<Vec3> offsets(part.joints.size(), Vec3{0.0});
  for (const BindRow& row : part.odd_bind_rows) offsets[row.joint] = row.start;
  double farthest = 0;
  for (std::uint32_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    const Vec3 at = mesh.positions[vertex];
    Vec3 move{0.0};
    for (const auto [slot, weight] : influences_at(mesh, vertex)) {
      const Joint& joint = part.joints[slot];
      const Vec3 meant = glm::transpose(joint.node_from_mesh.linear) * at + offsets[slot];
      move +=
          skins.rest_pose().drawn(joint.node).linear * (meant - joint.node_from_mesh * at) * double{weight};
    }
    farthest = std::max(farthest, glm::length(move));
  }
  return farthest;
}

void find_bad_binds(const SkinRun& skins, std::uint32_t index, std::vector<Finding>& findings) {
  const Part& part = skins.rig.parts[index];
  const Mesh& mesh = skins.mesh_of(index);
  Box box;
  for (const Vec3f& at : mesh.positions) {
    if (is_finite(Vec3(at))) box.add({at, at});
  }
  if (!(box.size() > 0)) return;
  const double most_off = skins.limits.at("bind_row");
  std::vector<double> offs(part.joints.size());
  for (const BindRow& row : part.odd_bind_rows) {
    const double off = glm::length(row.start) / box.height(skins.rig.up) + std::abs(row.corner - 1);
    offs[row.joint] = std::isfinite(off) ? off : 1;
  }
  std::vector<std::uint32_t> vertices;
  for (std::uint32_t vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
    const auto is_bad = [&](const Influence& influence) { return offs[influence.joint] > most_off; };
    if (std::ranges::any_of(influences_at(mesh, vertex), is_bad)) vertices.push_back(vertex);
  }
  if (vertices.empty()) return;
  // The worst of the whole skin, so that the meshes which share it have one finding.
  const auto worst = static_cast<std::uint32_t>(std::ranges::max_element(offs) - offs.begin());
  const BindRow& row = *std::ranges::find(part.odd_bind_rows, worst, &BindRow::joint);
  Finding& found =
      findings.emplace_back(skins.finding("bind-matrix", index, vertices, part.joints[worst].node));
  found.severity = Severity::error;
  found.value = offs[worst];
  found.limit = most_off;
  found.unit = "share";
  found.headline = fmt::format("the inverse bind matrix of {} is malformed", found.cause);
  found.add(Detail::Kind::consequence, part.name + " is bent out of shape");
  found.add(Detail::Kind::evidence,
            fmt::format("its bottom row is {}, {}, {}, {}, which is off by {}", rounded(row.start.x + 0.0),
                        rounded(row.start.y + 0.0), rounded(row.start.z + 0.0), rounded(row.corner),
                        rounded(100 * found.value) + "%"));
  for (std::uint32_t slot = 0; slot < offs.size(); ++slot) {
    if (slot != worst && offs[slot] > most_off) {
      found.affected.push_back(skins.rig.nodes[part.joints[slot].node].name);
    }
  }
  const bool is_by_rows = is_transposed(part);
  if (is_by_rows) found.add(Detail::Kind::reason, "the skin's matrices were written row by row");
  found.displacement =
      is_by_rows ? farthest_from_transposed(skins, index) / skins.height_of(index) : found.value;
  set_remedies(
      found, skins.rig,
      {{.kind = is_by_rows ? Remedy::Kind::transpose_binds : Remedy::Kind::rebind_skin, .node = found.node}});
}

Outcome check_skins(const RigRun& run, const Limits& limits) {
  const SkinRun skins(run, limits);
  PartList parts = run.facts.drawn_parts();
  std::erase_if(parts, [&](std::uint32_t part) {
    return skins.rig.parts[part].joints.empty() || skins.mesh_of(part).influence_starts.empty();
  });
  Outcome outcome;
  for (const std::uint32_t part : parts) {
    if (!skins.rig.parts[part].odd_bind_rows.empty()) find_bad_binds(skins, part, outcome.findings);
  }
  for (const std::uint32_t part : parts) {
    if (skins.mesh_of(part).odd_sums.empty()) continue;
    find_not_finite(skins, part, outcome.findings);
    find_wrong_sums(skins, part, outcome.findings);
  }
  find_unweighted(skins, parts, outcome.findings);
  find_inside_out(skins, parts, outcome.findings);
  return outcome;
}

constexpr std::array skin_limits{
    Limit{"warn", least_seen_displacement,
          "share of the height above which a tear at unweighted vertices is a warning"},
    Limit{"error", 0.1, "share of the height above which it is an error; unless set, at least warn", "warn"},
    Limit{"weight_sum", 0.02, "how far from 1 a vertex's weights may add up"},
    Limit{"bind_row", 0.001,
          "share of the mesh's height by which the bottom row of an inverse bind may be off"},
    Limit{"inside_out", 0.02, "share of the height up to which an inside-out piece is too thin to show"}};

}  // namespace

Vec3 place_of(const CarriedPoint& point, const Pose& pose) {
  Vec3 place{0.0};
  for (const auto& [held, weight] : point) place += weight * pose.drawn(held);
  return place;
}

std::span<const Influence> influences_at(const Mesh& mesh, std::uint32_t vertex) {
  const std::uint32_t first = mesh.influence_starts[vertex];
  return std::span(mesh.influences).subspan(first, mesh.influence_starts[vertex + 1] - first);
}

std::string vertices_text(std::size_t count, const Part& part) {
  return fmt::format("{} {} of {}", count, count == 1 ? "vertex" : "vertices", part.name);
}

const Pose& SkinRun::rest_pose() const {
  return rest_pose_.get([&] { return Player(rig, nullptr).pose(0, run.facts.rest_pose_held()); });
}

double SkinRun::height_of(std::uint32_t part) const {
  const Figures& figures = run.facts.figures();
  return figures.by_part[part] == no_id ? run.facts.height() : figures.all[figures.by_part[part]].height;
}

CarriedPoint SkinRun::carried(std::uint32_t part, std::uint32_t vertex, std::optional<Vec3> at) const {
  const Mesh& mesh = mesh_of(part);
  CarriedPoint point;
  for (const Influence& influence : influences_at(mesh, vertex)) {
    const Joint& joint = rig.parts[part].joints[influence.joint];
    const Vec3 own =
        mesh.positions[mesh.position_per_influence ? &influence - mesh.influences.data() : vertex];
    point.push_back({{joint.node, joint.node_from_mesh * at.value_or(own)}, influence.weight});
  }
  if (point.empty() && !mesh.position_per_influence) {
    const Part& shown = rig.parts[part];
    point.push_back({{shown.node, shown.node_from_mesh * at.value_or(Vec3(mesh.positions[vertex]))}, 1});
  }
  return point;
}

Finding SkinRun::finding(std::string_view kind, std::uint32_t part, std::span<const std::uint32_t> vertices,
                         NodeId cause) const {
  const NodeId node = rig.parts[part].node;
  const ClipRun at_rest(run.facts, std::nullopt, run.fps, run.pool);
  Finding found = new_finding(at_rest, kind, {ScaleSource::Type::node, cause == no_id ? node : cause}, node);
  found.frames = {{0, 0}};
  found.subject.part = part;
  const Mesh& mesh = mesh_of(part);
  std::vector<Vec3f>& places = found.subject.vertices;
  for (const std::uint32_t vertex : vertices) {
    const bool has_place = !mesh.position_per_influence || !influences_at(mesh, vertex).empty();
    const Vec3f at =
        has_place ? mesh.positions[mesh.position_per_influence ? mesh.influence_starts[vertex] : vertex]
                  : Vec3f{0.0F};
    if (is_finite(Vec3(at))) places.push_back(at);
  }
  // A file splits a vertex at each seam, and the artist sees one.
  std::ranges::sort(places, {}, [](const Vec3f& at) { return std::tuple(at.x, at.y, at.z); });
  places.erase(std::unique(places.begin(), places.end()), places.end());
  return found;
}

extern const Check skin_check{
    .id = "skin",
    .summary = "A skin has vertices with no weight, wrong weights or binds, or is inside out.",
    .what =
        "In each skinned mesh: vertices that have no weight, or hang on a spare joint outside the "
        "skeleton, and how far their neighbours leave them in any clip.\n"
        "Weights that do not add up to 1, or are not finite, and inverse bind matrices whose bottom row is "
        "not 0, 0, 0, 1. A wrong sum is only a note in FBX, and in glTF where the engine is known, since "
        "the weights are then divided by it.\n"
        "Closed, one-sided pieces that face inwards. An outline shell round another piece is meant, and so "
        "is a hollow inside one.",
    .why =
        "Spikes trail from the figure as it moves, or parts of it are misplaced, or the player looks through "
        "the near side of a limb at the far one.",
    .fix =
        "Weight every vertex to a bone that deforms, and normalise the weights. After applying a mirror, "
        "turn the faces round again. In glTF, `riglint fix` normalises weights, and mends binds that were "
        "written row by row.",
    .limits = skin_limits,
    .kinds = {{.name = "unweighted",
               .meaning = "vertices follow no bone, and stay behind as their neighbours leave",
               .highlight = Highlight::vertices,
               .is_measured_in_clips = true,
               .displacement_words = "it tears the picture by"},
              {.name = "weight-sum",
               .meaning = "a vertex's weights do not add up to 1",
               .highlight = Highlight::vertices,
               .displacement_words = "unless they are normalised, it moves the picture by",
               .repair = RepairKind::skin},
              {.name = "not-finite",
               .meaning = "a weight is infinite, or not a number",
               .highlight = Highlight::vertices},
              {.name = "bind-matrix",
               .meaning = "the bottom row of an inverse bind matrix is not 0, 0, 0, 1",
               .highlight = Highlight::vertices,
               .repair = RepairKind::skin},
              {.name = "inside-out",
               .meaning = "a closed, one-sided piece faces inwards",
               .highlight = Highlight::vertices,
               .displacement_words = "the side that is drawn lies back by"}},
    .check_rig = check_skins};

}  // namespace riglint
