// A loop plays its first frame straight after its last. So, with its travel taken out, the last frame must be
// the first again, or else lie one ordinary step before it. Anything else is a pop.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "checks/describe.hpp"
#include "checks/mitigation.hpp"
#include "checks/motion/motion.hpp"
#include "checks/remedy_words.hpp"
#include "measure/figure_points.hpp"
#include "measure/travel.hpp"

namespace riglint {
namespace {

/// A step may differ from its neighbours by this share of their length, since movement speeds up and curves.
constexpr double step_slack = 0.35;
/// A node is the cause if it and those above it make this share of the jump.
constexpr double least_cause_share = 1.0 / 3;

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

class LoopSeam final : public ClipCheck {
 public:
  LoopSeam(const ClipRun& run, const Limits& limits) : run_(run), most_share_(limits.at("seam")) {}

  void observe(Frame& /*frame*/) override {}

  Outcome finish() override {
    if (!run_.clip->loops.value_or(true)) return {};
    if (!is_known_loop(*run_.clip)) {
      return {{}, "it is not declared or named a loop; list it in `loops` if it is one"};
    }
    take_sides();
    const ClipEnds ends(run_);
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
    for (std::size_t inwards = std::min<std::size_t>(1, last);; ++inwards) {
      sides_[neighbour].take(run_.timeline.time_s(end == first_drawing ? inwards : last - inwards),
                             run_.as_played());
      const Pose& pose = sides_[neighbour].pose();
      if (inwards == last || pose.values.parameters != at_end.values.parameters ||
          !std::ranges::equal(pose.nodes, at_end.nodes, {}, &NodePose::world, &NodePose::world)) {
        return inwards;
      }
    }
  }

  void take_sides() {
    while (sides_.size() < seam_sides) sides_.push_back(run_.snapshot());
    sides_[first_drawing].take(run_.timeline.time_s(0), run_.as_played());
    sides_[last_drawing].take(run_.timeline.time_s(run_.timeline.size() - 1), run_.as_played());
    const std::size_t first_hold = take_neighbour(first_drawing, after_first);
    const std::size_t last_hold = take_neighbour(last_drawing, before_last);
    is_held_ = first_hold > 1 && last_hold > 1 && first_hold + last_hold <= run_.timeline.size();
  }

  /// The farthest jump of a point that is off, whether the loop repeats its first frame or leaves it out: it
  /// is taken to do what suits more of its points.
  SeamJump find_jump(const Figure& figure, const Travel& travel) {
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
    const SeamJump& jump = if_left_out.points_off < if_repeated.points_off ? if_left_out : if_repeated;
    return jump.length > most ? jump : SeamJump{};
  }

  /// The topmost node that carries the point a good part of its jump; with none, the shape key that differs
  /// most.
  [[nodiscard]] ScaleSource cause_of(const SeamJump& jump, NodeId owner, const Figure& figure,
                                     const Travel& travel, const ClipEnds& ends) const {
    const Vec3& point = points_[first_drawing][jump.point];
    ScaleSource cause{ScaleSource::Type::node, no_id};
    for (NodeId node = owner; node != no_id; node = run_.rig.nodes[node].parent) {
      const std::optional<Affine> node_from_world = inverse(ends.first.drawn(node));
      if (node_from_world && differs_locally(run_.facts, node, ends.first, ends.last, figure.height) &&
          glm::distance(ends.last.drawn(node) * (*node_from_world * point),
                        travel.up_to(ends.last) * point) >= least_cause_share * jump.length) {
        cause.index = node;
      }
    }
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
    const SeamJump jump = find_jump(figure, travel);
    if (jump.length == 0) return std::nullopt;
    const NodeId owner = point_owners(run_.facts, figure)[jump.point];
    Finding found = new_finding(run_, "pose", cause_of(jump, owner, figure, travel, ends), owner);
    found.worst_frame = run_.timeline.frame(run_.timeline.size() - 1);
    found.frames = {{found.worst_frame, found.worst_frame}};
    found.value = jump.length / figure.height;
    found.limit = most_share_;
    found.unit = "share";
    found.headline =
        fmt::format("{} does not end as it began, so {} jumps as the loop goes back to frame {}", found.cause,
                    found.node == found.cause ? "it" : found.node, run_.timeline.frame(0));
    if (run_.facts.has_geometry()) {
      found.displacement = found.value;
    } else {
      found.add(Detail::Kind::remark, fmt::format("by {:.1f}% of the skeleton's height", 100 * found.value));
    }
    set_remedies(found, run_.rig,
                 {{.kind = Remedy::Kind::match_first_pose, .node = found.cause, .frame = found.worst_frame}});
    return found;
  }

  const ClipRun& run_;
  double most_share_;
  std::vector<Snapshot> sides_;
  std::array<std::vector<Vec3>, seam_sides> points_;  // of one figure, with its travel taken out
  bool is_held_ = false;                              // both ends stand for more than a frame
};

SecondPose first_pose_carried_along(const ClipRun& run, const Finding& finding) {
  const Figure figure = figure_or_skeleton(run.facts, finding.node_id);
  const ClipEnds ends(run);
  return {"First frame", [&run, figure, first = ends.first, travel = Travel(run.facts, figure, ends)](
                             double time_s, Snapshot& out) {
            Pose pose = run.player.pose(time_s, run.as_played());
            const Affine so_far = travel.up_to(pose);
            for (const NodeId node : figure.nodes) redraw_node(pose, node, so_far * first.drawn(node));
            pose.values.parameters = first.values.parameters;
            out.take(pose);
          }};
}

constexpr std::array seam_limits{Limit{"seam", least_seen_displacement,
                                       "share of the height by which a loop may jump as it starts again"}};

}  // namespace

extern const Check loop_seam_check{
    .id = "loop-seam",
    .summary = "A loop does not end in the pose in which it began.",
    .what =
        "In a clip that is declared or named a loop: how far any vertex jumps from the last frame to the "
        "first, as a share of the height, once the travel of the root is taken out. A loop may repeat its "
        "first frame at the end, or stop one frame short of it. The cause is the topmost node that differs. "
        "With no mesh, joints stand for vertices.",
    .why = "The jump comes back on every cycle, and players see a hitch in the walk or a twitch in the idle.",
    .fix =
        "Copy the first pose to the last frame, all but the root's travel, and ease the keys before it "
        "towards that. `riglint fix --select motion` does so for a small seam.",
    .limits = seam_limits,
    .kinds = {{.name = "pose",
               .meaning = "the last frame is neither the first again, nor a step before it",
               .second_pose = first_pose_carried_along,
               .repair = RepairKind::seam}},
    .group = &motion_group,
    .start = start_check<LoopSeam>};

}  // namespace riglint
