// A file cannot say what its animator meant. But where an engine draws it otherwise than the file says, that
// is a fault whatever was meant. Each frame is posed both ways, and the two pictures are compared.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "checks/check.hpp"
#include "checks/describe.hpp"
#include "checks/engine/composition.hpp"
#include "checks/engine/dropped_positions.hpp"
#include "checks/engine/import.hpp"
#include "checks/engine/import_kinds.hpp"
#include "checks/engine/left_over.hpp"
#include "checks/engine/root_scale.hpp"
#include "checks/engine/scaled_collider.hpp"
#include "checks/engine/zeroed.hpp"
#include "checks/finding.hpp"
#include "checks/warn_and_error.hpp"
#include "measure/engine_gap.hpp"
#include "measure/frame.hpp"

namespace riglint {
namespace {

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
        "How far any vertex lies from its place in the file's pose when the engine poses the rig, as a "
        "share of the height, at its largest on any frame. The cause is the scale that brings most of it.\n"
        "It runs whenever an engine is known: from --engine, from `engine` in riglint.toml, or from a "
        "project file above the rig. It has nothing to say of Spine rigs, whose runtimes pose alike "
        "everywhere.\n"
        "For Godot it imports each glTF or FBX clip by the settings in the model's .import, as Godot 4.6 "
        "was seen to. It reports each kind of difference once a file, on the worst clip.\n"
        "Unreal and Unity are modelled from public documents, and were not run. For Unreal it also reads "
        "the rest scale of each skeleton's root, with that of the nodes above it.\n"
        "An engine's own scene passes through no importer. There it looks for scale that one clip of a "
        "player leaves in another, for values that a Godot AnimationTree sets to zero for want of a key in "
        "RESET, and for uneven scale on a Godot body's collision shape.",
    .why =
        "The clip looks right where it was made, and wrong in the game. That is a fault whatever the "
        "animator meant.",
    .fix =
        "Put the scale on a childless bone that carries the skin, where every engine agrees. Apply a scale "
        "that is never keyed. For a Unity Humanoid, import the rig as Generic or animate without stretch. "
        "For Unreal, export in centimetres with the scale of the armature applied.\n"
        "For Godot, import at the clips' own rate with the optimiser off, which `riglint fix` writes into "
        "the .import. Where clips come from several files, give each a track for every scale that another "
        "leaves off rest.\n"
        "In a scene, key the scale at rest in the clip or in RESET, or in Unity turn Write Defaults on. "
        "Squash a child that holds only the picture, never the body.\n"
        "`riglint explain KIND`, with a kind such as left-over, gives only the steps for that kind.",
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
