// A loop plays its first frame straight after its last. So, with its travel taken out, the last frame must be
// the first again, or else lie one ordinary step before it. Anything else is a pop. A clip that
// ends on its last key must also leave time for that step, and no more.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <memory>
#include <optional>

#include "checks/describe.hpp"
#include "checks/mitigation.hpp"
#include "checks/motion/motion.hpp"
#include "checks/remedy_words.hpp"
#include "measure/figure_points.hpp"
#include "measure/jumps.hpp"
#include "measure/travel.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// A step may differ from its neighbours by this share of their length, since movement speeds up and curves.
constexpr double step_slack = 0.35;

/// The drawings on either side of the seam, in the order in which they play.
enum SeamSide : std::uint8_t { before_last, last_drawing, first_drawing, after_first, seam_sides };

/// How far the step across the seam is from all that lie between the step before it and the step after.
double surprise_of(const Vec3& before, const Vec3& across, const Vec3& after, bool is_held) {
  const double longest = std::max(glm::length(before), glm::length(after));
  // From one held drawing to the next, a jump may go any way.
  if (is_held) return glm::length(across) - (1 + step_slack) * longest;
  const Vec3 change = after - before;
  const double share = change == Vec3{0.0} ? 0 : glm::dot(across - before, change) / glm::dot(change, change);
  return glm::distance(across, before + std::clamp(share, 0.0, 1.0) * change) - step_slack * longest;
}

/// A stray rest frame is a fault of its own, and the cycle starts after it.
std::size_t first_index_of_cycle(const ClipRun& run) {
  const std::vector<RestFrame> rest_frames = find_rest_frames(run, {});
  return rest_frames.empty() ? 0 : rest_frames.front().next_index;
}

struct SeamJump {
  double length = 0;
  std::size_t point = 0;
  std::size_t points_off = 0;

  void add(std::size_t index, double moved) {
    ++points_off;
    if (moved <= length) return;
    length = moved;
    point = index;
  }
};

struct Seam {
  SeamJump across;           // every point that moves from the last drawing to the first
  SeamJump off;              // those of them that should not
  bool is_left_out = false;  // the cycle does not repeat its first frame
};

class LoopSeam final : public ClipCheck {
 public:
  LoopSeam(const ClipRun& run, const Limits& limits)
      : run_(run), most_share_(limits.at("seam")), most_wait_frames_(limits.at("wait")) {}

  void observe(Frame& /*frame*/) override {}

  Outcome finish() override {
    if (!run_.clip->loops.value_or(true)) return {};
    if (!is_known_loop(*run_.clip)) {
      return {{}, "it is not declared or named a loop; list it in `loops` if it is one"};
    }
    first_ = first_index_of_cycle(run_);
    take_sides();
    ClipEnds ends(run_);
    ends.first = sides_[first_drawing].pose();
    const std::vector<Figure> joints{run_.facts.has_geometry() ? Figure{}
                                                               : figure_or_skeleton(run_.facts, no_id)};
    Outcome outcome;
    for (const Figure& figure : run_.facts.has_geometry() ? run_.facts.figures().all : joints) {
      if (figure.is_scenery) continue;
      if (std::optional<Finding> found = judge(figure, ends)) outcome.findings.push_back(std::move(*found));
    }
    return outcome;
  }

 private:
  /// Takes the nearest frame, inwards from an end, that shows something else. Returns how far it went.
  std::size_t take_neighbour(SeamSide end, SeamSide neighbour) {
    const std::size_t last = run_.timeline.size() - 1;
    const Pose& at_end = sides_[end].pose();
    for (std::size_t inwards = std::min<std::size_t>(1, last - first_);; ++inwards) {
      sides_[neighbour].take(run_.timeline.time_s(end == first_drawing ? first_ + inwards : last - inwards),
                             run_.as_played());
      const Pose& pose = sides_[neighbour].pose();
      if (inwards == last - first_ || pose.values.parameters != at_end.values.parameters ||
          !std::ranges::equal(pose.nodes, at_end.nodes, {}, &NodePose::world, &NodePose::world)) {
        return inwards;
      }
    }
  }

  void take_sides() {
    while (sides_.size() < seam_sides) sides_.push_back(run_.snapshot());
    sides_[first_drawing].take(run_.timeline.time_s(first_), run_.as_played());
    sides_[last_drawing].take(run_.timeline.time_s(run_.timeline.size() - 1), run_.as_played());
    const std::size_t first_hold = take_neighbour(first_drawing, after_first);
    const std::size_t last_hold = take_neighbour(last_drawing, before_last);
    is_held_ = first_hold > 1 && last_hold > 1 && first_hold + last_hold <= run_.timeline.size();
    lingers_ = first_hold > 1 || last_hold > 1;
  }

  /// A loop may repeat its first frame or leave it out, and is taken to do what suits more of its points.
  Seam find_seam(const Figure& figure, const Travel& travel) {
    for (std::size_t side = 0; side < seam_sides; ++side) {
      take_points(sides_[side], figure, points_[side]);
      const Affine back = inverse(travel.up_to(sides_[side].pose())).value_or(Affine{});
      for (Vec3& point : points_[side]) point = back * point;
    }
    const double most = most_share_ * figure.height;
    SeamJump if_repeated;
    SeamJump if_left_out;
    for (std::size_t i = 0; i < points_[first_drawing].size(); ++i) {
      const auto step_from = [&](std::size_t side) {
        const Vec3 step = points_[side + 1][i] - points_[side][i];
        return is_finite(step) ? step : Vec3{0.0};
      };
      const Vec3 across = step_from(last_drawing);
      if (glm::length(across) > most) if_repeated.add(i, glm::length(across));
      if (surprise_of(step_from(before_last), across, step_from(first_drawing), is_held_) > most) {
        if_left_out.add(i, glm::length(across));
      }
    }
    const bool is_left_out = if_left_out.points_off < if_repeated.points_off;
    const SeamJump& off = is_left_out ? if_left_out : if_repeated;
    return {if_repeated, off.length > most ? off : SeamJump{}, is_left_out};
  }

  /// The topmost node that carries the point a good part of its jump; with none, the shape key that differs
  /// most.
  [[nodiscard]] ScaleSource cause_of(const SeamJump& jump, NodeId owner, const Figure& figure,
                                     const Travel& travel, const ClipEnds& ends) const {
    const Jump of_point{points_[first_drawing][jump.point], owner, jump.length};
    ScaleSource cause{ScaleSource::Type::node, carrier_of(run_.facts, of_point, ends.first, ends.last,
                                                          travel.up_to(ends.last), figure.height)};
    if (cause.index != no_id) return cause;
    cause.index = owner;
    double most = 0;
    for (const std::uint32_t part : figure.parts) {
      for (const ParameterId weight : run_.rig.parts[part].morph_parameters) {
        if (weight == no_id) continue;
        const double change =
            std::abs(ends.last.values.parameters[weight] - ends.first.values.parameters[weight]);
        if (change > most) cause = {ScaleSource::Type::morph, weight};
        most = std::max(most, change);
      }
    }
    return cause;
  }

  std::optional<Finding> judge(const Figure& figure, const ClipEnds& ends) {
    const Travel travel(run_.facts, figure, ends);
    const Seam seam = find_seam(figure, travel);
    if (seam.off.length > 0) return wrong_pose(seam.off, figure, travel, ends);
    if (!run_.clip->ends_on_last_key || first_ > 0) return std::nullopt;
    // The time before the first key is all that a step across the seam can take.
    const double lead_frames = (first_key_s(*run_.clip) - run_.clip->start_s) * run_.clip->fps;
    if (seam.is_left_out && lead_frames < 0.5 && !lingers_) {
      return stops_short(seam.across, figure, travel, ends);
    }
    const double wait_frames = lead_frames - (seam.is_left_out ? 1 : 0);
    return wait_frames > most_wait_frames_ ? waits(wait_frames, figure) : std::nullopt;
  }

  Finding wrong_pose(const SeamJump& jump, const Figure& figure, const Travel& travel, const ClipEnds& ends) {
    Finding found = jump_finding("pose", jump, figure, travel, ends);
    found.headline =
        fmt::format("{} does not end as it began, so {} jumps as the loop goes back to frame {}", found.cause,
                    found.node == found.cause ? "it" : found.node, run_.timeline.frame(0));
    set_remedies(found, run_.rig,
                 {{.kind = Remedy::Kind::match_first_pose, .node = found.cause, .frame = found.worst_frame}});
    return found;
  }

  Finding stops_short(const SeamJump& jump, const Figure& figure, const Travel& travel,
                      const ClipEnds& ends) {
    Finding found = jump_finding("short", jump, figure, travel, ends);
    found.headline =
        fmt::format("the cycle stops a step short, so {} jumps as the loop goes back to frame {}", found.node,
                    run_.timeline.frame(0));
    set_remedies(
        found, run_.rig,
        {{.kind = Remedy::Kind::repeat_first_frame, .node = found.cause, .frame = found.worst_frame + 1}});
    return found;
  }

  /// Nothing where the figure would not have got anywhere in that time.
  std::optional<Finding> waits(double wait_frames, const Figure& figure) {
    const double key_s = first_key_s(*run_.clip);
    Snapshot later = run_.snapshot();
    Jump farthest;
    Pose farthest_pose;
    for (std::size_t index = 0; index < run_.timeline.size(); ++index) {
      const double time_s = run_.timeline.time_s(index);
      if (time_s <= key_s) continue;
      if (time_s > key_s + (wait_frames + 0.5) / run_.clip->fps) break;
      later.take(time_s, run_.as_played());
      const Jump jump = farthest_jump(sides_[first_drawing], later, figure);
      if (jump.length <= farthest.length) continue;
      farthest = jump;
      farthest_pose = later.pose();
    }
    if (farthest.length <= most_share_ * figure.height) return std::nullopt;
    const NodeId cause =
        carrier_of(run_.facts, farthest, sides_[first_drawing].pose(), farthest_pose, {}, figure.height);
    Finding found = new_finding(
        run_, "wait", {ScaleSource::Type::node, cause == no_id ? farthest.owner : cause}, farthest.owner);
    const auto key_frame = static_cast<int>(std::lround(key_s * run_.timeline.fps()));
    found.worst_frame = run_.timeline.frame(0);
    found.frames = {{found.worst_frame, key_frame}};
    found.value = wait_frames;
    found.limit = most_wait_frames_;
    found.unit = "frames";
    found.headline =
        fmt::format("the first key is on frame {}, so {} stands still for {} in each cycle", key_frame,
                    found.node, counted(static_cast<std::size_t>(std::lround(wait_frames)), "frame"));
    if (run_.facts.has_geometry()) found.displacement = farthest.length / figure.height;
    set_remedies(found, run_.rig,
                 {{.kind = Remedy::Kind::start_at_first_key, .node = found.cause, .frame = key_frame}});
    return found;
  }

  Finding jump_finding(std::string_view kind, const SeamJump& jump, const Figure& figure,
                       const Travel& travel, const ClipEnds& ends) {
    const NodeId owner = point_owners(run_.facts, figure)[jump.point];
    Finding found = new_finding(run_, kind, cause_of(jump, owner, figure, travel, ends), owner);
    found.worst_frame = run_.timeline.frame(run_.timeline.size() - 1);
    found.frames = {{found.worst_frame, found.worst_frame}};
    found.value = jump.length / figure.height;
    found.limit = most_share_;
    found.unit = "share";
    if (run_.facts.has_geometry()) {
      found.displacement = found.value;
    } else {
      found.add(Detail::Kind::evidence,
                fmt::format("the jump is {:.1f}% of the skeleton's height", 100 * found.value));
    }
    return found;
  }

  const ClipRun& run_;
  double most_share_;
  double most_wait_frames_;
  std::size_t first_ = 0;  // the index of the cycle's first frame
  std::vector<Snapshot> sides_;
  std::array<std::vector<Vec3>, seam_sides> points_;  // of one figure, with its travel taken out
  bool is_held_ = false;                              // both ends stand for more than a frame
  bool lingers_ = false;  // either does, which leaves time for a step between them
};

/// The frame that plays next, which after the last is the first, with the travel between them taken out.
SecondPose next_pose_of_loop(const ClipRun& run, const Finding& finding) {
  const Figure figure = figure_or_skeleton(run.facts, finding.node_id);
  const std::size_t first = first_index_of_cycle(run);
  std::map<double, double> next_s;
  for (std::size_t index = 0; index < run.timeline.size(); ++index) {
    next_s[run.timeline.time_s(index)] =
        run.timeline.time_s(index + 1 < run.timeline.size() ? index + 1 : first);
  }
  ClipEnds ends(run);
  ends.first = run.player.pose(run.timeline.time_s(first), run.as_played());
  return {"Next frame of the loop",
          [&run, figure, next_s, travel = Travel(run.facts, figure, ends)](double time_s, Snapshot& out) {
            Pose pose = run.player.pose(time_s, run.as_played());
            const Pose next = run.player.pose(next_s.at(time_s), run.as_played());
            const Affine back = travel.up_to(pose) * inverse(travel.up_to(next)).value_or(Affine{});
            for (const NodeId node : figure.nodes) redraw_node(pose, node, back * next.drawn(node));
            pose.values.parameters = next.values.parameters;
            out.take(pose);
          }};
}

/// Follows the point that jumps, so that the seam stands beside that point's ordinary steps.
Gauge step_gauge(const ClipRun& run, const Limits& /*limits*/, const Finding& finding) {
  const Figure figure = figure_or_skeleton(run.facts, finding.node_id);
  const auto steps_on = [figure, take_next = next_pose_of_loop(run, finding).take,
                         next = std::make_shared<Snapshot>(run.snapshot())](Frame& frame) {
    std::vector<Vec3> from;
    std::vector<Vec3> to;
    take_next(frame.time_s(), *next);
    take_points(frame.played(), figure, from);
    take_points(*next, figure, to);
    std::vector<double> shares(from.size());
    for (std::size_t i = 0; i < shares.size(); ++i) {
      if (is_finite(to[i] - from[i])) shares[i] = glm::distance(from[i], to[i]) / figure.height;
    }
    return shares;
  };
  Frame last(run);
  last.seek(run.timeline.size() - 1);
  const std::vector<double> across = steps_on(last);
  if (across.empty()) return {};
  const auto jumper =
      std::ranges::min_element(across, {}, [&](double share) { return std::abs(share - finding.value); });
  return {
      .label = "Step of " + finding.node + " to the next frame",
      .read = [steps_on, point = jumper - across.begin()](Frame& frame) { return steps_on(frame)[point]; },
      .is_limited_throughout = false};
}

constexpr std::array seam_limits{
    Limit{"seam", least_seen_displacement, "share of the height by which a loop may jump as it starts again"},
    Limit{"wait", 0.5, "frames for which a cycle may stand still before its first key"}};

}  // namespace

extern const Check loop_seam_check{
    .id = "loop-seam",
    .summary = "A loop does not end in the pose in which it began.",
    .what =
        "In a clip that is declared or named a loop: how far any vertex jumps from the last frame to the "
        "first, as a share of the height, once the travel of the root is taken out. A loop may repeat its "
        "first frame at the end, or stop one frame short of it. The cause is the topmost node that differs. "
        "With no mesh, joints stand for vertices. A glTF clip runs from time 0 to its last key, so there a "
        "cycle must also leave time for its last step, and must not wait for its first key.",
    .why = "The jump comes back on every cycle, and players see a hitch in the walk or a twitch in the idle.",
    .fix =
        "Copy the first pose to the last frame, all but the root's travel, and ease the keys before it "
        "towards that. `riglint fix --select motion` does so for a small seam.",
    .limits = seam_limits,
    .kinds = {{.name = "pose",
               .meaning = "the last frame is neither the first again, nor a step before it",
               .second_pose = next_pose_of_loop,
               .gauge = step_gauge,
               .repair = RepairKind::seam},
              {.name = "short",
               .meaning = "the cycle stops a step before its first frame, with no time left for that step",
               .second_pose = next_pose_of_loop,
               .gauge = step_gauge},
              {.name = "wait",
               .meaning = "the cycle stands still until its first key",
               .displacement_words = "it holds the picture back by"}},
    .group = &motion_group,
    .start = start_check<LoopSeam>};

}  // namespace riglint
