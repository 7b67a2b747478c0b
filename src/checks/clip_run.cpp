#include "checks/clip_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "simulate/baked.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

bool differs(double scale, double rest) {
  return std::abs(std::abs(scale) - std::abs(rest)) > 1e-4 * std::abs(rest) + 1e-12;
}

bool leaves_rest(const Track& track, const Vec3& rest_scale) {
  const Curve& curve = track.curve;
  for (std::size_t i = 0; i < curve.values.size(); ++i) {
    const double rest = rest_scale[static_cast<int>(track.first_component + i % curve.width)];
    // Between keys of opposite sign, a scale passes through zero.
    if (differs(curve.values[i], rest) || curve.values[i] * rest < 0) return true;
    const bool cubic = (curve.segments.empty() ? curve.interpolation : curve.segments[i / curve.width]) ==
                       Interpolation::cubic;
    if (!cubic || i + curve.width >= curve.values.size()) continue;
    if (differs(curve.handles[i].out_value, rest) || differs(curve.handles[i].in_value, rest)) return true;
  }
  return false;
}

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

/// In a very long chain, whole paths would make the report grow with the square of its length.
std::string cause_path_of(const RigFacts& facts, NodeId node) {
  constexpr std::uint32_t deepest_whole = 256;
  constexpr std::uint32_t steps_kept = 16;
  const Rig& rig = facts.rig();
  if (facts.depth(node) < deepest_whole) return node_path(rig, node);
  std::string end;
  for (std::uint32_t step = 0; step < steps_kept; ++step, node = rig.nodes[node].parent) {
    const Node& at = rig.nodes[node];
    end.insert(0, at.namesakes_before == 0 ? "/" + at.name
                                           : fmt::format("/{}[{}]", at.name, at.namesakes_before + 1));
  }
  return fmt::format("/({} levels){}", facts.depth(node) + 1, end);
}

}  // namespace

bool is_off_rest(const Vec3& scale, const Vec3& rest_scale) {
  return differs(scale.x, rest_scale.x) || differs(scale.y, rest_scale.y) || differs(scale.z, rest_scale.z);
}

Vec3 share_of_rest(const Vec3& scale, const Vec3& rest_scale) {
  Vec3 share{1.0};
  for (int axis = 0; axis < 3; ++axis) {
    if (rest_scale[axis] != 0) share[axis] = std::abs(scale[axis] / rest_scale[axis]);
  }
  return share;
}

ClipRun::ClipRun(const RigFacts& rig_facts, std::optional<std::size_t> index, std::optional<double> fps,
                 ThreadPool& threads)
    : facts(rig_facts),
      rig(facts.rig()),
      clip_index(index),
      clip(index ? &rig.clips[*index] : nullptr),
      timeline(clip != nullptr ? Timeline(*clip, fps) : Timeline()),
      player(rig, clip),
      pool(threads),
      may_scale_(rig.nodes.size()) {
  find_scale_sources();
  rest_scale_ = rest_scale_but({});
  bystanders_ = find_bystanders(rig, scale_sources_);
}

void ClipRun::find_scale_sources() {
  if (clip != nullptr) {
    for (NodeId id = 0; id < rig.nodes.size(); ++id) {
      may_scale_[id] = is_off_rest(rig.nodes[id].rest.scale, rig.nodes[id].rest_scale());
    }
    for (const Track& track : clip->tracks) {
      if (track.property == Property::scale && leaves_rest(track, rig.nodes[track.target].rest_scale())) {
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
}

Held ClipRun::rest_scale_but(std::vector<ScaleSource> playing) const {
  playing.insert(playing.end(), left_hidden_.begin(), left_hidden_.end());
  // Springs are motion, not scale.
  for (std::uint32_t i = 0; i < rig.deformers.size(); ++i) {
    if (rig.deformers[i].stage == Deformer::Stage::motion) {
      playing.push_back({ScaleSource::Type::deformer, i});
    }
  }
  return Held::all_but(std::move(playing));
}

Held ClipRun::smears_and(std::vector<ScaleSource> held) const {
  for (std::uint32_t i = 0; i < rig.deformers.size(); ++i) {
    if (rig.deformers[i].is_smear()) held.push_back({ScaleSource::Type::deformer, i});
  }
  return Held::only(std::move(held));
}

Finding ClipRun::finding(std::string_view kind, ScaleSource cause, NodeId node) const {
  Finding found{.kind = std::string(kind),
                .clip_index = clip_index,
                .cause = source_name(rig, cause),
                .cause_id = cause,
                .node_id = node};
  if (clip != nullptr) found.clip = clip->name;
  found.node = node == no_id ? found.cause : rig.nodes[node].name;
  if (cause.type == ScaleSource::Type::node) {
    found.cause_type = "node";
    found.cause_path = cause_path_of(facts, cause.index);
    found.line = rig.nodes[cause.index].line;
  } else {
    const bool is_deformer = cause.type == ScaleSource::Type::deformer;
    found.cause_type = is_deformer ? "deformer" : "constraint";
    found.cause_path = "/" + found.cause;
    found.line = is_deformer ? rig.deformers[cause.index].line : rig.constraints[cause.index].line;
  }
  return found;
}

std::string ClipRun::at_frame(int frame) const {
  return clip != nullptr ? fmt::format(" at frame {}", frame) : "";
}

std::string vector_text(const Rig& rig, const Vec3& v) {
  std::vector<std::string> numbers(rig.dimensions);
  // Rounding noise beside a real number reads as zero.
  for (int i = 0; i < rig.dimensions; ++i) {
    numbers[i] = rounded(std::abs(v[i]) < 1e-5 * largest(glm::abs(v)) ? 0 : v[i]);
  }
  return fmt::format("({})", join(numbers, ", "));
}

std::string fix_text(std::string_view words, std::string_view cause, std::string_view node) {
  return fmt::format(fmt::runtime(words), fmt::arg("cause", cause), fmt::arg("node", node));
}

}  // namespace riglint
