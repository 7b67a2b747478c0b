#include "lint/inspect.hpp"

#include "measure/clip_run.hpp"
#include "measure/floor.hpp"
#include "simulate/godot/import.hpp"
#include "simulate/godot/weights.hpp"
#include "simulate/player.hpp"
#include "simulate/silhouette.hpp"

namespace riglint {

Inspection inspect_rig(const Rig& rig, const Roles& roles) {
  const RigFacts facts(rig, roles);
  Inspection found{facts.height()};
  if (has_one_ground(rig)) found.ground_level = ground_under(rig);
  for (NodeId id = 0; id < rig.nodes.size(); ++id) {
    found.nodes.push_back({facts.depth(id), facts.holds_geometry(id), facts.skins(id)});
  }
  for (const Figure& figure : facts.figures().all) {
    found.figures.push_back({{}, figure.is_scenery, figure.height});
    if (figure.has_floor) found.figures.back().floor_level = figure.floor_level;
    for (const std::uint32_t part : figure.parts) found.figures.back().parts.push_back(rig.parts[part].name);
  }
  ThreadPool pool(1);
  for (std::size_t index = 0; index < rig.clips.size(); ++index) {
    const ClipRun run(facts, index, std::nullopt, pool);
    found.clips.push_back(
        {{run.timeline.frame(0), run.timeline.frame(run.timeline.size() - 1)}, run.timeline.fps()});
    for (const ScaleSource source : run.scale_sources()) {
      if (source.type == ScaleSource::Type::node || source.type == ScaleSource::Type::morph) {
        found.clips.back().scaled_nodes.push_back(source_name(rig, source));
      }
    }
  }
  return found;
}

PoseSample sample_pose(const Rig& rig, const Clip* clip, double time_s, Engine engine) {
  const PoseRules rules = rules_of(engine, rig);
  const bool is_imported = engine == Engine::godot && import_settings_for(rig, clip) != nullptr;
  const Pose pose = is_imported ? ImportedPlayer(rig, clip, rules).player().pose(time_s)
                                : Player(rig, clip, rules).pose(time_s);
  PoseSample sample;
  for (NodeId id = 0; id < rig.nodes.size(); ++id) {
    sample.world.push_back(pose.nodes[id].world);
    if (!pose.passes.empty()) sample.drawn.push_back(pose.drawn(id));
  }
  const Surface surface = is_imported ? imported_surface(rig) : Surface(rig);
  PosedMesh posed;
  posed.skin(surface, pose, rig.is_engine_scene() ? Opacity::visible : Opacity::any);
  sample.areas = Silhouette().areas(posed);
  return sample;
}

}  // namespace riglint
