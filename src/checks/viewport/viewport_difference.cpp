// Only Blender can say what its viewport shows, and why. The add-on measures that against the export
// (rig/scene.hpp), and this check judges the measurements, so that they have limits, waivers and baselines.
#include <array>
#include <memory>
#include <utility>

#include "checks/check.hpp"
#include "checks/describe.hpp"
#include "checks/warn_and_error.hpp"
#include "measure/frame.hpp"
#include "rig/scene.hpp"

namespace riglint {
namespace {

constexpr std::string_view viewport_curve = "viewport_difference";

std::string has_no_viewport(const Rig& rig, Engine /*engine*/) {
  if (!rig.scene) return "only riglint-blend and the Blender add-on have a viewport to compare with";
  return rig.scene->was_compared ? "" : "the comparison with the viewport is turned off";
}

/// Zero on a frame that was not played.
double share_on(const SceneClip& clip, const std::vector<double>& shares, int frame) {
  const auto index = static_cast<std::size_t>(frame - clip.first_frame);
  return index < shares.size() ? shares[index] : 0;
}

class ViewportDifference final : public ClipCheck {
 public:
  ViewportDifference(ClipRun& run, const Limits& limits)
      : run_(run),
        limits_(limits),
        warn_share_(warn_limit(limits)),
        idle_because_(has_no_viewport(run.rig, Engine::none)) {}

  void observe(Frame& frame) override {
    if (!idle_because_.empty() || played().shares.empty()) return;
    run_.curves[std::string(viewport_curve)].push_back(share_on(played(), played().shares, frame.number()));
  }

  Outcome finish() override {
    if (!idle_because_.empty()) return {{}, std::string(idle_because_)};
    Outcome outcome{{}, played().skipped_because};
    for (const SceneDifference& difference : played().differences) {
      Finding finding = judged(difference);
      if (!finding.frames.empty()) outcome.findings.push_back(std::move(finding));
    }
    return outcome;
  }

 private:
  [[nodiscard]] const SceneClip& played() const { return run_.rig.scene->clip(run_.clip_index); }

  /// It has no frames where it is within the limits.
  [[nodiscard]] Finding judged(const SceneDifference& difference) const {
    Finding finding{.kind = difference.kind,
                    .clip_index = run_.clip_index,
                    .clip = run_.clip != nullptr ? run_.clip->name : "",
                    .cause = difference.control.name,
                    .cause_type = "node",
                    .cause_path = difference.control.path,
                    .node = difference.node,
                    .affected = difference.affected,
                    .unit = "share",
                    .fix = difference.fix};
    for (std::size_t i = 0; i < difference.shares.size(); ++i) {
      const int frame = played().first_frame + static_cast<int>(i);
      if (difference.shares[i] > warn_share_) add_frame(finding.frames, frame);
      if (difference.shares[i] <= finding.value) continue;
      finding.value = difference.shares[i];
      finding.worst_frame = frame;
    }
    grade(finding, limits_);
    finding.displacement = finding.value;
    finding.headline = difference.headline;
    finding.add(Detail::Kind::reason, difference.reason);
    finding.add(Detail::Kind::trace, difference.source);
    finding.control = difference.control.name;
    finding.control_path = difference.control.path;
    add_frame_detail(finding, finding.worst_frame);
    return finding;
  }

  ClipRun& run_;
  const Limits& limits_;
  double warn_share_;
  std::string idle_because_;
};

Rig rig_of(const Rig& exported, Mesh mesh) {
  Rig rig{.nodes = {Node{}}, .meshes = {std::move(mesh)}, .parts = {Part{.node = 0}}};
  rig.up = exported.up;
  rig.front = exported.front;
  return rig;
}

/// One picture of the viewport, as a rig that holds still.
struct StillPicture {
  StillPicture(const Rig& exported, Mesh mesh)
      : rig(rig_of(exported, std::move(mesh))), facts(rig), player(rig, nullptr), snapshot(facts, player) {
    snapshot.take(0, FrozenScales::nothing());
  }

  Rig rig;
  RigFacts facts;
  Player player;
  Snapshot snapshot;
};

SecondPose pose_in_viewport(const ClipRun& run, const Finding& /*finding*/) {
  return {.label = "In the viewport", .show = [&run](int frame) -> OtherPicture {
            const SceneClip& played = run.rig.scene->clip(run.clip_index);
            const auto picture = played.pictures.find(frame);
            if (picture == played.pictures.end()) return {};
            const auto still = std::make_shared<StillPicture>(run.rig, picture->second());
            return {{still, &still->snapshot}, share_on(played, played.shares, frame)};
          }};
}

constexpr std::array viewport_curves{CheckCurve{
    .name = viewport_curve, .label = "off the viewport", .unit = "share", .lines = difference_lines}};

constexpr FindingKind viewport_kind(std::string_view name, std::string_view meaning) {
  return {.name = name,
          .meaning = meaning,
          .curve = viewport_curve,
          .highlight = Highlight::nothing,
          .displacement_words = "the figure is off by up to",
          .second_pose = pose_in_viewport};
}

}  // namespace

extern const Check viewport_difference_check{
    .id = "viewport-difference",
    .summary = "The export does not show what Blender's viewport does.",
    .what =
        "How far any vertex of the export lies from its place in the viewport, as a share of the height, at "
        "its largest on any frame. The cause is the control that has the keys, or else what has the setting. "
        "A modifier that only adds detail, such as Subdivision, is left out. It runs in riglint-blend and in "
        "the Blender add-on, since an exported file holds no trace of the viewport.",
    .why =
        "An export keeps each node's position, rotation and scale, linear skin weights, and shape keys. "
        "Whatever else moves a mesh is dropped without a word, and the game plays another animation than the "
        "one that was approved.",
    .fix =
        "Where bones or objects are at fault, use Export Repaired, or riglint-blend --export-repaired. "
        "Remake what a modifier or a bendy bone does with plain bones or a shape key.",
    .limits = difference_limits,
    .kinds = {viewport_kind("modifier", "a lattice or other modifier moves the mesh, and is not exported"),
              viewport_kind("bendy-bone", "a bendy bone curves or swells, and is exported straight"),
              viewport_kind("preserve-volume",
                            "the Armature modifier preserves volume, and the export does not"),
              viewport_kind("weights",
                            "the export drops weights, envelopes or a mask of the Armature modifier"),
              viewport_kind("shape-key", "a shape key has another effect in the export"),
              viewport_kind("driver", "a driver's result is not exported"),
              viewport_kind("constraint", "a constraint's result is not exported, or has skew that is lost"),
              viewport_kind("inherit-scale", "a bone's Inherit Scale is not Full"),
              viewport_kind("inherit-rotation", "a bone's Inherit Rotation is off"),
              viewport_kind("parent-inverse", "an object was parented to one with uneven scale"),
              viewport_kind("hierarchy", "a node has another parent in the export, and loses its skew"),
              viewport_kind("keys", "keys are left out of the export, or play otherwise there"),
              viewport_kind("other", "the vertices differ, and no setting accounts for it")},
    .curves = viewport_curves,
    .checks_rest_pose = true,
    .idle_because = has_no_viewport,
    .start = start_check<ViewportDifference>};

}  // namespace riglint
