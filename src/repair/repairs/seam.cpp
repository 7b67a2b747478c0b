// Copying the first pose to the last frame only moves the pop one frame earlier. So the difference is added
// to the keys bit by bit, over the last third of the clip. Keys keep their times, and the root keeps its
// travel.
#include <fmt/format.h>

#include <glm/ext/quaternion_common.hpp>

#include <algorithm>
#include <array>

#include "measure/figure_points.hpp"
#include "measure/travel.hpp"
#include "repair/repairs/clip_keys.hpp"
#include "repair/repairs/repairs.hpp"

namespace riglint {
namespace {

constexpr double eased_share_of_clip = 1.0 / 3;
/// The same turn of a joint moves a limb farther where that is stretched out.
constexpr double most_move_per_seam = 2;

Quat quat_at(const double* xyzw) { return {xyzw[3], xyzw[0], xyzw[1], xyzw[2]}; }

/// What takes a node's values on the last frame to where they should be.
struct SeamGap {
  Vec3 move{0.0};
  Quat turn{1, 0, 0, 0};
  Vec3 turn_deg{0.0};
  Vec3 growth{0.0};

  /// Nothing to add where it is all zero.
  [[nodiscard]] Vec3 of(Property property) const {
    if (property == Property::rotation) return {turn.x, turn.y, turn.z};
    return property == Property::translation ? move : property == Property::scale ? growth : turn_deg;
  }
};

/// Adds a share of the gap to one key or handle.
void add_gap(const Track& track, const SeamGap& gap, double share, double* values) {
  if (track.property == Property::rotation) {
    const Quat turned = slerp({1, 0, 0, 0}, gap.turn, share) * quat_at(values);
    std::ranges::copy(std::array{turned.x, turned.y, turned.z, turned.w}, values);
    return;
  }
  for (std::size_t c = 0; c < track.curve.width; ++c) {
    values[c] += share * gap.of(track.property)[static_cast<int>(track.first_component + c)];
  }
}

/// A track that ends early is eased up to its own last key.
Track eased_track(Track track, const SeamGap& gap, const Clip& clip) {
  Curve& curve = track.curve;
  const double to_s = std::min(curve.times_s.back(), clip.end_s);
  const double from_s =
      std::max(to_s - eased_share_of_clip * (clip.end_s - clip.start_s), curve.times_s.front());
  for (std::size_t key = 1; key < curve.times_s.size() && from_s < to_s; ++key) {
    const double share = glm::smoothstep(from_s, to_s, curve.times_s[key]);
    if (share == 0) continue;
    add_gap(track, gap, share, &curve.values[key * curve.width]);
    if (curve.handles.empty()) continue;
    for (const auto& [segment, value] :
         {std::pair(key - 1, &Handles::in_value), std::pair(key, &Handles::out_value)}) {
      std::array<double, 4> handle{};
      for (std::size_t c = 0; c < curve.width; ++c) {
        handle[c] = curve.handles[segment * curve.width + c].*value;
      }
      add_gap(track, gap, share, handle.data());
      for (std::size_t c = 0; c < curve.width; ++c) {
        curve.handles[segment * curve.width + c].*value = handle[c];
      }
    }
  }
  return track;
}

class SeamCloser {
 public:
  SeamCloser(const RepairInput& input, const Finding& finding)
      : rig_(input.rig),
        facts_(input.facts),
        run_(facts_, finding.clip_index, input.settings.fps, input.pool),
        ends_(run_),
        keys_(rig_, run_.clip),
        figure_(figure_or_skeleton(facts_, finding.node_id)),
        travel_(facts_, figure_, ends_) {}

  void close(NodeId node, std::vector<Edit>& edits) const {
    if (!differs_locally(facts_, node, ends_.first, ends_.last, figure_.height)) return;
    const SeamGap gap = gap_of(node);
    for (const Property property :
         {Property::translation, Property::rotation, Property::euler_deg, Property::scale}) {
      if (glm::length(gap.of(property)) < 1e-6) continue;
      for (const Track* track : keys_.tracks(node, property)) {
        Track eased = eased_track(*track, gap, *run_.clip);
        if (eased.curve.values == track->curve.values) continue;
        edits.push_back(track_edit(rig_, run_.clip_index.value_or(0), std::move(eased), "ease the end of",
                                   rig_.nodes[node].name));
      }
    }
  }

  /// With the controls that have no figure of their own, such as IK targets.
  void close_figure(NodeId of_node, std::vector<Edit>& edits) const {
    for (NodeId node = 0; node < rig_.nodes.size(); ++node) {
      const Figure* figure = facts_.figures().of(node);
      if (figure == nullptr || figure == facts_.figures().of(of_node)) close(node, edits);
    }
  }

 private:
  [[nodiscard]] SeamGap gap_of(NodeId node) const {
    Transform wanted = keys_.at(node, run_.clip->start_s);
    const Transform last = keys_.at(node, run_.clip->end_s);
    // What hangs beside the root is not carried by it, and has travel in its own keys.
    const NodeId parent = rig_.nodes[node].parent;
    if (travel_.root() != no_id && parent == rig_.nodes[travel_.root()].parent) {
      const Affine world_from_parent = parent == no_id ? Affine{} : ends_.last.nodes[parent].world;
      const Affine travel =
          inverse(world_from_parent).value_or(Affine{}) * travel_.up_to(ends_.last) * world_from_parent;
      wanted.translation = travel * wanted.translation;
      if (travel_.turns()) {
        wanted.rotation = quat_from_rotation(travel.linear) * wanted.rotation;
        wanted.euler_deg = last.euler_deg;
      }
    }
    const Vec3 turn_deg = wanted.euler_deg - last.euler_deg;
    return {wanted.translation - last.translation, wanted.rotation * glm::conjugate(last.rotation),
            turn_deg - 360.0 * glm::round(turn_deg / 360.0), wanted.scale - last.scale};
  }

  const Rig& rig_;
  const RigFacts& facts_;
  ClipRun run_;
  ClipEnds ends_;
  ClipKeys keys_;
  Figure figure_;
  Travel travel_;
};

}  // namespace

Proposals repair_seam(const RepairInput& input, const FindingGroup& group) {
  const Finding& finding = group.front();
  const SeamCloser closer(input, finding);
  const Allowance allowance{.clips = {finding.clip_index.value_or(0)},
                            .vertices = most_move_per_seam * finding.value};
  Proposal alone{
      fmt::format("ease {} back to its first pose in {}", finding.cause, finding.clip), {}, allowance};
  closer.close(finding.cause_id.index, alone.edits);
  Proposal all{fmt::format("ease the figure back to its first pose in {}", finding.clip), {}, allowance};
  closer.close_figure(finding.node_id, all.edits);

  std::vector<Proposal> proposals;
  const bool has_more = all.edits.size() > alone.edits.size();
  if (!alone.edits.empty()) proposals.push_back(std::move(alone));
  if (has_more) proposals.push_back(std::move(all));
  if (proposals.empty()) return Declined{fmt::format("no keys of {} make the seam", finding.cause)};
  return proposals;
}

}  // namespace riglint
