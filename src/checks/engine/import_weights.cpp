// Godot keeps eight weights a vertex, and shares out the rest among them. Few vertices have more, so those
// alone are skinned, both ways.
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "checks/describe.hpp"
#include "checks/engine/import_kinds.hpp"
#include "checks/remedy_words.hpp"
#include "checks/warn_and_error.hpp"
#include "simulate/godot/weights.hpp"

namespace riglint {
namespace {

struct CrowdedVertex {
  std::uint32_t part = 0;
  Vec3f position{0.0F};
  double height = 1;  // of its figure
  std::span<const Influence> in_file;
  std::vector<Influence> in_godot;
};

std::size_t weight_count(const Mesh& mesh, std::size_t vertex) {
  return mesh.influence_starts[vertex + 1] - mesh.influence_starts[vertex];
}

std::vector<CrowdedVertex> crowded_vertices(const ClipRun& run) {
  std::vector<CrowdedVertex> crowded;
  const Figures& figures = run.facts.figures();
  for (const std::uint32_t index : run.facts.drawn_parts()) {
    const Part& part = run.rig.parts[index];
    const Mesh& mesh = run.rig.meshes[part.mesh];
    const Figure& figure = figures.all[figures.by_part[index]];
    const ImportSettings* settings =
        run.rig.document_of(run.rig.nodes[part.node].place).import_settings.get();
    if (settings == nullptr || part.joints.empty() || figure.is_scenery) continue;
    for (std::size_t vertex = 0; vertex + 1 < mesh.influence_starts.size(); ++vertex) {
      if (weight_count(mesh, vertex) <= most_imported_weights) continue;
      crowded.push_back(
          {index, mesh.positions[vertex], figure.height,
           std::span(mesh.influences).subspan(mesh.influence_starts[vertex], weight_count(mesh, vertex)),
           imported_influences(mesh, vertex, *settings)});
    }
  }
  return crowded;
}

double share_moved_by_lost_weights(const Rig& rig, const Pose& pose, const CrowdedVertex& vertex) {
  const auto skinned = [&](std::span<const Influence> influences) {
    Vec3 point{0.0};
    for (const Influence& influence : influences) {
      const Joint& joint = rig.parts[vertex.part].joints[influence.joint];
      point += double{influence.weight} *
               (pose.drawn(joint.node) * (joint.node_from_mesh * Vec3{vertex.position}));
    }
    return point;
  };
  return glm::distance(skinned(vertex.in_file), skinned(vertex.in_godot)) / vertex.height;
}

}  // namespace

bool has_surplus_weights(const Rig& rig) {
  return std::ranges::any_of(rig.meshes, [](const Mesh& mesh) {
    for (std::size_t vertex = 0; vertex + 1 < mesh.influence_starts.size(); ++vertex) {
      if (weight_count(mesh, vertex) > most_imported_weights) return true;
    }
    return false;
  });
}

std::optional<Finding> find_dropped_weights(const ImportRun& import) {
  const ClipRun& run = import.run;
  const std::vector<CrowdedVertex> crowded = crowded_vertices(run);
  const double limit_share = warn_limit(import.limits);
  double most = limit_share;
  const CrowdedVertex* worst = nullptr;
  std::size_t worst_index = 0;
  std::vector<FrameRange> frames;
  Pose pose;
  for (std::size_t index = 0; index < run.timeline.size() && !crowded.empty(); ++index) {
    run.player.pose(run.timeline.time_s(index), run.as_played(), pose);
    bool is_over = false;
    for (const CrowdedVertex& vertex : crowded) {
      const double share = share_moved_by_lost_weights(run.rig, pose, vertex);
      is_over |= share > limit_share;
      if (!(share > most)) continue;
      most = share;
      worst = &vertex;
      worst_index = index;
    }
    if (is_over) add_frame(frames, run.timeline.frame(index));
  }
  if (worst == nullptr) return std::nullopt;

  const NodeId node = run.rig.parts[worst->part].node;
  Finding finding = new_finding(run, "weights-dropped", {ScaleSource::Type::node, node}, node);
  finding.edit_place = finding.cause_place;
  finding.frames = std::move(frames);
  finding.worst_frame = run.timeline.frame(worst_index);
  finding.value = most;
  finding.displacement = most;
  finding.unit = "share";
  grade(finding, import.limits);
  finding.subject.part = worst->part;
  run.player.pose(run.timeline.time_s(worst_index), run.as_played(), pose);
  for (const CrowdedVertex& vertex : crowded) {
    if (vertex.part == worst->part && share_moved_by_lost_weights(run.rig, pose, vertex) > limit_share) {
      finding.subject.vertices.push_back(vertex.position);
    }
  }
  finding.headline = fmt::format("Godot keeps {} of a vertex's {} weights, which misplaces part of {}",
                                 most_imported_weights, worst->in_file.size(), finding.cause);
  add_frame_detail(finding, finding.worst_frame);
  set_remedies(finding, run.rig, {{Remedy::Kind::limit_weights, finding.cause}});
  return finding;
}

}  // namespace riglint
