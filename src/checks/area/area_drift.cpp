// Faults of size. Each kind has a file of its own in this folder.
#include <array>

#include "checks/area/double_scale.hpp"
#include "checks/area/drift.hpp"
#include "checks/area/held.hpp"
#include "checks/area/ignored_scale.hpp"
#include "checks/area/overshoot.hpp"
#include "checks/check.hpp"
#include "checks/describe.hpp"
#include "measure/overshoots.hpp"
#include "measure/size_ratio.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

class AreaDrift final : public ClipCheck {
 public:
  AreaDrift(ClipRun& run, const Limits& limits)
      : run_(run), limits_(limits), double_scale_(run, limits), held_(run, limits) {}

  void observe(Frame& frame) override {
    double_scale_.observe(frame);
    held_.observe(frame);
  }

  [[nodiscard]] bool needs_rigid_frames(double /*most_skew_deg*/) const override { return false; }

  Outcome finish() override {
    if (run_.clip == nullptr) return {find_ignored_scales(run_)};
    Outcome outcome;
    for (const std::vector<Finding>& found :
         {double_scale_.findings(), overshoot_findings(run_, limits_.at("overshoot")), held_.findings(),
          find_drift(run_, limits_.at("drift"))}) {
      outcome.findings.insert(outcome.findings.end(), found.begin(), found.end());
    }
    if (!run_.facts.has_geometry()) {
      outcome.skipped_because =
          for_want_of_a_mesh(run_.rig, "no mesh, so only double-scale and overshoot ran");
    }
    return outcome;
  }

 private:
  ClipRun& run_;
  const Limits& limits_;
  DoubleScale double_scale_;
  HeldSize held_;
};

constexpr std::array area_drift_limits{
    Limit{"drift", 0.05, "share by which the size ratio may end away from where it began"},
    Limit{"double_scale", 0.03,
          "share by which two routes must both be off rest to count as one scale applied twice"},
    Limit{"double_scale_match", 0,
          "share of the stronger route's amount that the weaker must reach to count as the same scale"},
    Limit{"double_scale_error", 1,
          "1 makes it an error when both routes carry the same amount; 0 keeps it a warning"},
    Limit{"held", 1.2,
          "times its rest length above which a figure that a whole clip holds large is a warning"},
    Limit{"held_error", 10, "times its rest length from which that is an error; unless set, at least held",
          "held"},
    Limit{"held_placed", 1.15,
          "factor, either way, by which an object in a scene may be placed off a clip that is keyed about 1"},
    Limit{"overshoot", least_overshoot, "share by which a scale curve may swing between two equal keys"},
};

std::vector<LimitLine> drift_lines(const ClipRun& run, const Limits& limits) {
  const double first = run.curves.at("size_ratio").front();
  const double drift = limits.at("drift");
  return {{first * (1 + drift), "should end within " + rounded(100 * drift) + "%"}, {first * (1 - drift)}};
}

constexpr std::array area_curves{
    CheckCurve{.name = "area",
               .label = "area",
               .unit = "area",
               .per_view = true,
               .under_findings = true,
               .measure = measure_area_curves},
    CheckCurve{.name = "size_ratio",
               .label = "size ratio",
               .unit = "ratio",
               .under_findings = true,
               .measure = measure_area_curves,
               .lines = drift_lines},
};

}  // namespace

extern const Check area_drift_check{
    .id = "area-drift",
    .summary = "The silhouette's size creeps over a clip, or one scale is applied twice.",
    .what =
        "The size ratio: each figure's silhouette area over its area on the same frame at rest scale, so "
        "that a crouch or a turn counts for nothing. In 3D it is the geometric mean over three views. A "
        "shape key that resizes most of a figure counts as scale.\n"
        "`drift` is a ratio that ends away from where it began, and farther from 1. It is an error in a "
        "loop, and otherwise a warning. A declared loop that ends nearer to 1 pops too, and gets a "
        "warning. Spawning and vanishing are exempt, and so is a value through which the clip swings again "
        "and again, unless it is a declared loop. Drift of scenery, or in a clip that ends in another "
        "pose, is a note.\n"
        "`double-scale` is one scale that reaches a part by two routes: a node and its ancestor, or the "
        "hierarchy and a final pass. It is an error when both carry the same amount, within 10%, and "
        "otherwise a warning.\n"
        "`held` is a clip that keeps a figure's body over 1.2 times its size throughout. That is a "
        "warning, and from 10 times an error, and a mistake of units. In a scene, a clip that is keyed "
        "about 1 on an object placed at another size is a warning too.\n"
        "`overshoot` is a scale curve that swings by over 2% between equal keys. `ignored-scale` notes a "
        "static scale that does nothing, or misses a part.\n"
        "What moves the picture by under 1% of the height is a note, and under 2% at most a warning. With "
        "no mesh, nothing is an error.",
    .why =
        "A loop that creeps pops each time it repeats. A squash to 0.7 that is applied twice is a squash to "
        "0.49, and since it can keep its area all the while, nothing looks wrong in the curves.",
    .fix =
        "For drift, give the last frame the first frame's scale. For double-scale, keep the scale on one "
        "route: delete the child's keys, or the constraint or final pass that repeats them. For held, key "
        "the clip in the rig's units. For overshoot, flatten the tangents.",
    .limits = area_drift_limits,
    .kinds = {{.name = "drift",
               .meaning = "the size ratio ends away from where it began",
               .curve = "size_ratio",
               .highlight = Highlight::nothing,
               .message_names_affected = true,
               .gauge = drift_gauge,
               .repair = RepairKind::drift},
              {.name = "double-scale",
               .meaning = "one scale reaches a part by two routes",
               .message_names_affected = true,
               .gauge = double_scale_gauge,
               .repair = RepairKind::double_scale},
              {.name = "held",
               .meaning = "a whole clip keeps a figure larger than at rest",
               .curve = "size_ratio",
               .highlight = Highlight::nothing,
               .gauge = held_gauge,
               .repair = RepairKind::held},
              {.name = "overshoot",
               .meaning = "tangents swing a scale between two equal keys",
               .chains = true,
               .gauge = overshoot_gauge,
               .repair = RepairKind::overshoot},
              {.name = "ignored-scale",
               .meaning = "a static scale that the format does not apply, or that misses a part",
               .displacement_words = "if it did apply, the picture would move by"}},
    .curves = area_curves,
    .checks_rest_pose = true,
    .judges_apart = true,
    .start = start_check<AreaDrift>};

}  // namespace riglint
