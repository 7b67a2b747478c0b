#include <array>

#include "checks/area/double_scale.hpp"
#include "checks/area/drift.hpp"
#include "checks/check.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

class AreaDrift final : public ClipCheck {
 public:
  AreaDrift(ClipRun& run, const Limits& limits)
      : run_(run),
        drift_(limits.at("drift")),
        double_scale_(run, limits.at("double_scale"), limits.at("double_scale_match"),
                      limits.at("double_scale_error") != 0) {}

  void observe(Frame& frame) override { double_scale_.observe(frame); }

  Outcome finish() override {
    Outcome outcome{double_scale_.findings()};
    if (!run_.facts.has_geometry()) {
      outcome.skipped_because =
          "no mesh, so only double-scale ran; lint the mesh's file with --clips-from this one";
    } else if (std::optional<Finding> drift = find_drift(run_, drift_)) {
      outcome.findings.push_back(std::move(*drift));
    }
    if (!outcome.findings.empty()) measure_area_curves(run_);  // reports draw them under the finding
    return outcome;
  }

 private:
  ClipRun& run_;
  double drift_;
  DoubleScale double_scale_;
};

constexpr std::array area_drift_limits{
    Limit{"drift", 0.05, "share by which the size ratio may end away from where it began"},
    Limit{"double_scale", 0.03,
          "share by which two routes must both be off rest to count as one scale applied twice"},
    Limit{"double_scale_match", 0,
          "share of the stronger route's amount that the weaker must reach to count as the same scale"},
    Limit{"double_scale_error", 1,
          "1 makes it an error when both routes carry the same amount; 0 keeps it a warning"},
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
        "The size ratio: the silhouette's area over its area on the same frame at rest scale, so that a "
        "crouch or a turn counts for nothing. In 3D it is the geometric mean over three views. `drift` is a "
        "ratio that ends away from where it began, and farther from 1; it is an error in a loop, and "
        "otherwise a warning. A declared loop that ends nearer to 1 pops too, and gets a warning. Spawning "
        "and vanishing are exempt. `double-scale` is one scale that reaches a part by two routes: a node and "
        "its ancestor, or the hierarchy and a final pass. It is an error when both carry the same amount, "
        "within 10%.",
    .why =
        "A loop that creeps pops each time it repeats. A squash to 0.7 that is applied twice is a squash to "
        "0.49, and since it can keep its area all the while, nothing looks wrong in the curves.",
    .fix =
        "For drift, give the last frame the first frame's scale. For double-scale, keep the scale on one "
        "route: delete the child's keys, or the constraint or final pass that repeats them.",
    .limits = area_drift_limits,
    .kinds = {{.name = "drift",
               .meaning = "the size ratio ends away from where it began",
               .curve = "size_ratio",
               .highlight = Highlight::nothing,
               .message_names_affected = true},
              {.name = "double-scale",
               .meaning = "one scale reaches a part by two routes",
               .curve = "size_ratio",
               .message_names_affected = true}},
    .curves = area_curves,
    .start = start_check<AreaDrift>};

}  // namespace riglint
