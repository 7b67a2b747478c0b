#include "measure/frame.hpp"

#include <algorithm>
#include <cmath>

namespace riglint {

void Snapshot::take_at(double time_s, const Held& held) {
  run_.player.pose(time_s, held, pose_);
  skinned_ = false;
  areas_.reset();
  own_areas_.reset();
}

const PosedMesh& Snapshot::mesh() {
  if (!skinned_) mesh_.skin(run_.facts.surface(), pose_);
  skinned_ = true;
  return mesh_;
}

const ViewAreas& Snapshot::areas() {
  if (!areas_) areas_ = silhouette_.areas(mesh());
  return *areas_;
}

const ViewAreas& Snapshot::own_areas() {
  const PartSet& apart = run_.bystanders().apart;
  if (apart.empty()) return areas();
  if (!own_areas_) own_areas_ = silhouette_.areas(mesh(), apart);
  return *own_areas_;
}

void Frame::seek(std::size_t index) {
  static const Held nothing;
  index_ = index;
  has_rest_scale_ = has_unsmeared_ = false;
  played_.take(index, run_.clip != nullptr ? nothing : run_.facts.rest_pose_held());
  is_scaled_ = !pose().passes.empty();
  if (run_.scale_sources().empty()) return;
  for (NodeId id = 0; id < run_.rig.nodes.size() && !is_scaled_; ++id) {
    is_scaled_ =
        run_.may_scale(id) && is_off_rest(pose().values.nodes[id].scale, run_.rig.nodes[id].rest_scale());
  }
}

Snapshot& Frame::unsmeared() {
  // Smears are the last passes.
  if (pose().passes.empty() || !run_.rig.deformers[pose().passes.back().deformer].is_smear()) return played_;
  if (!has_unsmeared_) unsmeared_.take(index_, run_.smears_and({}));
  has_unsmeared_ = true;
  return unsmeared_;
}

Snapshot& Frame::at_rest_scale() {
  if (!is_scaled_) return played_;
  if (!has_rest_scale_) at_rest_scale_.take(index_, run_.rest_scale());
  has_rest_scale_ = true;
  return at_rest_scale_;
}

double Frame::size_ratio_of(const ViewAreas& areas, const ViewAreas& at_rest_scale) {
  // A flat rig has next to no area from the side, and the ratio there would be noise.
  const double least = 1e-6 * std::ranges::max(at_rest_scale);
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
      ratios[i] = frame.size_ratio();
    }
  });
}

}  // namespace riglint
