// A file cannot say what its animator meant. But where an engine draws it otherwise than the file says, that
// is a fault whatever was meant. Each frame is posed both ways, and the two pictures are compared.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "checks/check.hpp"
#include "checks/describe.hpp"
#include "checks/engine/dropped_positions.hpp"
#include "checks/engine/import.hpp"
#include "checks/engine/import_kinds.hpp"
#include "checks/engine/left_over.hpp"
#include "checks/engine/root_scale.hpp"
#include "checks/engine/scaled_collider.hpp"
#include "checks/engine/zeroed.hpp"
#include "checks/finding.hpp"
#include "checks/remedy_words.hpp"
#include "checks/shear/shear_finding.hpp"
#include "checks/warn_and_error.hpp"
#include "measure/engine_gap.hpp"
#include "measure/find_cause.hpp"
#include "measure/frame.hpp"
#include "simulate/hierarchy.hpp"

namespace riglint {
namespace {

// What a difference within one clip says, and which remedies fit it in its engine.

// Every engine agrees with the file about some scales: even ones, or those at rest. The cause of a difference
// is found by trial, with each suspect given such a scale in turn. So a static scale is blamed like a keyed
// one.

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

/// For the frame on which `gap` was measured. It has no severity, limit or frames yet. A remedy that changes
/// the import is offered only where it would leave less than `sound_share` on that frame.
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
  finding.headline = fmt::format(
      fmt::runtime(needs_helpers
                       ? "{engine} compensates only for an even, static scale, so {cause} reaches {node}"
                       : words.headline),
      fmt::arg("engine", engine_title(run.facts.engine())), fmt::arg("cause", cause_text(finding)),
      fmt::arg("node", finding.node), fmt::arg("scaled", run.rig.nodes[cause.scaled].name));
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

std::string has_no_engine_to_ask(const Rig& rig, Engine engine) {
  if (engine == Engine::none) return "no engine is known; name one with --engine";
  return brings_its_runtime(rig)
             ? fmt::format("a {} runtime poses the rig alike in every engine", rig.origin().runtime)
             : "";
}

std::string why_not_compared(const RigFacts& facts) {
  std::string idle = has_no_engine_to_ask(facts.rig(), facts.engine());
  if (!idle.empty() || facts.has_geometry()) return idle;
  return for_want_of_a_mesh(facts.rig(), "no mesh, so there is no picture to compare");
}

/// Lost positions are a finding of their own.
PoseRules scale_rules_of(const ClipRun& run) {
  PoseRules rules = rules_of(run.facts.engine(), run.rig);
  rules.loses_position_keys.reset();
  return rules;
}

/// Whether the rules are the file's own, for all the nodes that this run has.
bool composes_alike(const ClipRun& run, const PoseRules& rules) {
  const auto differs = [&](const Node& node) {
    return rules.inherit(node.rest.inherit) != node.rest.inherit;
  };
  const auto keys_inherit = [](const Track& track) { return track.property == Property::inherit; };
  return rules.shear == ShearRule::kept && !rules.loses_scale_keys &&
         std::ranges::none_of(run.rig.nodes, differs) &&
         (run.clip == nullptr ||
          (run.clip->layers.empty() && std::ranges::none_of(run.clip->tracks, keys_inherit)));
}

class EngineDifference final : public ClipCheck {
 public:
  EngineDifference(ClipRun& run, const Limits& limits)
      : run_(run),
        limits_(limits),
        warn_share_(warn_limit(limits)),
        skipped_because_(why_not_compared(run.facts)),
        rules_(scale_rules_of(run)),
        composes_alike_(composes_alike(run, rules_)),
        gap_(run, rules_),
        positions_(run, limits.at("error")) {}

  void observe(Frame& frame) override {
    if (!skipped_because_.empty()) return;
    const Displacement gap =
        composes_alike_ ? Displacement{} : gap_.from(frame.played(), frame.time_s(), run_.as_played());
    run_.curves["engine_difference"].push_back(std::max(gap.share_of_height, positions_.observe(frame)));
    if (gap.share_of_height > warn_share_) add_frame(frames_, frame.number());
    if (gap.share_of_height <= worst_.share_of_height) return;
    worst_ = gap;
    worst_index_ = frame.index();
  }

  [[nodiscard]] bool needs_rigid_frames(double /*most_skew_deg*/) const override { return !composes_alike_; }

  Outcome finish() override {
    Outcome outcome{.skipped_because = skipped_because_};
    const auto add = [&](std::optional<Finding> finding) {
      if (finding) outcome.findings.push_back(std::move(*finding));
    };
    if (!frames_.empty() && worst_.node != no_id) {
      Finding finding = engine_finding(run_, rules_, worst_index_, worst_, warn_share_);
      grade(finding, limits_);
      finding.frames = std::move(frames_);
      add(std::move(finding));
    }
    add(positions_.finish());
    if (run_.clip == nullptr && run_.facts.engine() == Engine::unreal && skipped_because_.empty()) {
      add(find_root_scale(run_, limits_.at("root_scale")));
    }
    return outcome;
  }

 private:
  ClipRun& run_;
  const Limits& limits_;
  double warn_share_;
  std::string skipped_because_;
  PoseRules rules_;
  bool composes_alike_;
  EngineGap gap_;
  DroppedPositions positions_;
  Displacement worst_;
  std::size_t worst_index_ = 0;
  std::vector<FrameRange> frames_;
};

std::vector<Finding> find_scene_differences(const RigRun& run, const Limits& limits) {
  std::vector<Finding> findings = find_scaled_colliders(run, limits.at("collider"));
  if (!run.facts.has_geometry()) return findings;
  std::ranges::move(find_left_overs(run, warn_limit(limits)), std::back_inserter(findings));
  std::ranges::move(find_zeroed(run, warn_limit(limits)), std::back_inserter(findings));
  return findings;
}

Outcome check_between_clips(const RigRun& run, const Limits& limits) {
  if (run.facts.rig().is_engine_scene()) return {find_scene_differences(run, limits)};
  if (run.facts.engine() != Engine::godot || !why_not_compared(run.facts).empty()) return {};
  Outcome outcome{find_left_overs(run, warn_limit(limits))};
  std::ranges::move(find_import_differences(run, limits), std::back_inserter(outcome.findings));
  return outcome;
}

SecondPose pose_in_engine(const ClipRun& run, const Finding& /*finding*/) {
  const Engine engine = run.facts.engine();
  return {fmt::format("In {}", engine_title(engine)),
          [&run, player = run.player.with(scale_rules_of(run))](double time_s, Snapshot& out) {
            out.take(player.pose(time_s, run.as_played()));
          }};
}

constexpr std::array engine_limits{
    difference_limits[0],
    difference_limits[1],
    Limit{"root_scale", 10, "factor from 1, either way, at which a skeleton's root is a warning in Unreal"},
    Limit{"collider", 0.05,
          "share by which keys may scale a Godot body's collision shape more one way than another"},
    Limit{"import_lost", 0.05,
          "share of the height from which a pose that Godot's import deletes is an error, and a move by its "
          "optimiser a warning"},
    Limit{"import_blurred", 0.1,
          "share of the height from which a pose that Godot's import comes no nearer to is a warning"}};

constexpr std::array engine_curves{
    CheckCurve{
        .name = "engine_difference", .label = "off in engine", .unit = "share", .lines = difference_lines},
    CheckCurve{.name = import_curve_name,
               .label = "off after import",
               .unit = "share",
               .measure = measure_import_curve}};

constexpr FindingKind engine_kind(std::string_view name, std::string_view meaning, RepairKind repair,
                                  decltype(FindingKind::second_pose) second_pose = pose_in_engine) {
  return {.name = name,
          .meaning = meaning,
          .curve = "engine_difference",
          .highlight = Highlight::nothing,
          .second_pose = second_pose,
          .repair = repair};
}

constexpr FindingKind import_kind(std::string_view name, std::string_view meaning) {
  FindingKind kind = engine_kind(name, meaning, RepairKind::none, pose_after_import);
  kind.curve = import_curve_name;
  kind.is_of_import_settings = true;
  return kind;
}

}  // namespace

extern const Check engine_difference_check{
    .id = "engine-difference",
    .summary = "The game's engine will draw another pose than the file holds.",
    .what =
        "How far any vertex lies from its place in the file's pose when the engine poses the rig, as a share "
        "of the height, at its largest on any frame. The cause is the scale that brings most of it. It runs "
        "whenever an engine is known: from --engine, from `engine` in riglint.toml, or from a project file "
        "above the rig. For Godot it imports each glTF or FBX clip by the settings in the model's .import, "
        "as Godot 4.6 was seen to, and reports each kind of difference once a file, on the worst clip. "
        "Unreal and Unity are modelled from public documents, and were not run. It has nothing to say of "
        "Spine rigs, whose runtimes pose alike everywhere. For Unreal it also "
        "reads the rest scale of each skeleton's root, with that of the nodes above it. An engine's own "
        "scene passes through no importer. There it looks for scale that one clip of a player leaves in "
        "another, for values that a Godot AnimationTree sets to zero for want of a key in RESET, and for "
        "uneven scale on a Godot body's collision shape.",
    .why =
        "The clip looks right where it was made, and wrong in the game. That is a fault whatever the "
        "animator meant.",
    .fix =
        "Put the scale on a childless bone that carries the skin, where every engine agrees. Apply a scale "
        "that is never keyed. For a Unity Humanoid, import the rig as Generic or animate without stretch. "
        "For Unreal, export in centimetres with the scale of the armature applied. For Godot, import at the "
        "clips' own rate with the optimiser off, which `riglint fix` writes into the .import; and where "
        "clips come from several files, give each a track for every scale that another leaves off rest. In a "
        "scene, key the scale at rest in the clip or in RESET, or in Unity turn Write Defaults on; and "
        "squash a child that holds only the picture, never the body.",
    .limits = engine_limits,
    .kinds =
        {engine_kind("scale-composition", "Unreal holds no shear, and multiplies scale axis by axis",
                     RepairKind::shear),
         engine_kind("inheritance",
                     "Unity ignores segment scale compensate, and Godot keeps it only for a static scale",
                     RepairKind::shear),
         engine_kind("scale-dropped", "a Unity Humanoid loses the scale keys of its joints",
                     RepairKind::none),
         engine_kind("position-dropped",
                     "a Unity Humanoid loses the position keys of its bones, but for the hips",
                     RepairKind::none, pose_without_positions),
         {.name = "root-scale",
          .meaning = "in Unreal, a skeleton's root that carries a change of units upsets root motion "
                     "and physics bodies",
          .highlight = Highlight::part_and_axes,
          .once_per_file = true,
          .gauge = root_scale_gauge},
         {.name = "collider",
          .meaning = "uneven scale keys reach the collision shape of a Godot body",
          .highlight = Highlight::nothing,
          .gauge = scaled_collider_gauge},
         engine_kind(
             "left-over",
             "a clip with no track for a scale keeps the last clip's, or gets zero from an AnimationTree",
             RepairKind::rest_keys, pose_with_left_over),
         import_kind(import_loss_kind, "Godot's import resamples each clip, and its optimiser deletes keys"),
         import_kind("rest-pose",
                     "Godot's import loses a zero, a shear or the axis of a mirror in a rest pose"),
         import_kind("tracks-dropped", "Godot's import is set to drop position, rotation or scale keys"),
         import_kind("loop-blend", "in a loop, Godot blends a track that ends early back to its first key"),
         import_kind("tangents-dropped", "Godot's import ignores the tangents of a glTF rotation"),
         import_kind("trimming", "Godot's import trims a glTF clip's nodes by different amounts"),
         import_kind("cycles-dropped", "Godot's import ignores what an FBX curve does outside its keys"),
         {.name = "weights-dropped",
          .meaning = "Godot's import keeps eight weights a vertex",
          .highlight = Highlight::vertices,
          .is_of_import_settings = true}},
    .curves = engine_curves,
    .checks_rest_pose = true,
    .idle_because = has_no_engine_to_ask,
    .start = start_check<EngineDifference>,
    .check_rig = check_between_clips};

}  // namespace riglint
