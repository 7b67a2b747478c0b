#include "checks/engine/scaled_collider.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "checks/describe.hpp"
#include "checks/mitigation.hpp"
#include "checks/remedy_words.hpp"
#include "measure/excerpt.hpp"
#include "measure/frame.hpp"
#include "measure/scale_sources.hpp"
#include "measure/scene_rules.hpp"
#include "simulate/keys.hpp"

namespace riglint {
namespace {

/// A collider, and the body that the physics moves by it.
struct BodyShape {
  NodeId shape = no_id;
  NodeId body = no_id;
};

/// By node: the first that its scale reaches.
std::vector<BodyShape> shapes_below(const Rig& rig) {
  std::vector<NodeId> body_of(rig.nodes.size(), no_id);
  std::vector<BodyShape> below(rig.nodes.size());
  for (NodeId id = 0; id < rig.nodes.size(); ++id) {
    const Node& node = rig.nodes[id];
    body_of[id] = node.body ? id : node.parent == no_id ? no_id : body_of[node.parent];
    if (node.colliders.empty() || body_of[id] == no_id ||
        rig.nodes[body_of[id]].body.value_or(PhysicsBody{}).kind == PhysicsBody::Kind::kinematic) {
      continue;
    }
    for (NodeId above = id; above != no_id && below[above].shape == no_id; above = rig.nodes[above].parent) {
      below[above] = {id, body_of[id]};
    }
  }
  return below;
}

/// Its longest axis over its shortest, each as a share of rest.
double unevenness(const Rig& rig, NodeId node, const Vec3& scale) {
  const Vec3 share = share_of_rest(scale, rig.nodes[node].rest_scale());
  return std::max(largest_size(share, rig.dimensions), popping_share) /
         std::max(smallest_size(share, rig.dimensions), popping_share);
}

struct Distortion {
  double ratio = 1;
  Vec3 scale{1.0};
  int worst_frame = 0;
  std::vector<FrameRange> frames;
  bool pops = false;  // on some axis: it appears, vanishes or flips
};

std::map<NodeId, Distortion> distortions_in(const Rig& rig, const Clip& clip, const Timeline& timeline,
                                            std::span<const BodyShape> below, double limit_share,
                                            Channels& at_rest) {
  std::map<NodeId, Distortion> found;
  std::map<NodeId, Vec3> before;
  for (std::size_t index = 0; index < timeline.size(); ++index) {
    std::map<NodeId, Vec3> scales = keyed_scales(rig, clip, timeline.time_s(index), at_rest);
    for (const auto& [node, scale] : scales) {
      if (below[node].shape == no_id) continue;
      Distortion& worst = found[node];
      const double ratio = unevenness(rig, node, scale);
      worst.pops |=
          is_popping(smallest_size(share_of_rest(scale, rig.nodes[node].rest_scale()), rig.dimensions)) ||
          (ratio > 1 + limit_share && before.contains(node) && signs(before[node]) != signs(scale));
      if (ratio > 1 + limit_share) add_frame(worst.frames, timeline.frame(index));
      if (ratio <= worst.ratio) continue;
      worst.ratio = ratio;
      worst.scale = scale;
      worst.worst_frame = timeline.frame(index);
    }
    before = std::move(scales);
  }
  std::erase_if(found, [](const auto& entry) { return entry.second.frames.empty(); });
  return found;
}

void word_collider(const Rig& rig, NodeId cause, const BodyShape& reached, Distortion worst,
                   Finding& finding) {
  finding.severity = Severity::warning;
  finding.frames = std::move(worst.frames);
  finding.worst_frame = worst.worst_frame;
  finding.value = worst.ratio;
  finding.unit = "ratio";
  const Node& body = rig.nodes[reached.body];
  finding.headline = fmt::format(
      "{} squashes {}", cause_text(finding),
      body.name == finding.cause ? "its own collision shape" : "the collision shape of " + body.name);
  finding.add(Detail::Kind::scale, vector_text(rig, worst.scale));
  finding.add(Detail::Kind::evidence, fmt::format("one axis is {} times another", rounded(worst.ratio)));
  add_frame_detail(finding, finding.worst_frame);
  const bool is_rigid = body.body.value_or(PhysicsBody{}).kind == PhysicsBody::Kind::dynamic;
  finding.add(Detail::Kind::consequence,
              is_rigid && is_within(rig, reached.body, cause) && !scene_rules(rig)->resizes_colliders
                  ? "Godot throws a rigid body's scale away"
                  : "the body leaves the floor, or is pushed out of what it touches");
}

Finding collider_finding(const RigRun& rig_run, std::size_t clip, NodeId cause, const BodyShape& reached,
                         Distortion worst) {
  const Rig& rig = rig_run.facts.rig();
  Excerpt played(DividedClip(rig_run.islands, clip, rig_run.fps), {rig_run.islands.of_node(reached.shape)},
                 rig_run.pool);
  Finding finding = new_finding(played.run(), "collider", {ScaleSource::Type::node, played.in_excerpt(cause)},
                                played.in_excerpt(reached.shape));
  number_as_in_scene(finding, played);
  const bool pops = worst.pops;
  word_collider(rig, cause, reached, std::move(worst), finding);
  if (pops) mitigate(finding, {Severity::note, "it is appearing, vanishing or flipping in this clip"});
  if (is_named_a_death(rig.clips[clip])) mitigate(finding, {Severity::note, "the body is about to go"});
  set_remedies(finding, rig,
               {{Remedy::Kind::scale_the_picture, finding.cause}, {Remedy::Kind::waive, finding.cause}});
  return finding;
}

/// Any engine feels a squash that code writes to a collider.
std::vector<Finding> squashed_by_code(const RigRun& rig_run, std::span<const BodyShape> below,
                                      double limit_share) {
  const Rig& rig = rig_run.facts.rig();
  std::vector<Finding> findings;
  for (const ScaleSource source :
       deformers_where(rig, [](const Deformer& each) { return each.is_code_squash; })) {
    const NodeId node = rig.deformers[source.index].node;
    if (below[node].shape == no_id) continue;
    const ClipRun rest(rig_run.facts, std::nullopt, rig_run.fps, rig_run.pool);
    const Vec3 scale = rest.player.pose(0, rest.as_played()).values.nodes[node].scale;
    if (unevenness(rig, node, scale) <= 1 + limit_share) continue;
    Finding& finding = findings.emplace_back(new_finding(rest, "collider", source, below[node].shape));
    word_collider(rig, node, below[node], {unevenness(rig, node, scale), scale, 0, {{0, 0}}}, finding);
    finding.limit = 1 + limit_share;
  }
  return findings;
}

}  // namespace

std::vector<Finding> find_scaled_colliders(const RigRun& run, double limit_share) {
  const Rig& rig = run.facts.rig();
  const SceneRules* rules = scene_rules(rig);
  if (rules == nullptr) return {};
  const std::vector<BodyShape> below = shapes_below(rig);
  std::vector<Finding> findings = squashed_by_code(run, below, limit_share);
  if (rules->resizes_colliders) return findings;
  const auto scales_a_shape = [&](const Track& track) {
    return track.property == Property::scale && below[track.target].shape != no_id;
  };
  Channels at_rest;
  set_rest_values(rig, at_rest);
  for (const std::size_t index : run.clips) {
    const Clip& clip = rig.clips[index];
    if (std::ranges::none_of(clip.tracks, scales_a_shape)) continue;
    for (auto& [node, worst] :
         distortions_in(rig, clip, Timeline(clip, run.fps), below, limit_share, at_rest)) {
      findings.push_back(collider_finding(run, index, node, below[node], std::move(worst)));
      findings.back().limit = 1 + limit_share;
    }
  }
  return findings;
}

Gauge scaled_collider_gauge(const ClipRun& run, const Limits& /*limits*/, const Finding& finding) {
  return {"Longest axis over shortest",
          [&run, node = scaled_node(run.facts, finding.cause_id)](Frame& frame) {
            return unevenness(run.rig, node, frame.pose().values.nodes[node].scale);
          }};
}

}  // namespace riglint
