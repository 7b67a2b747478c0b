#include "compare/compare_clips.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>

namespace riglint {
namespace {

/// What sets two poses apart.
struct PoseGap {
  Move move;
  std::size_t side = old_side;  // that `node` belongs to
  NodeId node = no_id;
  std::optional<PartSwitch> part_switch;
  std::optional<OrderSwitch> order_switch;
  NodeId bare_bone = no_id;  // of the new rig
  double bare_bone_share = 0;
  bool is_between_frames = false;
  bool is_finite = true;

  [[nodiscard]] bool shows(double tolerance) const {
    return std::max(move.share_of_height, bare_bone_share) > tolerance || part_switch || order_switch;
  }
};

/// Where each layer is painted at this time. Empty where each is in its own place.
std::span<const std::uint32_t> layer_places(const Clip* clip, double time_s) {
  if (clip == nullptr) return {};
  const auto next =
      std::ranges::upper_bound(clip->draw_orders, time_s + key_rounding_s, {}, &DrawOrder::time_s);
  if (next == clip->draw_orders.begin()) return {};
  return std::prev(next)->place_by_layer;
}

/// Both rigs, in one pair of clips or at rest.
class SideBySide {
 public:
  SideBySide(const ClipComparer& comparer, const Both<const Clip*>& clips)
      : comparer_(comparer),
        versions_(comparer.versions),
        players_{Player(versions_.rig(old_side), clips[old_side]),
                 Player(versions_.rig(new_side), clips[new_side])},
        snapshots_{Snapshot(versions_.facts(old_side), players_[old_side]),
                   Snapshot(versions_.facts(new_side), players_[new_side])} {}

  PoseGap gap_on(const SharedClock& clock, std::size_t index) {
    PoseGap gap;
    for (const double moment_s : clock.moments_s(index)) measure_moment(clock, moment_s, gap);
    // Where the frame itself differs, that is what the artist can look at.
    if (gap.move.share_of_height > comparer_.tolerance) return gap;
    for (const double moment_s : clock.moments_beside_steps_s(index)) measure_moment(clock, moment_s, gap);
    gap.is_between_frames = gap.move.share_of_height > comparer_.tolerance;
    return gap;
  }

 private:
  void measure_moment(const SharedClock& clock, double moment_s, PoseGap& gap) {
    const Both<double> times_s{clock.time_s(old_side, moment_s), clock.time_s(new_side, moment_s)};
    for (const std::size_t side : both_sides) {
      const bool is_rest = players_[side].clip() == nullptr;
      snapshots_[side].take(times_s[side],
                            is_rest ? versions_.facts(side).rest_pose_held() : FrozenScales::nothing());
    }
    for (const std::size_t side : both_sides) measure_vertices(side, gap);
    for (const JointProbe& probe : comparer_.joints) measure_joint(probe, gap);
    if (!gap.order_switch) gap.order_switch = find_order_switch(times_s);
  }

  void measure_vertices(std::size_t side, PoseGap& gap) {
    const std::vector<PartMatch>& matches = comparer_.vertices.parts[side];
    if (matches.empty()) return;
    const Mat3& to_old = versions_.to_old(side);
    const Mat3 own_from_other = glm::inverse(to_old) * versions_.to_old(other_side(side));
    const Displacement found = displacement(snapshots_[side], snapshots_[other_side(side)], matches,
                                            own_from_other, versions_.height() / glm::length(to_old[0]));
    gap.is_finite &= snapshots_[side].mesh().all_finite() && snapshots_[other_side(side)].mesh().all_finite();
    for (const std::size_t drawing : both_sides) {
      const std::uint32_t part = drawing == side ? found.only_in_a : found.only_in_b;
      if (part == no_id || gap.part_switch) continue;
      gap.part_switch = {part_name(versions_.rig(drawing), part), 0, drawing == new_side};
    }
    if (found.share_of_height <= gap.move.share_of_height) return;
    gap.move = {found.share_of_height, to_old * found.in_a, to_old * found.in_b};
    if (side == new_side) std::swap(gap.move.from, gap.move.to);
    gap.side = side;
    gap.node = found.node;
  }

  void measure_joint(const JointProbe& probe, PoseGap& gap) const {
    const Affine& before = snapshots_[old_side].pose().drawn(probe.node[old_side]);
    const Affine after = versions_.placed(new_side, snapshots_[new_side].pose(), probe.node[new_side]);
    for (std::size_t i = 0; i < probe.points[old_side].size(); ++i) {
      const Vec3 from = before * probe.points[old_side][i];
      const Vec3 to = after * probe.points[new_side][i];
      const double share = glm::distance(from, to) / probe.height;
      if (probe.is_bare) {
        if (!std::isfinite(share) || share <= gap.bare_bone_share) continue;
        gap.bare_bone = probe.node[new_side];
        gap.bare_bone_share = share;
        continue;
      }
      gap.is_finite &= std::isfinite(share);
      if (!std::isfinite(share) || share <= gap.move.share_of_height) continue;
      gap.move = {share, from, to};
      gap.side = new_side;
      gap.node = probe.node[new_side];
    }
  }

  /// The first two parts that both versions draw, that have changed places, and that overlap.
  std::optional<OrderSwitch> find_order_switch(const Both<double>& times_s) {
    struct Painted {
      Both<std::uint32_t> place;
      Both<std::uint32_t> part;
      Box box;
    };
    std::vector<Painted> painted;
    for (const Both<std::uint32_t>& pair : comparer_.vertices.layered) {
      Painted each{.part = pair};
      bool is_drawn = true;
      for (const std::size_t side : both_sides) {
        const Part& part = versions_.rig(side).parts[pair[side]];
        const std::span<const std::uint32_t> places = layer_places(players_[side].clip(), times_s[side]);
        each.place[side] = part.layer < places.size() ? places[part.layer] : part.layer;
        is_drawn &= is_shown(part, snapshots_[side].pose(), Opacity::visible);
      }
      if (is_drawn) painted.push_back(each);
    }
    std::ranges::stable_sort(painted, {}, &Painted::place);
    if (std::ranges::is_sorted(painted, {}, [](const Painted& each) { return each.place[new_side]; })) {
      return {};
    }

    Snapshot& before = snapshots_[old_side];
    for (Painted& each : painted) each.box = before.bounds({each.part[old_side]});
    const auto area = [&](const PartList& parts) { return before.areas(parts)[0]; };
    for (auto front = painted.begin(); front != painted.end(); ++front) {
      for (auto behind = front + 1; behind != painted.end(); ++behind) {
        if (behind->place[new_side] >= front->place[new_side] || front->box.gap_to(behind->box) > 0) continue;
        const auto [a, b] = std::minmax(front->part[old_side], behind->part[old_side]);
        const double width = comparer_.tolerance * versions_.height_at_part(a);
        if (area({a}) + area({b}) - area({a, b}) <= width * width) continue;
        const Rig& rig = versions_.rig(new_side);
        return OrderSwitch{part_name(rig, front->part[new_side]), part_name(rig, behind->part[new_side])};
      }
    }
    return {};
  }

  const ClipComparer& comparer_;
  const Versions& versions_;
  Both<Player> players_;
  Both<Snapshot> snapshots_;
};

std::string newest_name(const ClipComparer& comparer, const PoseGap& gap) {
  if (gap.node == no_id) return "";
  const NodeId in_new = gap.side == new_side ? gap.node : comparer.nodes.partner[old_side][gap.node];
  return in_new == no_id ? comparer.versions.rig(old_side).nodes[gap.node].name
                         : comparer.versions.rig(new_side).nodes[in_new].name;
}

ClipDifference measure_frames(const ClipComparer& comparer, SideBySide& rigs, const SharedClock& clock) {
  ClipDifference out{.worst_frame = clock.frames().first,
                     .old_length_s = clock.length_s(old_side),
                     .new_length_s = clock.length_s(new_side),
                     .length_changed = clock.lengths_differ(),
                     .shared = clock.frames()};
  PoseGap worst;
  for (std::size_t index = 0; index < out.shared.count; ++index) {
    const int frame = out.shared.first + static_cast<int>(index);
    const PoseGap gap = rigs.gap_on(clock, index);
    out.moves.push_back(gap.move);
    if (gap.shows(comparer.tolerance)) add_frame(out.frames, frame);
    if (gap.part_switch && !out.part_switch) {
      out.part_switch = {gap.part_switch->part, frame, gap.part_switch->is_drawn_in_new};
    }
    if (gap.order_switch && !out.order_switch) {
      out.order_switch = {gap.order_switch->front, gap.order_switch->behind, frame};
    }
    if (gap.bare_bone_share > (out.bare_bone ? out.bare_bone->share_of_height : comparer.tolerance)) {
      out.bare_bone = {comparer.versions.rig(new_side).nodes[gap.bare_bone].name, frame, gap.bare_bone_share};
    }
    if (!gap.is_finite && out.reason.empty()) {
      out.reason = fmt::format("frame {} is not finite, or too large to measure", frame);
    }
    if (gap.move.share_of_height <= worst.move.share_of_height) continue;
    worst = gap;
    out.worst_frame = frame;
  }
  out.status = !out.frames.empty() || out.length_changed ? ClipStatus::changed
               : out.reason.empty()                      ? ClipStatus::same
                                                         : ClipStatus::not_compared;
  if (out.status != ClipStatus::not_compared) out.displacement = worst.move.share_of_height;
  out.has_moved = worst.move.share_of_height > comparer.tolerance;
  out.is_between_frames = worst.is_between_frames;
  out.node = newest_name(comparer, worst);
  return out;
}

Both<const Clip*> clips_of(const Versions& versions, const ClipPair& pair) {
  return {&versions.rig(old_side).clips[pair[old_side]], &versions.rig(new_side).clips[pair[new_side]]};
}

/// Within one format a clip starts where it says. Between two, a wait before the first key may be the
/// format's.
std::vector<SharedClock> clocks_for(const ClipComparer& comparer, const Both<const Clip*>& clips) {
  const Both<double> stated_s{clips[old_side]->start_s, clips[new_side]->start_s};
  const Both<double> keyed_s{first_moving_key_s(*clips[old_side]), first_moving_key_s(*clips[new_side])};
  std::vector<SharedClock> clocks{{clips, stated_s, comparer.fps}};
  if (!comparer.versions.share_format() && keyed_s != stated_s) {
    clocks.emplace_back(clips, keyed_s, comparer.fps);
  }
  return clocks;
}

}  // namespace

ClipDifference ClipComparer::compare(const ClipPair& pair) const {
  const Both<const Clip*> clips = clips_of(versions, pair);
  SideBySide rigs(*this, clips);
  ClipDifference best;
  for (const SharedClock& clock : clocks_for(*this, clips)) {
    ClipDifference tried = measure_frames(*this, rigs, clock);
    if (best.moves.empty() || std::pair(tried.length_changed, tried.displacement) <
                                  std::pair(best.length_changed, best.displacement)) {
      best = std::move(tried);
    }
    if (best.status == ClipStatus::same) break;
  }
  best.name = clips[new_side]->name;
  best.old_name = clips[old_side]->name;
  best.old_index = pair[old_side];
  best.new_index = pair[new_side];
  return best;
}

ClipDifference ClipComparer::compare_rest_poses() const {
  SideBySide rigs(*this, {});
  return measure_frames(*this, rigs, SharedClock({}, {}, fps));
}

bool ClipComparer::draw_the_same(const ClipPair& pair) const {
  const Both<const Clip*> clips = clips_of(versions, pair);
  SideBySide rigs(*this, clips);
  return std::ranges::any_of(clocks_for(*this, clips), [&](const SharedClock& clock) {
    const std::size_t count = clock.frames().count;
    // From the middle, since many clips start from one pose.
    for (std::size_t i = 0; i < count && !clock.lengths_differ(); ++i) {
      const PoseGap gap = rigs.gap_on(clock, (i + count / 2) % count);
      if (gap.shows(tolerance) || !gap.is_finite) return false;
    }
    return !clock.lengths_differ();
  });
}

ClipComparer::Summary ClipComparer::summarise(std::size_t side, std::size_t clip_index) const {
  const Clip& clip = versions.rig(side).clips[clip_index];
  const Player player(versions.rig(side), &clip);
  Summary summary{{clip.end_s - clip.start_s, clip.end_s - first_moving_key_s(clip)},
                  1 / fps.value_or(clip.fps)};
  for (const double share : {0.2, 0.5, 0.8}) {
    const Pose pose = player.pose(std::lerp(clip.start_s, clip.end_s, share));
    Vec3& sum = summary.places.emplace_back(0.0);
    for (NodeId id = 0; id < pose.nodes.size(); ++id) {
      if (nodes.partner[side][id] != no_id) sum += versions.placed(side, pose, id).translation;
    }
  }
  return summary;
}

double ClipComparer::rough_gap(const Summary& a, const Summary& b) {
  const double frame_s = std::max(a.frame_s, b.frame_s);
  if (std::abs(a.lengths_s[0] - b.lengths_s[0]) > frame_s &&
      std::abs(a.lengths_s[1] - b.lengths_s[1]) > frame_s) {
    return HUGE_VAL;
  }
  double gap = 0;
  for (std::size_t i = 0; i < a.places.size(); ++i) gap += glm::distance(a.places[i], b.places[i]);
  return gap;
}

}  // namespace riglint
