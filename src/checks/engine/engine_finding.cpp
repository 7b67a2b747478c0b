#include "checks/engine/engine_finding.hpp"

#include <fmt/format.h>

#include <string>
#include <utility>
#include <vector>

#include "checks/describe.hpp"
#include "checks/engine/engine_cause.hpp"
#include "checks/remedy_words.hpp"
#include "checks/shear/shear_finding.hpp"

namespace riglint {
namespace {

struct FaultWords {
  std::string_view kind;
  std::string_view headline;
};

/// In the order of `EngineFault`.
constexpr FaultWords fault_words[] = {
    {"scale-composition", "{engine} applies {cause} along each child's own axes, which misplaces {node}"},
    {"scale-composition", "{engine} imports {node} without the shear that it has from {cause}"},
    {"inheritance", "{engine} ignores segment scale compensate, so {cause} reaches {node} in full"},
    {"scale-dropped", "{engine} discards the keys that make {cause}, which misplaces {node}"},
    {"scale-composition", "{engine} cannot hold the shear set on {scaled}, which misplaces {node}"}};

std::vector<std::string> compensating_children(const ClipRun& run, const Pose& pose, NodeId parent) {
  std::vector<std::string> names;
  for (const NodeId child : run.facts.children(parent)) {
    if (compensates_scale(pose.values.nodes[child].inherit) && run.facts.moves_geometry(child)) {
      names.push_back(run.rig.nodes[child].name);
    }
  }
  return names;
}

/// Edits to the rig, after which no child has the scale to inherit.
std::vector<Remedy> rig_remedies(const ClipRun& run, const EngineCause& cause, const Pose& pose) {
  using enum Remedy::Kind;
  const std::string& name = source_name(run.rig, cause.source);
  const Node& node = run.rig.nodes[cause.scaled];
  if (cause.fault == EngineFault::drops_keys) return {{animate_without_scale, name}};
  if (cause.fault == EngineFault::drops_own_shear) {
    return node.baked_axes ? std::vector<Remedy>{{apply_transform, name}} : std::vector<Remedy>{};
  }
  if (cause.source.type == ScaleSource::Type::deformer) return {{squash_last, name}};
  if (cause.source.type != ScaleSource::Type::node) return {{scale_evenly, name}};
  if (!is_off_rest(pose.values.nodes[cause.scaled].scale, node.rest_scale())) return {{apply_scale, name}};
  // Only a rig that is written by hand can be given a final pass.
  if (run.rig.origin.program == Program::text_editor && cause.fault != EngineFault::inherits) {
    return {{squash_last, name}};
  }
  const Remedy::Kind kind = !run.facts.has_own_geometry(cause.scaled) ? bake_scale
                            : run.facts.skins(cause.scaled)           ? scale_a_leaf
                                                                      : scale_the_mesh;
  // Under a control that only compensating joints hang from, there is no stretch to hand on.
  if (kind == bake_scale && cause.fault == EngineFault::inherits) return {};
  return {{.kind = kind, .node = name, .rebake = children_moved(run.facts, cause.scaled)}};
}

}  // namespace

Finding engine_finding(const ClipRun& run, const PoseRules& rules, std::size_t frame_index,
                       const Displacement& gap, double sound_share) {
  const double time_s = run.timeline.time_s(frame_index);
  Snapshot played = run.snapshot();
  played.take(time_s, run.as_played());
  const EngineCause cause = find_engine_cause(run, rules, time_s, played.pose(), gap);
  const FaultWords& words = fault_words[static_cast<std::size_t>(cause.fault)];

  Finding finding = new_finding(run, words.kind, cause.source, gap.node);
  finding.worst_frame = run.timeline.frame(frame_index);
  finding.value = gap.share_of_height;
  finding.displacement = gap.share_of_height;
  finding.unit = "share";
  finding.headline =
      fmt::format(fmt::runtime(words.headline), fmt::arg("engine", engine_title(run.facts.engine())),
                  fmt::arg("cause", cause_text(finding)), fmt::arg("node", finding.node),
                  fmt::arg("scaled", run.rig.nodes[cause.scaled].name));
  if (cause.fault != EngineFault::drops_own_shear) {
    finding.add(Detail::Kind::scale, vector_text(run.rig, played.pose().values.nodes[cause.scaled].scale));
  }
  add_frame_detail(finding, finding.worst_frame);

  const auto is_sound_by = [&](PoseRules other) {
    return EngineGap(run, std::move(other)).from(played, time_s, run.as_played()).share_of_height <=
           sound_share;
  };
  std::vector<Remedy> remedies = rig_remedies(run, cause, played.pose());
  if (cause.fault == EngineFault::composes_per_axis && run.rig.origin.could_be_fbx &&
      is_sound_by({.shear = ShearRule::squared})) {
    remedies.push_back({Remedy::Kind::import_as_fbx, finding.cause});
  }
  if (cause.fault == EngineFault::drops_keys && is_sound_by(rules_of(Engine::unity, run.rig))) {
    remedies.insert(remedies.begin(), {Remedy::Kind::import_as_generic, finding.cause});
  }
  if (cause.fault == EngineFault::inherits) {
    std::vector<std::string> children = compensating_children(run, played.pose(), cause.scaled);
    if (!children.empty()) {
      remedies.push_back(remedy_for_all(Remedy::Kind::stop_compensating, std::move(children)));
    }
  }
  set_remedies(finding, run.rig, std::move(remedies));
  return finding;
}

}  // namespace riglint
