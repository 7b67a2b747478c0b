// The eye joins drawings that overlap. So each large part's move into a drawing is held against its length
// along that move: a longer move leaves a gap, and a smear much longer than the move is seen as a shape.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "checks/advice/advice.hpp"
#include "measure/motion/stretch.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

constexpr double nested_share = 0.8;  // of the mass of the part above: with more, it is much the same part
constexpr double least_move = 0.1;    // of a part's diameter: drawings so near overlap, whatever its shape
constexpr double carried_share = 1.0 / 3;  // of a move: with less of its own, a part only goes along
constexpr double onward_share = 0.5;  // of a move: with less before or after, it is a cut or a snap to a pose
constexpr double unseen_gap = 0.05;   // of a part's length: the eye closes so small a gap
constexpr double keyed_smear_ratio = 2;     // of its length: keys that add less are a plain stretch
constexpr double keyed_smear_travel = 0.5;  // of its length: a slower part has no gap to bridge

/// A part's move into one drawing. Lengths are along that move.
struct DrawnMove {
  std::size_t index = 0;
  Vec3 step{0.0};
  double rest_length = 0;
  double length = 0;         // as drawn
  double length_before = 0;  // as drawn where it came from
  StretchBlame::Share stretch;
  bool is_carried = false;     // it only goes along with a larger part
  double followed_travel = 0;  // of the point that drives its smear, such as a limb's tip
};

/// A node and all below it, large enough for the eye to follow.
struct TrackedPart {
  NodeId node = no_id;
  std::uint32_t within = no_id;  // the next one up
  Vec3 centre{0.0};
  Vec3 step{0.0};     // into the present drawing
  Vec3 heading{0.0};  // none where that is too short to matter
  std::vector<DrawnMove> moves;
};

class StrobingAdvice {
 public:
  StrobingAdvice(const ClipRun& run, const Limits& limits)
      : run_(run), drawings_(run.motion().drawings), bodies_(run.motion().bodies()), limits_(limits) {}

  Outcome advise() {
    choose_parts();
    Snapshot rest = run_.snapshot();
    Snapshot even = run_.snapshot();
    Snapshot odd = run_.snapshot();
    for (std::size_t i = 0; i < drawings_.size(); ++i) {
      Snapshot& played = i % 2 == 0 ? even : odd;
      rest.take(drawings_.time_s(i), run_.rest_scale());
      played.take(drawings_.time_s(i), FrozenScales::nothing());
      if (!move_parts(rest.pose(), i)) continue;
      measure(rest, &DrawnMove::rest_length);
      measure(played, &DrawnMove::length);
      measure(i % 2 == 0 ? odd : even, &DrawnMove::length_before);
      blame_.find(run_, played.pose());
      for (TrackedPart& part : parts_) {
        if (part.heading == Vec3{0.0}) continue;
        DrawnMove& move = part.moves.back();
        move.stretch = blame_.of(part.node);
        if (is_smear(move.stretch)) {
          move.followed_travel =
              played.pose().deformers[move.stretch.source.index].speed() * drawings_.each_s();
        }
      }
    }
    // What a strobing part carries strobes with it, and is the same note.
    std::vector<bool> is_covered(parts_.size());
    for (std::size_t t = 0; t < parts_.size(); ++t) {
      const std::uint32_t within = parts_[t].within;
      is_covered[t] = (within != no_id && is_covered[within]) || judge(parts_[t]);
    }
    return std::move(notes_).outcome();
  }

 private:
  /// Each is clearly smaller than the last one up, so a vertex lies in only a few however long the chain.
  void choose_parts() {
    const Rig& rig = run_.rig;
    std::vector<bool> is_smeared(rig.nodes.size());
    for (const Deformer& deformer : rig.deformers) {
      if (deformer.is_smear() && deformer.node != no_id) is_smeared[deformer.node] = true;
    }
    part_of_.resize(rig.nodes.size());
    for (NodeId id = 0; id < rig.nodes.size(); ++id) {
      const std::uint32_t within = part_of_[id] =
          rig.nodes[id].parent == no_id ? no_id : part_of_[rig.nodes[id].parent];
      const double mass = bodies_.mass_under(id);
      const bool is_large =
          mass >= limits_.at("min_share") * bodies_.mass_around(id) && bodies_.moves(id) &&
          (within == no_id || mass <= nested_share * bodies_.mass_under(parts_[within].node));
      if (mass == 0 || !(is_large || is_smeared[id])) continue;
      part_of_[id] = static_cast<std::uint32_t>(parts_.size());
      parts_.push_back({id, within});
    }
  }

  /// Whether any has moved far enough to be worth measuring.
  bool move_parts(const Pose& rest, std::size_t index) {
    std::vector<Vec3> moments(parts_.size(), Vec3{0.0});
    for (NodeId id = 0; id < part_of_.size(); ++id) {
      if (part_of_[id] != no_id && bodies_.mass(id) > 0) {
        moments[part_of_[id]] += bodies_.mass(id) * bodies_.centre(rest, id);
      }
    }
    bool any = false;
    for (std::size_t t = parts_.size(); t-- > 0;) {
      TrackedPart& part = parts_[t];
      if (part.within != no_id) moments[part.within] += moments[t];
      const Vec3 centre = moments[t] / bodies_.mass_under(part.node);
      const Vec3 step = part.step = centre - std::exchange(part.centre, centre);
      const bool is_moving =
          index > 0 && is_finite(step) && glm::length(step) > least_move * bodies_.diameter(part.node);
      part.heading = is_moving ? glm::normalize(step) : Vec3{0.0};
      if (is_moving) part.moves.push_back({index, step});
      any |= is_moving;
    }
    for (TrackedPart& part : parts_) {
      if (part.within == no_id || part.heading == Vec3{0.0}) continue;
      part.moves.back().is_carried =
          glm::distance(part.step, parts_[part.within].step) < carried_share * glm::length(part.step);
    }
    return any;
  }

  void measure(Snapshot& snapshot, double DrawnMove::*length) {
    constexpr double far = std::numeric_limits<double>::infinity();
    std::vector<Vec2> spans(parts_.size(), {far, -far});
    bodies_.for_each_point(snapshot, [&](NodeId node, const Vec3& point) {
      for (std::uint32_t t = part_of_[node]; t != no_id; t = parts_[t].within) {
        const double along = glm::dot(point, parts_[t].heading);
        spans[t] = {std::min(spans[t].x, along), std::max(spans[t].y, along)};
      }
    });
    for (std::size_t t = 0; t < parts_.size(); ++t) {
      if (parts_[t].heading != Vec3{0.0}) {
        parts_[t].moves.back().*length = std::max(spans[t].y - spans[t].x, 0.0);
      }
    }
  }

  bool judge(const TrackedPart& part) {
    const std::vector<DrawnMove>& moves = part.moves;
    const std::size_t hold = drawings_.count_in(longest_step_s);
    bool found = false;
    for (std::size_t i = 0; i < moves.size(); ++i) {
      const DrawnMove& move = moves[i];
      const double shortest = std::min(move.length, move.length_before);
      if (shortest == 0 || is_popping(shortest, move.rest_length)) continue;
      const double travel = glm::length(move.step);
      double onward = 0;  // the most that a neighbouring move goes the same way
      for (const std::size_t other : {i - 1, i + 1}) {
        if (other < moves.size() &&
            std::max(moves[other].index, move.index) - std::min(moves[other].index, move.index) <= hold) {
          onward = std::max(onward, glm::dot(moves[other].step, move.step) / travel);
        }
      }
      if (onward >= onward_share * travel && !move.is_carried) found |= judge_gap(part.node, move);
      found |= judge_smear(part.node, move, std::max({travel, onward, move.followed_travel}));
    }
    return found;
  }

  [[nodiscard]] bool is_smear(const StretchBlame::Share& stretch) const {
    return stretch.size > 0 && stretch.source.type == ScaleSource::Type::deformer &&
           run_.rig.deformers[stretch.source.index].is_smear();
  }

  [[nodiscard]] Finding note_on(std::string_view kind, ScaleSource cause, NodeId node, const DrawnMove& move,
                                double value, double limit) const {
    const FrameRange frames = drawings_.frames(move.index);
    Finding note = new_note(run_, kind, cause, node, {frames.first, value, limit, "ratio"});
    note.frames = {frames};
    return note;
  }

  bool judge_gap(NodeId node, const DrawnMove& move) {
    const double travel = glm::length(move.step);
    const double length = std::max(
        {move.length, move.length_before, move.rest_length, thin_size_share * bodies_.diameter(node)});
    if (travel <= (limits_.at("travel") + unseen_gap) * length) return false;
    const bool smeared = is_smear(move.stretch);
    Finding note = note_on("gap", smeared ? move.stretch.source : ScaleSource{ScaleSource::Type::node, node},
                           node, move, travel / length, limits_.at("travel"));
    note.headline = fmt::format("{} moves {} times its own length in one drawing at frame {}{}", note.node,
                                rounded(note.value, 2), note.worst_frame,
                                smeared ? ", smear included" : " with no smear");
    note.add(Detail::Kind::consequence, "it strobes");
    note.fix = fmt::format(
        "{} it to about {} times its length along the motion, or give the move more frames",
        smeared ? "have " + note.cause + " lengthen" : "smear or stretch",
        rounded(1 + travel / std::max(move.rest_length, thin_size_share * bodies_.diameter(node)), 2));
    notes_.add(std::move(note));
    return true;
  }

  bool judge_smear(NodeId node, const DrawnMove& move, double travel) {
    const double added = move.length - move.rest_length;
    const bool is_keyed_smear = move.length >= keyed_smear_ratio * move.rest_length &&
                                move.stretch.size >= std::log(keyed_smear_ratio) &&
                                travel >= keyed_smear_travel * move.rest_length;
    if (!(is_smear(move.stretch) || is_keyed_smear) || added <= limits_.at("smear") * travel) return false;
    Finding note =
        note_on("long-smear", move.stretch.source, node, move, added / travel, limits_.at("smear"));
    note.headline =
        fmt::format("{} lengthens {} by {} at frame {}, {} times the {} that it travels", cause_text(note),
                    note.node, rounded(added), note.worst_frame, rounded(note.value, 2), rounded(travel));
    note.add(Detail::Kind::consequence, "the smear is seen as a shape");
    note.fix = fmt::format("shorten the smear until it adds about {}, one drawing's travel", rounded(travel));
    notes_.add(std::move(note));
    return true;
  }

  const ClipRun& run_;
  const Drawings& drawings_;
  const Bodies& bodies_;
  const Limits& limits_;
  std::vector<TrackedPart> parts_;      // parents first
  std::vector<std::uint32_t> part_of_;  // by node: the nearest at or above it
  StretchBlame blame_;
  WorstFindings notes_;
};

Outcome advise_on_strobing(const ClipRun& run, const Limits& limits) {
  if (!run.facts.has_geometry()) {
    return {.skipped_because = for_want_of_a_mesh(run.rig, "no mesh")};
  }
  return StrobingAdvice(run, limits).advise();
}

constexpr std::array strobing_limits{
    Limit{"travel", 1, "the farthest that a part may move in one drawing, in its own lengths"},
    Limit{"smear", 2, "the most that a smear may add to a part, as a multiple of one drawing's travel"},
    Limit{"min_share", 0.25, "share of a body's surface that a part with no smear must have to be judged"},
};

}  // namespace

extern const Check strobing_check{
    .id = "strobing",
    .summary = "A fast part leaves gaps between its drawings, or its smear is far too long.",
    .what =
        "`gap` is a part that moves farther from one drawing to the next than its own length along the "
        "motion, stretch and smear included. A single leap between still poses is a cut, and is exempt. "
        "`long-smear` is a smear, keyed or from a deformer, that adds much more than one drawing's travel. "
        "Both use the clip's own rate, and a clip on twos moves twice as far in a drawing.",
    .why =
        "The eye joins drawings that overlap into one moving thing. With gaps between them it sees several "
        "copies. A smear bridges the gap; one much longer than the gap stops being felt, and is seen.",
    .fix = "Lengthen the part along its motion by about one drawing's travel, or slow it down.",
    .limits = strobing_limits,
    .kinds = {{"gap", "a part moves farther than its own length between drawings"},
              {"long-smear", "a smear adds much more than one drawing's travel"}},
    .group = &advice_group,
    .start = start_advice<advise_on_strobing>};

}  // namespace riglint
