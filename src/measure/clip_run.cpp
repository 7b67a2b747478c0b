#include "measure/clip_run.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "measure/keys_off_rest.hpp"
#include "simulate/baked.hpp"

namespace riglint {
namespace {

/// Marks the nodes that some key of the clip leaves switched on.
std::vector<bool> nodes_keyed_on(const RigFacts& facts, const Clip* clip) {
  std::vector<bool> keyed_on(facts.rig().nodes.size());
  if (clip == nullptr || facts.hidden_at_rest().empty()) return keyed_on;
  for (const Track& track : clip->tracks) {
    if (track.property != Property::scale) continue;
    const double most =
        std::abs(std::ranges::max(track.curve.values, {}, [](double value) { return std::abs(value); }));
    if (!facts.is_hidden_by(track.target, Vec3{most})) keyed_on[track.target] = true;
  }
  return keyed_on;
}

}  // namespace

ClipRun::ClipRun(const RigFacts& rig_facts, std::optional<std::size_t> index, std::optional<double> fps,
                 ThreadPool& threads)
    : ClipRun(rig_facts, index, index ? &rig_facts.rig().clips[*index] : nullptr,
              index ? Timeline(rig_facts.rig().clips[*index], fps) : Timeline(), threads, nullptr) {}

ClipRun::ClipRun(const RigFacts& rig_facts, std::optional<std::size_t> index, const Clip* played,
                 Timeline frames, ThreadPool& threads, const ClipRun* all_that_moves)
    : facts(rig_facts),
      rig(facts.rig()),
      clip_index(index),
      clip(played),
      timeline(std::move(frames)),
      player(rig, clip),
      pool(threads),
      all_that_moves_(all_that_moves),
      may_scale_(rig.nodes.size()) {
  find_scale_sources();
  rest_scale_ = rest_scale_but({});
}

const std::vector<ScaledFigure>& ClipRun::scaled_figures() const {
  return scaled_figures_.get([this] { return find_scaled_figures(facts, scale_sources_); });
}

const FrozenScales& ClipRun::as_played() const {
  static const FrozenScales nothing;
  return clip != nullptr ? nothing : facts.rest_pose_held();
}

void ClipRun::find_scale_sources() {
  if (clip != nullptr) {
    for (NodeId id = 0; id < rig.nodes.size(); ++id) {
      may_scale_[id] = is_off_rest(rig.nodes[id].rest.scale, rig.nodes[id].rest_scale());
    }
    for (const Track& track : clip->tracks) {
      if (track.property == Property::scale && leaves_rest(rig, track)) {
        may_scale_[track.target] = true;
      }
    }
    for (const Layer& layer : clip->layers) {
      for (const Track& track : layer.tracks) {
        if (track.property == Property::scale) may_scale_[track.target] = true;
      }
    }
  }
  const std::vector<bool> keyed_on = nodes_keyed_on(facts, clip);
  for (const ScaleSource hidden : facts.hidden_at_rest()) {
    if (rig.nodes[hidden.index].bind_scale && keyed_on[hidden.index]) continue;
    may_scale_[hidden.index] = false;
    left_hidden_.push_back(hidden);
  }
  for (NodeId id = 0; id < rig.nodes.size(); ++id) {
    if (may_scale_[id]) scale_sources_.push_back({ScaleSource::Type::node, id});
  }
  for (std::uint32_t i = 0; i < rig.deformers.size(); ++i) {
    const Deformer& deformer = rig.deformers[i];
    if (deformer.stage == Deformer::Stage::motion || deformer.is_smear() || !runs_in(deformer, clip)) {
      continue;
    }
    scale_sources_.push_back({ScaleSource::Type::deformer, i});
    if (deformer.stage == Deformer::Stage::node) may_scale_[deformer.node] = true;
  }
  for (std::uint32_t i = 0; i < rig.constraints.size(); ++i) {
    if (!rig.constraints[i].can_scale) continue;
    scale_sources_.push_back({ScaleSource::Type::constraint, i});
    for (const NodeId node : rig.constraints[i].nodes) may_scale_[node] = true;
  }
  if (clip == nullptr || facts.resizing_shapes().empty()) return;
  std::vector<bool> is_keyed(rig.parameters.size());
  mark_parameters_off_rest(rig, *clip, is_keyed);
  for (const ResizingShape& shape : facts.resizing_shapes()) {
    if (is_keyed[shape.parameter]) scale_sources_.push_back({ScaleSource::Type::morph, shape.parameter});
  }
}

FrozenScales ClipRun::rest_scale_but(std::vector<ScaleSource> playing) const {
  std::vector<ParameterId> morphs_held;
  for (const ScaleSource source : scale_sources_) {
    if (source.type == ScaleSource::Type::morph && std::ranges::count(playing, source) == 0) {
      morphs_held.push_back(source.index);
    }
  }
  playing.insert(playing.end(), left_hidden_.begin(), left_hidden_.end());
  // Springs are motion, not scale.
  for (std::uint32_t i = 0; i < rig.deformers.size(); ++i) {
    if (rig.deformers[i].stage == Deformer::Stage::motion) {
      playing.push_back({ScaleSource::Type::deformer, i});
    }
  }
  return FrozenScales::all_but(std::move(playing), std::move(morphs_held));
}

FrozenScales ClipRun::smears_and(std::vector<ScaleSource> held) const {
  for (std::uint32_t i = 0; i < rig.deformers.size(); ++i) {
    if (rig.deformers[i].is_smear()) held.push_back({ScaleSource::Type::deformer, i});
  }
  return FrozenScales::only(std::move(held));
}

}  // namespace riglint
