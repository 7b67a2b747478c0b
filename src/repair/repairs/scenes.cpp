#include "repair/repairs/scenes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "measure/floor.hpp"
#include "measure/keys_off_rest.hpp"
#include "repair/repairs/clip_keys.hpp"
#include "repair/repairs/repairs.hpp"

namespace riglint {
namespace {

/// An axis within about 2.5 degrees of up is upright.
constexpr double least_upright_cosine = 0.999;
/// Keys that answer a scale by eye may overdo it by this factor. Any more is a movement of their own.
constexpr double most_answer = 2;

/// Vertices are in single precision, and their noise has no place in a file that people read.
Vec3 without_noise(const Vec3& v) { return glm::round(v * 1e4) / 1e4; }

/// Where the feet are, for a node that has one axis upright.
struct Feet {
  int axis = 1;
  Vec3 in_node{0.0};    // straight below its origin
  Vec3 in_parent{0.0};  // the same way, at rest scale
};

std::optional<Feet> feet_under(const RigFacts& facts, NodeId node, const Figure& figure) {
  const Rig& rig = facts.rig();
  const Pose rest = Player(rig, nullptr).pose(0, FrozenScales::everything());
  const Affine& world = rest.nodes[node].world;
  const std::optional<Affine> node_from_world = inverse(world);
  if (!node_from_world) return std::nullopt;
  const Vec3 way = rig.up * (figure.floor_level - glm::dot(world.translation, rig.up));
  for (int axis = 0; axis < rig.dimensions; ++axis) {
    if (std::abs(glm::dot(glm::normalize(world.linear[axis]), rig.up)) < least_upright_cosine) continue;
    const Vec3 in_node = without_noise(node_from_world->linear * way);
    return Feet{axis, in_node, in_parent_space(rig, rest, node, world.linear * in_node)};
  }
  return std::nullopt;
}

/// Whether every clip that scales a node would be right about another pivot. One that also moves it may have
/// made up for this pivot, and one in which it pops was drawn about it.
bool may_move_origin(const RigFacts& facts, NodeId node) {
  const Rig& rig = facts.rig();
  for (const Clip& clip : rig.clips) {
    bool scales = false;
    bool moves = false;
    for (const Track& track : clip.tracks) {
      if (track.property == Property::parameter || !leaves_rest(rig, track)) continue;
      moves |= track.property == Property::translation && is_within(rig, node, track.target);
      if (track.property != Property::scale || track.target != node) continue;
      scales = true;
      const double full_size = smallest_size(rig.nodes[node].rest_scale(), rig.dimensions);
      moves |= std::ranges::any_of(track.curve.values,
                                   [&](double value) { return is_popping(std::abs(value), full_size); });
    }
    if (scales && moves) return false;
  }
  return !facts.is_turned(node) && !rig.nodes[node].bind_scale;
}

Proposal origin_at_feet(const RepairInput& input, NodeId node, const Feet& feet) {
  const std::string text = fmt::format("move the origin of {} to the feet", input.rig.nodes[node].name);
  Proposal proposal{text + ", and keep its picture in place with its offset",
                    {{MoveOrigin{node, feet.in_node, without_noise(feet.in_parent)}, text}},
                    wherever_scaled_by(input, {ScaleSource::Type::node, node})};
  proposal.allowance.planted = declared_contact_share;
  proposal.allowance.moves_origins = true;
  return proposal;
}

/// A position that is a straight function of one axis of a scale has that curve's times, eases and handles.
Track position_by_scale(const Track& scale, int axis, const std::function<Vec3(double)>& position_at,
                        std::uint32_t first_component, std::size_t width) {
  Track track{.property = Property::translation,
              .target = scale.target,
              .first_component = first_component,
              .curve = scale.curve};
  Curve& curve = track.curve;
  curve.width = width;
  curve.values.clear();
  curve.handles.clear();
  for (std::size_t at = axis - scale.first_component; at < scale.curve.values.size();
       at += scale.curve.width) {
    for (auto c = static_cast<int>(first_component); std::cmp_less(c, first_component + width); ++c) {
      curve.values.push_back(position_at(scale.curve.values[at])[c]);
      if (scale.curve.handles.empty()) continue;
      Handles& handles = curve.handles.emplace_back(scale.curve.handles[at]);
      handles.out_value = position_at(handles.out_value)[c];
      handles.in_value = position_at(handles.in_value)[c];
    }
  }
  return track;
}

/// Nothing where the node has position keys that do more than answer its scale.
std::optional<Proposal> keys_at_scale_times(const ClipRun& run, NodeId node, const Feet& feet) {
  const Rig& rig = run.rig;
  const ClipKeys keys(rig, run.clip);
  const std::vector<const Track*> scales = keys.tracks(node, Property::scale);
  const auto upright = std::ranges::find_if(scales, [&](const Track* track) {
    return std::cmp_greater_equal(feet.axis, track->first_component) &&
           std::cmp_less(feet.axis, track->first_component + track->curve.width);
  });
  if (upright == scales.end()) return std::nullopt;
  const Node& at_rest = rig.nodes[node];
  const auto position_at = [&](double scale) {
    return at_rest.rest.translation + feet.in_parent * (1 - scale / at_rest.rest_scale()[feet.axis]);
  };
  const double tolerance = position_tolerance(run.facts, Player(rig, nullptr).pose(0), node);
  const std::vector<const Track*> positions = keys.tracks(node, Property::translation);
  for (const Track* track : positions) {
    for (const double time_s : track->curve.times_s) {
      const Transform now = keys.at(node, time_s);
      const Vec3 half_way =
          (position_at(now.scale[feet.axis]) - at_rest.rest.translation) * (most_answer / 2);
      const Vec3 keyed = now.translation - at_rest.rest.translation;
      const Vec3 aside = keyed - feet.in_parent * (glm::dot(keyed, feet.in_parent) /
                                                   glm::dot(feet.in_parent, feet.in_parent));
      if (!(glm::distance(keyed, half_way) <= glm::length(half_way) + tolerance) ||
          glm::length(aside) > tolerance) {
        return std::nullopt;
      }
    }
  }
  // A scale that is keyed axis by axis gets a position that is too.
  const Vec3 way = glm::abs(feet.in_parent);
  const int moved_axis = way.x == largest(way) ? 0 : way.y == largest(way) ? 1 : 2;
  const bool is_by_axis =
      (*upright)->curve.width == 1 && way[moved_axis] >= least_upright_cosine * glm::length(way) &&
      std::ranges::all_of(positions, [](const Track* track) { return track->curve.width == 1; });
  const std::size_t whole = std::max<std::size_t>(rig.dimensions, (*upright)->curve.width);
  Track track = position_by_scale(**upright, feet.axis, position_at, is_by_axis ? moved_axis : 0,
                                  is_by_axis ? 1 : whole);
  const std::size_t clip = run.clip_index.value_or(0);
  Proposal proposal{.edits = {track_edit(rig, clip, std::move(track), "key", at_rest.name)},
                    .allowance = {.clips = {clip}, .planted = declared_contact_share}};
  proposal.summary = proposal.edits.front().text + " at the times of its scale keys, to keep the feet down";
  return proposal;
}

/// Empty if the game can take the edit.
std::string why_unfit(const RepairInput& input, const Edit& edit) {
  const Rig& rig = input.rig;
  if (const auto* leaf = std::get_if<AddLeaf>(&edit.change)) {
    return fmt::format(
        "{} has a picture and children too, so it needs a new node, and scripts may rely on the tree as it "
        "is",
        rig.nodes[leaf->parent].name);
  }
  if (!input.kinds.has(edit.kind())) {
    return fmt::format("it would have to {}, which this file cannot take", edit.text);
  }
  const auto* set = std::get_if<SetTrack>(&edit.change);
  if (set == nullptr || !leaves_rest(rig, set->track)) return "";
  const Track& track = set->track;
  const Node& node = rig.nodes[track.target];
  if (track.property == Property::translation && node.body) {
    return fmt::format(
        "position keys on {} would pin the body in place; scale a child that holds only the picture",
        node.name);
  }
  if (ClipKeys(rig, &rig.clips[set->clip]).has(track.target, track.property)) return "";
  if (node.body || !node.colliders.empty()) {
    return fmt::format("new keys on {} would change what it collides with", node.name);
  }
  if (track.property != Property::translation || node.parent != no_id) return "";
  return fmt::format("position keys on {} would pin it wherever the game places it; scale a child of it",
                     node.name);
}

/// A clip that used to undo the repaired one's scale must now undo its new tracks.
void add_undoing_keys(const RepairInput& input, Proposal& proposal) {
  const Rig& rig = input.rig;
  std::vector<SetTrack> added;
  std::set<std::pair<NodeId, Property>> in_reset;
  std::set<std::tuple<std::size_t, NodeId, Property>> is_keyed;
  for (const Edit& edit : proposal.edits) {
    const auto* set = std::get_if<SetTrack>(&edit.change);
    if (set == nullptr) continue;
    const Track& track = set->track;
    is_keyed.emplace(set->clip, track.target, track.property);
    const bool has_a_reset = track.property == Property::translation || track.property == Property::scale;
    if (has_a_reset && leaves_rest(rig, track) &&
        !ClipKeys(rig, &rig.clips[set->clip]).has(track.target, track.property)) {
      added.push_back(*set);
    }
  }
  for (std::size_t clip = 0; clip < rig.clips.size() && !added.empty(); ++clip) {
    const ClipKeys keys(rig, &rig.clips[clip]);
    for (const SetTrack& set : added) {
      const NodeId node = set.track.target;
      const Property property = set.track.property;
      if (rig.clips[clip].owner != rig.clips[set.clip].owner) continue;
      const bool is_needed = rig.clips[clip].unkeyed == Unkeyed::reset
                                 ? in_reset.emplace(node, property).second
                                 : keys.has(node, Property::scale) && !keys.has(node, property) &&
                                       is_keyed.emplace(clip, node, property).second;
      if (is_needed) add_missing_key(input, clip, node, property, proposal.edits);
    }
  }
}

}  // namespace

std::vector<Proposal> scene_pivot_proposals(const RepairInput& input, const ClipRun& run,
                                            const Finding& finding) {
  const RigFacts& facts = input.facts;
  const NodeId node = finding.cause_id.index;
  if (finding.cause_id.type != ScaleSource::Type::node || finding.kind != "inferred") return {};
  const Figure* figure = facts.figures().of(node);
  const std::optional<Feet> feet = figure != nullptr ? feet_under(facts, node, *figure) : std::nullopt;
  if (!feet || feet->in_node == Vec3{0.0}) return {};
  std::vector<Proposal> proposals;
  if (input.kinds.has(Edit::Kind::move_origin) && input.rig.dimensions == 2 && facts.holds_rigidly(node) &&
      may_move_origin(facts, node)) {
    proposals.push_back(origin_at_feet(input, node, *feet));
  }
  if (std::optional<Proposal> keys = keys_at_scale_times(run, node, *feet)) {
    proposals.push_back(std::move(*keys));
  }
  return proposals;
}

Proposals fitted_to_scene(const RepairInput& input, std::vector<Proposal> proposals) {
  std::string first_reason;
  std::erase_if(proposals, [&](const Proposal& proposal) {
    return std::ranges::any_of(proposal.edits, [&](const Edit& edit) {
      const std::string reason = why_unfit(input, edit);
      if (first_reason.empty()) first_reason = reason;
      return !reason.empty();
    });
  });
  if (proposals.empty()) return Declined{first_reason};
  for (Proposal& proposal : proposals) {
    add_undoing_keys(input, proposal);
    // It would key whichever node is above, a body's too.
    proposal.replants_from = no_id;
  }
  return proposals;
}

void add_missing_key(const RepairInput& input, std::size_t clip, NodeId node, Property property,
                     std::vector<Edit>& edits) {
  const Rig& rig = input.rig;
  const Node& at = rig.nodes[node];
  const bool is_scale = property == Property::scale;
  Transform rest = at.rest;
  rest.scale = at.rest_scale();
  if (rig.clips[clip].unkeyed == Unkeyed::left_over) {
    Track track = rest_track(property, node, rest, rig.dimensions);
    track.curve.times_s = {rig.clips[clip].start_s};
    edits.push_back(track_edit(rig, clip, std::move(track), "add a rest key to", at.name));
  } else if (rig.clips[clip].unkeyed == Unkeyed::reset && input.kinds.has(Edit::Kind::set_reset_key) &&
             !(is_scale ? at.has_reset_scale : at.has_reset_position)) {
    edits.push_back({SetResetKey{clip, property, node, is_scale ? rest.scale : rest.translation},
                     fmt::format("key the {} of {} in RESET", is_scale ? "scale" : "position", at.name)});
  }
}

}  // namespace riglint
