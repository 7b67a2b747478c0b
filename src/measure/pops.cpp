#include "measure/pops.hpp"

#include <utility>

#include "measure/scale_sources.hpp"

namespace riglint {
namespace {

/// A bouncy ease passes through rest scale on its way. Only a longer pause ends a span.
constexpr double pause_s = 0.25;

}  // namespace

Pops::Pops(const ClipRun& run) : run_(run), fades_(run.rig.nodes.size()) {
  span_of_frame_.reserve(run.timeline.size());
}

void Pops::watch_for_fades(const Pose& pose) {
  const Rig& rig = run_.rig;
  shows_.assign(rig.nodes.size(), false);
  for (const std::uint32_t index : run_.facts.drawn_parts()) {
    const Part& part = rig.parts[index];
    if (!is_shown(part, pose, Opacity::visible)) continue;
    if (part.joints.empty()) shows_[part.node] = true;
    for (const Joint& joint : part.joints) shows_[joint.node] = true;
  }
  for (auto id = static_cast<NodeId>(rig.nodes.size()); id-- > 0;) {
    if (!shows_[id]) {
      fades_[id] = !run_.facts.moves_socket(id) && run_.facts.moves_geometry(id);
    } else if (rig.nodes[id].parent != no_id) {
      shows_[rig.nodes[id].parent] = true;
    }
  }
}

void Pops::observe(const Frame& frame) {
  int& span = span_of_frame_.emplace_back(span_of_frame_.empty() ? 0 : span_of_frame_.back());
  if (run_.facts.has_swappable_parts() && !run_.scale_sources().empty()) watch_for_fades(frame.pose());
  if (!frame.is_scaled()) return;
  if (frame.time_s() - std::exchange(last_scaled_s_, frame.time_s()) > pause_s) ++span;
  for (const ScaleSource source : run_.scale_sources()) {
    if (source.type == ScaleSource::Type::node &&
        is_popping(share_left(run_.facts, frame.pose(), source.index))) {
      popped_.emplace(source.index, span);
    }
  }
}

bool Pops::by_own_scale(NodeId node) const {
  const auto first = popped_.lower_bound({node, 0});
  return first != popped_.end() && first->first == node;
}

bool Pops::in_clip(NodeId node) const {
  if (node != no_id && fades_[node]) return true;
  for (; node != no_id && !popped_.empty(); node = run_.rig.nodes[node].parent) {
    if (by_own_scale(node)) return true;
  }
  return false;
}

bool Pops::around(std::size_t frame_index, NodeId node) const {
  if (node != no_id && fades_[node]) return true;
  for (; node != no_id && !popped_.empty(); node = run_.rig.nodes[node].parent) {
    if (popped_.contains({node, span_of_frame_[frame_index]})) return true;
  }
  return false;
}

}  // namespace riglint
