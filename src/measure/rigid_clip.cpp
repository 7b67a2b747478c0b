#include "measure/rigid_clip.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace riglint {
namespace {

/// Lengths and scales up to this, multiplied and then summed down the deepest hierarchy, can be measured.
constexpr double largest_ordinary = 1e6;

bool is_ordinary(double value) { return std::abs(value) <= largest_ordinary; }
bool is_ordinary(const Vec3& v) { return is_ordinary(glm::length(v)); }

bool stays_within_keys(const Extrapolation& beyond) {
  return beyond.mode != Extrapolation::Mode::slope && beyond.mode != Extrapolation::Mode::accumulate;
}

bool is_rigid(const Track& track) {
  const Curve& curve = track.curve;
  if (track.property == Property::rotation) return true;  // any four numbers are made a turn
  return track.property != Property::skew_deg && stays_within_keys(curve.before) &&
         stays_within_keys(curve.after) &&
         std::ranges::all_of(curve.values, [](double value) { return is_ordinary(value); }) &&
         std::ranges::all_of(curve.handles, [](const Handles& handles) {
           return is_ordinary(handles.out_value) && is_ordinary(handles.in_value);
         });
}

bool has_ordinary_pivots(const Pivots& p) {
  return is_ordinary(p.rotation_offset) && is_ordinary(p.rotation_pivot) && is_ordinary(p.scaling_offset) &&
         is_ordinary(p.scaling_pivot);
}

}  // namespace

std::optional<double> most_skew_if_rigid_deg(const ClipRun& run) {
  const Rig& rig = run.rig;
  if (run.clip == nullptr || !run.scale_sources().empty() || !run.clip->layers.empty() ||
      !rig.constraints.empty() || !rig.deformers.empty() || !run.facts.hidden_at_rest().empty() ||
      !std::ranges::all_of(rig.pivots, has_ordinary_pivots) ||
      !std::ranges::all_of(run.clip->tracks, is_rigid)) {
    return std::nullopt;
  }
  // No chain gathers more skew, in radians, than the unevenness of its scales adds up to. Keys that count as
  // at rest may add noise to the longest axis, and take it from the shortest.
  constexpr double noise = (1 + rest_scale_noise) / (1 - rest_scale_noise);
  struct Chain {
    double unevenness = 0;
    double growth = 1;
  };
  std::vector<Chain> chains(rig.nodes.size());
  double most = 0;
  for (NodeId id = 0; id < rig.nodes.size(); ++id) {
    const Node& node = rig.nodes[id];
    Chain& chain = chains[id] = node.parent == no_id ? Chain{} : chains[node.parent];
    const double longest = noise * largest_size(node.rest_scale(), 3);
    chain.unevenness += longest / smallest_size(node.rest_scale(), 3) - 1;
    chain.growth *= std::max(1.0, longest);
    if (!is_ordinary(chain.growth) || !is_ordinary(chain.unevenness) || !is_ordinary(node.rest.translation) ||
        node.rest.skew_deg != Vec2{0.0} || node.baked_axes) {
      return std::nullopt;
    }
    most = std::max(most, chain.unevenness);
  }
  return to_degrees(most);
}

}  // namespace riglint
