#include "measure/pops.hpp"

#include <utility>

#include "measure/scale_sources.hpp"

namespace riglint {
namespace {

/// A bouncy ease passes through rest scale on its way. Only a longer pause ends a stretch.
constexpr double pause_s = 0.25;

}  // namespace

Pops::Pops(const ClipRun& run) : run_(run) { stretch_of_frame_.reserve(run.timeline.size()); }

void Pops::observe(const Frame& frame) {
  int& stretch = stretch_of_frame_.emplace_back(stretch_of_frame_.empty() ? 0 : stretch_of_frame_.back());
  if (!frame.is_scaled()) return;
  if (frame.time_s() - std::exchange(last_scaled_s_, frame.time_s()) > pause_s) ++stretch;
  for (const ScaleSource source : run_.scale_sources()) {
    if (source.type == ScaleSource::Type::node &&
        is_popping(least_share_of_rest(run_.rig, frame.pose(), source.index))) {
      popped_.emplace(source.index, stretch);
    }
  }
}

bool Pops::in_clip(NodeId node) const {
  for (; node != no_id && !popped_.empty(); node = run_.rig.nodes[node].parent) {
    const auto first = popped_.lower_bound({node, 0});
    if (first != popped_.end() && first->first == node) return true;
  }
  return false;
}

bool Pops::around(std::size_t frame_index, NodeId node) const {
  for (; node != no_id && !popped_.empty(); node = run_.rig.nodes[node].parent) {
    if (popped_.contains({node, stretch_of_frame_[frame_index]})) return true;
  }
  return false;
}

}  // namespace riglint
