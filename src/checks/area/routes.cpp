#include "checks/area/routes.hpp"

#include <algorithm>
#include <cmath>

#include "measure/scale_sources.hpp"

namespace riglint {

Routes::Routes(const ClipRun& run) : run_(run) {
  if (run.scale_sources().empty()) return;
  route_at_.assign(run.rig.nodes.size(), no_id);
  for (NodeId id = 0; id < run.rig.nodes.size(); ++id) {
    if (!run.may_scale(id) || !run.facts.moves_geometry(id)) continue;
    route_at_[id] = size();
    all_.push_back({{ScaleSource::Type::node, id}, id});
  }
  std::vector<ScaleSource> in_nodes;
  for (const ScaleSource source : run.scale_sources()) {
    const bool is_deformer = source.type == ScaleSource::Type::deformer;
    if (!is_deformer && source.type != ScaleSource::Type::morph) continue;
    const bool is_world_pass = is_deformer && run.rig.deformers[source.index].stage == Deformer::Stage::world;
    all_.push_back({source, scaled_node(run.facts, source), is_world_pass});
    if (is_deformer && !is_world_pass) in_nodes.push_back(source);
  }
  node_deformers_ = FrozenScales::only(std::move(in_nodes));
}

PrincipalStretch Routes::stretch_of(const Pose& pose, const Pose& keyed, const Route& route) const {
  const Rig& rig = run_.rig;
  const std::uint32_t index = route.source.index;
  if (route.is_node()) {
    PrincipalStretch own{pose.nodes[index].turn,
                         share_of_rest(keyed.values.nodes[index].scale, rig.nodes[index].rest_scale())};
    if (rig.dimensions == 2) own.factors.z = 1;
    return own;
  }
  if (const ResizingShape* shape = shape_of(run_.facts, route.source)) {
    const double weight = pose.values.parameters[index] - rig.parameters[index].rest;
    return principal_stretch(pose.nodes[route.top].turn * (Mat3{1.0} + weight * shape->stretch_per_weight));
  }
  if (!route.is_world_pass) {
    const DeformerPose& state = pose.deformers[index];
    return principal_stretch(stretch_along(state.axis, state.amount, state.across, rig.dimensions));
  }
  const auto pass = std::ranges::find(pose.passes, index, &WorldPass::deformer);
  return pass == pose.passes.end() ? PrincipalStretch{} : principal_stretch(pass->after_from_before.linear);
}

void Routes::measure(double time_s, const Pose& pose) {
  const auto count = static_cast<NodeId>(pose.nodes.size());
  run_.facts.find_hidden(pose, hidden_);
  shows_.assign(count, run_.facts.has_geometry() ? 0 : 1);
  for (NodeId id = count; id-- > 0;) {
    shows_[id] = hidden_[id] == 0 && (shows_[id] != 0 || run_.facts.holds_geometry(id)) ? 1 : 0;
    if (pose.nodes[id].scale_parent != no_id) shows_[pose.nodes[id].scale_parent] |= shows_[id];
  }
  route_above_.resize(count);
  for (NodeId id = 0; id < count; ++id) {
    const NodeId parent = pose.nodes[id].scale_parent;
    route_above_[id] = parent == no_id              ? no_id
                       : route_at_[parent] != no_id ? route_at_[parent]
                                                    : route_above_[parent];
  }
  if (!node_deformers_.holds_nothing()) run_.player.pose(time_s, node_deformers_, keyed_);
  stretches_.resize(size());
  for (std::uint32_t i = 0; i < size(); ++i) {
    const auto [axes, ratios] = stretch_of(pose, node_deformers_.holds_nothing() ? pose : keyed_, all_[i]);
    stretches_[i] = {.popping = true};
    if (!is_finite(ratios) || is_popping(largest_size(ratios, run_.rig.dimensions)) ||
        smallest_size(ratios, 3) <= hiding_scale) {
      continue;
    }
    const Vec3 logs{std::log(ratios.x), std::log(ratios.y), std::log(ratios.z)};
    stretches_[i] = {scale_columns(axes, logs) * glm::transpose(axes), largest_size(logs, 3),
                     !all_[i].is_world_pass && shows_[all_[i].top] == 0};
  }
}

bool Routes::reaches(const Pose& pose, const Route& route, NodeId node) const {
  if (route.source.type == ScaleSource::Type::morph) return false;  // it scales vertices, and no node
  if (route.is_world_pass) return is_within(run_.rig, node, route.top);
  while (node != no_id && node > route.top) node = pose.nodes[node].scale_parent;
  return node == route.top;
}

bool Routes::overlap(const Pose& pose, std::uint32_t a, std::uint32_t b) const {
  return reaches(pose, all_[a], all_[b].top) || reaches(pose, all_[b], all_[a].top);
}

ScaleSource Routes::cause(const Pose& pose, std::uint32_t index) const {
  const Route& route = all_[index];
  const bool is_constrained =
      route.is_node() && pose.nodes[route.top].scaled_by.type == ScaleSource::Type::constraint;
  return is_constrained ? pose.nodes[route.top].scaled_by : route.source;
}

}  // namespace riglint
