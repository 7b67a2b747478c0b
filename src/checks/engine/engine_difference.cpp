// A file cannot say what its animator meant. But where an engine draws it otherwise than the file says, that
// is a fault whatever was meant. Each frame is posed both ways, and the two pictures are compared.
#include <fmt/format.h>

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "checks/check.hpp"
#include "checks/describe.hpp"
#include "checks/engine/engine_finding.hpp"
#include "checks/engine/left_over.hpp"
#include "checks/warn_and_error.hpp"
#include "measure/frame.hpp"

namespace riglint {
namespace {

std::string has_no_engine_to_ask(const Rig& rig, Engine engine) {
  if (engine == Engine::none) return "no engine is known; name one with --engine";
  return brings_its_runtime(rig)
             ? fmt::format("a {} runtime poses the rig alike in every engine", rig.origin.runtime)
             : "";
}

std::string why_not_compared(const RigFacts& facts) {
  const std::string_view idle = has_no_engine_to_ask(facts.rig(), facts.engine());
  if (!idle.empty() || facts.has_geometry()) return std::string(idle);
  return for_want_of_a_mesh("no mesh, so there is no picture to compare");
}

class EngineDifference final : public ClipCheck {
 public:
  EngineDifference(ClipRun& run, const Limits& limits)
      : run_(run),
        limits_(limits),
        warn_share_(warn_limit(limits)),
        skipped_because_(why_not_compared(run.facts)),
        rules_(rules_of(run.facts.engine(), run.rig)),
        gap_(run, rules_) {}

  void observe(Frame& frame) override {
    if (!skipped_because_.empty()) return;
    const Displacement gap = gap_.from(frame.played(), frame.time_s(), run_.as_played());
    run_.curves["engine_difference"].push_back(gap.share_of_height);
    if (gap.share_of_height > warn_share_) add_frame(frames_, frame.number());
    if (gap.share_of_height <= worst_.share_of_height) return;
    worst_ = gap;
    worst_index_ = frame.index();
  }

  Outcome finish() override {
    if (frames_.empty() || worst_.node == no_id) return {{}, skipped_because_};
    Finding finding = engine_finding(run_, rules_, worst_index_, worst_, warn_share_);
    grade(finding, limits_);
    finding.frames = std::move(frames_);
    return {{std::move(finding)}};
  }

 private:
  ClipRun& run_;
  const Limits& limits_;
  double warn_share_;
  std::string skipped_because_;
  PoseRules rules_;
  EngineGap gap_;
  Displacement worst_;
  std::size_t worst_index_ = 0;
  std::vector<FrameRange> frames_;
};

Outcome check_between_clips(const RigRun& run, const Limits& limits) {
  if (run.facts.engine() != Engine::godot || !why_not_compared(run.facts).empty()) return {};
  return {find_left_overs(run, warn_limit(limits))};
}

SecondPose pose_in_engine(const ClipRun& run, const Finding& /*finding*/) {
  const Engine engine = run.facts.engine();
  return {fmt::format("In {}", engine_title(engine)),
          [&run, player = run.player.with(rules_of(engine, run.rig))](double time_s, Snapshot& out) {
            out.take(player.pose(time_s, run.as_played()));
          }};
}

constexpr std::array engine_curves{CheckCurve{
    .name = "engine_difference", .label = "off in engine", .unit = "share", .lines = difference_lines}};

constexpr FindingKind engine_kind(std::string_view name, std::string_view meaning, RepairKind repair,
                                  decltype(FindingKind::second_pose) second_pose = pose_in_engine) {
  return {.name = name,
          .meaning = meaning,
          .curve = "engine_difference",
          .highlight = Highlight::nothing,
          .second_pose = second_pose,
          .repair = repair};
}

}  // namespace

extern const Check engine_difference_check{
    .id = "engine-difference",
    .summary = "The game's engine will draw another pose than the file holds.",
    .what =
        "How far any vertex lies from its place in the file's pose when the engine poses the rig, as a share "
        "of the height, at its largest on any frame. The cause is the scale that brings most of it. It runs "
        "whenever an engine is known: from --engine, from `engine` in riglint.toml, or from a project file "
        "above the rig. These are models of each engine's arithmetic, from public documents; no engine was "
        "run. It has nothing to say of Spine rigs, whose runtimes pose alike everywhere.",
    .why =
        "The clip looks right where it was made, and wrong in the game. That is a fault whatever the "
        "animator meant.",
    .fix =
        "Put the scale on a childless bone that carries the skin, where every engine agrees. Apply a scale "
        "that is never keyed. For a Unity Humanoid, import the rig as Generic or animate without stretch. "
        "For Godot, give every clip a track for each scale that any clip leaves off rest.",
    .limits = difference_limits,
    .kinds = {engine_kind("scale-composition", "Unreal holds no shear, and multiplies scale axis by axis",
                          RepairKind::shear),
              engine_kind("inheritance", "Unity and Godot ignore segment scale compensate", RepairKind::none),
              engine_kind("scale-dropped", "a Unity Humanoid loses the scale keys of its joints",
                          RepairKind::none),
              engine_kind("left-over",
                          "Godot keeps one clip's last scale through a clip with no track for it",
                          RepairKind::rest_keys, pose_with_left_over)},
    .curves = engine_curves,
    .checks_rest_pose = true,
    .idle_because = has_no_engine_to_ask,
    .start = start_check<EngineDifference>,
    .check_rig = check_between_clips};

}  // namespace riglint
