// Every engine agrees with the file about some scales: even ones, or those at rest. The cause of a difference
// is found by trial, with each suspect given such a scale in turn. So a static scale is blamed like a keyed
// one.
#include "checks/engine/composition.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "checks/describe.hpp"
#include "checks/engine/import.hpp"
#include "checks/engine/import_kinds.hpp"
#include "checks/remedy_words.hpp"
#include "checks/shear/shear_finding.hpp"
#include "measure/find_cause.hpp"
#include "simulate/hierarchy.hpp"

namespace riglint {
namespace {

/// What the engine does to the cause.
enum class EngineFault : std::uint8_t { composes_per_axis, squares, inherits, drops_keys, drops_own_shear };

struct EngineCause {
  ScaleSource source;
  NodeId scaled = no_id;  // the node that it scales
  EngineFault fault = EngineFault::composes_per_axis;
};

struct Suspect {
  EngineCause cause;
  Vec3 harmless_scale;
};

/// The same mean size on every axis that the rig has.
Vec3 evened(const Rig& rig, const Vec3& scale) {
  const Vec3 size = glm::abs(scale);
  if (rig.dimensions == 3) return Vec3{(size.x + size.y + size.z) / 3};
  return {Vec2{(size.x + size.y) / 2}, size.z};
}

class EngineBlamer {
 public:
  EngineBlamer(const ClipRun& run, const PoseRules& rules, double time_s, const Pose& played)
      : run_(run), rules_(rules), time_s_(time_s), played_(played), gap_(run, rules), trial_(run.snapshot()) {
    for (NodeId id = 0; id < run.rig.nodes.size(); ++id) {
      if (!run.facts.moves_geometry(id)) continue;
      if (const std::optional<Suspect> suspect = suspect_at(id)) add(*suspect);
    }
  }

  EngineCause blame(const Displacement& whole) {
    std::vector<ScaleSource> all;
    all.reserve(suspects_.size());
    for (const auto& entry : suspects_) all.push_back(entry.first);
    const NodeId sheared = sheared_by_itself(whole.node);
    if (all.empty() || (sheared != no_id && gap_without(all) > whole.share_of_height / 2)) {
      const NodeId node = sheared != no_id ? sheared : whole.node;
      return {{ScaleSource::Type::node, node}, node, EngineFault::drops_own_shear};
    }
    const ScaleSource cause = most_to_blame(all, [&](const std::vector<ScaleSource>& group) {
      std::vector<ScaleSource> others;
      std::ranges::set_difference(all, group, std::back_inserter(others));
      return gap_without(others) - gap_without(group);
    });
    return suspects_.at(cause).cause;
  }

 private:
  [[nodiscard]] std::optional<Suspect> suspect_at(NodeId id) const {
    const Vec3& scale = played_.values.nodes[id].scale;
    const Vec3& rest_scale = run_.rig.nodes[id].rest_scale();
    const auto suspect = [&](EngineFault fault, const Vec3& harmless) {
      return Suspect{{played_.nodes[id].scaled_by, id, fault}, harmless};
    };
    if (rules_.drops_scale_keys(id) &&
        (is_off_rest(scale, rest_scale) || signs(scale) != signs(rest_scale))) {
      return Suspect{{{ScaleSource::Type::node, id}, id, EngineFault::drops_keys}, rest_scale};
    }
    const bool is_kept_from_a_child = std::ranges::any_of(run_.facts.children(id), [&](NodeId child) {
      return played_.values.nodes[child].inherit == Inherit::skip_parent;
    });
    const Vec3 made_up_for{rules_.compensates_static_scale ? compensated_size(run_.rig.nodes[id]) : 1};
    if (!rules_.honours_scale_compensate && is_kept_from_a_child && is_off_rest(scale, made_up_for)) {
      return suspect(EngineFault::inherits, made_up_for);
    }
    const Vec3 even = evened(run_.rig, scale);
    if (!is_off_rest(scale, even) || run_.facts.branches(id) == 0) return std::nullopt;
    return suspect(rules_.shear == ShearRule::per_axis  ? EngineFault::composes_per_axis
                   : rules_.shear == ShearRule::squared ? EngineFault::squares
                                                        : EngineFault::inherits,
                   even);
  }

  /// Under a deformer, the node's own keys are suspect too.
  void add(Suspect suspect) {
    suspects_.emplace(suspect.cause.source, suspect);
    suspect.cause.source = {ScaleSource::Type::node, suspect.cause.scaled};
    suspects_.emplace(suspect.cause.source, suspect);
  }

  /// The nearest node, from this one up, that has shear of its own.
  [[nodiscard]] NodeId sheared_by_itself(NodeId id) const {
    if (rules_.shear == ShearRule::kept) return no_id;
    while (id != no_id && !run_.rig.nodes[id].baked_axes && played_.values.nodes[id].skew_deg == Vec2{0.0}) {
      id = run_.rig.nodes[id].parent;
    }
    return id;
  }

  double gap_without(std::vector<ScaleSource> harmless) {
    Channels values = played_.values;
    for (const ScaleSource source : harmless) {
      if (source.type != ScaleSource::Type::node) continue;
      values.nodes[source.index].scale = suspects_.at(source).harmless_scale;
    }
    for (NodeId id = 0; id < values.nodes.size(); ++id) {
      const ScaleSource own_keys{ScaleSource::Type::node, id};
      if (run_.as_played().holds(own_keys)) harmless.push_back(own_keys);
    }
    const FrozenScales held = FrozenScales::as_in(values, std::move(harmless));
    trial_.take(time_s_, held);
    return gap_.from(trial_, time_s_, held).share_of_height;
  }

  const ClipRun& run_;
  const PoseRules& rules_;
  double time_s_;
  const Pose& played_;
  EngineGap gap_;
  Snapshot trial_;
  std::map<ScaleSource, Suspect> suspects_;
};

/// `played` is the file's pose at that time, and `gap` how far the engine's is from it.
EngineCause find_engine_cause(const ClipRun& run, const PoseRules& rules, double time_s, const Pose& played,
                              const Displacement& gap) {
  return EngineBlamer(run, rules, time_s, played).blame(gap);
}

struct FaultWords {
  std::string_view kind;
  std::string_view headline;
  std::string_view reason;
};

/// In the order of `EngineFault`.
constexpr FaultWords fault_words[] = {
    {"scale-composition", "{engine} misplaces {node} under {cause}",
     "it applies a parent's scale along each child's own axes"},
    {"scale-composition", "{engine} imports {node} without the shear that it has from {cause}"},
    {"inheritance", "{engine} lets {cause} reach {node}", "it ignores segment scale compensate"},
    {"scale-dropped", "{engine} drops {cause}, which misplaces {node}", "it discards those keys"},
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
  if (run.rig.origin().program == Program::text_editor && cause.fault != EngineFault::inherits) {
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
  const bool needs_helpers = cause.fault == EngineFault::inherits && rules.compensates_static_scale;
  finding.headline =
      fmt::format(fmt::runtime(words.headline), fmt::arg("engine", engine_title(run.facts.engine())),
                  fmt::arg("cause", cause_text(finding)), fmt::arg("node", finding.node),
                  fmt::arg("scaled", run.rig.nodes[cause.scaled].name));
  finding.add(Detail::Kind::reason,
              std::string(needs_helpers ? "it compensates only for an even, static scale" : words.reason));
  if (cause.fault != EngineFault::drops_own_shear) {
    finding.add(Detail::Kind::scale, vector_text(run.rig, played.pose().values.nodes[cause.scaled].scale));
  }
  add_frame_detail(finding, finding.worst_frame);

  const auto is_sound_by = [&](PoseRules other) {
    return EngineGap(run, std::move(other)).from(played, time_s, run.as_played()).share_of_height <=
           sound_share;
  };
  std::vector<Remedy> remedies = rig_remedies(run, cause, played.pose());
  if (cause.fault == EngineFault::composes_per_axis && run.rig.origin().could_be_fbx &&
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
  if (needs_helpers) {
    remedies.insert(remedies.begin(), settings_remedy(*import_settings_for(run.rig, nullptr),
                                                      {"fbx/allow_geometry_helper_nodes=true"}));
  }
  set_remedies(finding, run.rig, std::move(remedies));
  return finding;
}

}  // namespace riglint
