#include "measure/size_ratio.hpp"

#include <algorithm>
#include <cmath>

namespace riglint {
namespace {

double farthest_size_ratio(const ClipRun& run, Frame& frame) {
  double farthest = 1;
  for (const ScaledFigure& scaled : run.scaled_figures()) {
    // Scenery comes last, and counts only where nothing else is scaled.
    if (scaled.figure->is_scenery && !run.scaled_figures().front().figure->is_scenery) break;
    const double ratio = size_ratio(frame, *scaled.figure);
    if (std::abs(ratio - 1) > std::abs(farthest - 1)) farthest = ratio;
  }
  return farthest;
}

}  // namespace

double size_ratio(const ViewAreas& areas, const ViewAreas& at_rest_scale) {
  // A flat rig has next to no area from the side, and the ratio there would be noise.
  constexpr double edge_on_share = 1e-6;
  const double least = edge_on_share * std::ranges::max(at_rest_scale);
  double product = 1;
  int views = 0;
  for (std::size_t view = 0; view < areas.size(); ++view) {
    if (at_rest_scale[view] > least) {
      product *= areas[view] / at_rest_scale[view];
      ++views;
    }
  }
  return views > 0 ? std::pow(product, 1.0 / views) : 1;
}

double size_ratio(Frame& frame, const Figure& figure) {
  if (!frame.is_scaled()) return 1;
  return size_ratio(frame.unsmeared().areas(figure.parts), frame.at_rest_scale().areas(figure.parts));
}

void measure_area_curves(ClipRun& run) {
  if (run.curves.contains("size_ratio") || !run.facts.has_geometry()) return;
  const std::size_t frames = run.timeline.size();
  const auto add = [&](const std::string& key) {
    return std::span(run.curves[key] = std::vector<double>(frames));
  };
  const std::array areas{add(view_key("area", 0)), add(view_key("area", 1)), add(view_key("area", 2))};
  const std::span ratios = add("size_ratio");
  constexpr std::size_t batch = 32;  // enough to pay for a cursor's memory
  run.pool.for_each((frames + batch - 1) / batch, [&](std::size_t b) {
    Frame frame(run);
    for (std::size_t i = b * batch; i < std::min(frames, (b + 1) * batch); ++i) {
      frame.seek(i);
      for (std::size_t view = 0; view < areas.size(); ++view) areas[view][i] = frame.played().areas()[view];
      ratios[i] = farthest_size_ratio(run, frame);
    }
  });
}

}  // namespace riglint
