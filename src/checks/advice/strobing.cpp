#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "checks/advice/advice.hpp"
#include "checks/advice/stretch.hpp"
#include "checks/describe.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// A part's move into one drawing. Lengths are along that move.
struct Leap {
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
struct Traveller {
  NodeId node = no_id;
  std::uint32_t within = no_id;  // the next one up
  Vec3 centre{0.0};
  Vec3 step{0.0};     // into the present drawing
  Vec3 heading{0.0};  // none where that is too short to matter
  std::vector<Leap> leaps;
};

class StrobingAdvice {
 public:
  StrobingAdvice(Performance& performance, const Limits& limits)
      : run_(performance.run),
        drawings_(performance.drawings),
        bodies_(performance.bodies()),
        limits_(limits) {}

  Outcome advise() {
    choose_travellers();
    Sketch rest(run_), played(run_), before(run_);
    for (std::size_t i = 0; i < drawings_.size(); ++i, std::swap(played, before)) {
      rest.take(drawings_.time_s(i), run_.rest_scale());
      played.take(drawings_.time_s(i), Held::nothing());
      if (!move_travellers(rest.pose(), i)) continue;
      measure(rest, &Leap::rest_length);
      measure(played, &Leap::length);
      measure(before, &Leap::length_before);
      blame_.find(run_, played.pose());
      for (Traveller& traveller : travellers_) {
        if (traveller.heading == Vec3{0.0}) continue;
        Leap& leap = traveller.leaps.back();
        leap.stretch = blame_.of(traveller.node);
        if (is_smear(leap.stretch)) {
          leap.followed_travel =
              played.pose().deformers[leap.stretch.source.index].speed() * drawings_.each_s();
        }
      }
    }
    // What a strobing part carries strobes with it, and is the same note.
    std::vector<bool> is_covered(travellers_.size());
    for (std::size_t t = 0; t < travellers_.size(); ++t) {
      const std::uint32_t within = travellers_[t].within;
      is_covered[t] = (within != no_id && is_covered[within]) || judge(travellers_[t]);
    }
    return std::move(notes_).outcome();
  }

 private:
  /// Each is clearly smaller than the last one up, so a vertex lies in only a few however long the chain.
  void choose_travellers() {
    const Rig& rig = run_.rig;
    std::vector<bool> is_smeared(rig.nodes.size());
    for (const Deformer& deformer : rig.deformers) {
      if (deformer.is_smear() && deformer.node != no_id) is_smeared[deformer.node] = true;
    }
    traveller_of_.resize(rig.nodes.size());
    for (NodeId id = 0; id < rig.nodes.size(); ++id) {
      const std::uint32_t within = traveller_of_[id] =
          rig.nodes[id].parent == no_id ? no_id : traveller_of_[rig.nodes[id].parent];
      const double mass = bodies_.mass_under(id);
      const bool is_large = mass >= limits_.at("min_share") * bodies_.mass_around(id) && bodies_.moves(id) &&
                            (within == no_id || mass <= 0.8 * bodies_.mass_under(travellers_[within].node));
      if (mass == 0 || !(is_large || is_smeared[id])) continue;
      traveller_of_[id] = static_cast<std::uint32_t>(travellers_.size());
      travellers_.push_back({id, within});
    }
  }

  /// Whether any has moved far enough to be worth measuring.
  bool move_travellers(const Pose& rest, std::size_t index) {
    std::vector<Vec3> moments(travellers_.size(), Vec3{0.0});
    for (NodeId id = 0; id < traveller_of_.size(); ++id) {
      if (traveller_of_[id] != no_id && bodies_.mass(id) > 0) {
        moments[traveller_of_[id]] += bodies_.mass(id) * bodies_.centre(rest, id);
      }
    }
    bool any = false;
    for (std::size_t t = travellers_.size(); t-- > 0;) {
      Traveller& traveller = travellers_[t];
      if (traveller.within != no_id) moments[traveller.within] += moments[t];
      const Vec3 centre = moments[t] / bodies_.mass_under(traveller.node);
      const Vec3 step = traveller.step = centre - std::exchange(traveller.centre, centre);
      const bool leaps =
          index > 0 && is_finite(step) && glm::length(step) > 0.1 * bodies_.diameter(traveller.node);
      traveller.heading = leaps ? glm::normalize(step) : Vec3{0.0};
      if (leaps) traveller.leaps.push_back({index, step});
      any |= leaps;
    }
    for (Traveller& traveller : travellers_) {
      if (traveller.within == no_id || traveller.heading == Vec3{0.0}) continue;
      traveller.leaps.back().is_carried =
          glm::distance(traveller.step, travellers_[traveller.within].step) < glm::length(traveller.step) / 3;
    }
    return any;
  }

  void measure(Sketch& sketch, double Leap::*length) {
    constexpr double far = std::numeric_limits<double>::infinity();
    std::vector<Vec2> spans(travellers_.size(), {far, -far});
    bodies_.for_each_point(sketch, [&](NodeId node, const Vec3& point) {
      for (std::uint32_t t = traveller_of_[node]; t != no_id; t = travellers_[t].within) {
        const double along = glm::dot(point, travellers_[t].heading);
        spans[t] = {std::min(spans[t].x, along), std::max(spans[t].y, along)};
      }
    });
    for (std::size_t t = 0; t < travellers_.size(); ++t) {
      if (travellers_[t].heading != Vec3{0.0}) {
        travellers_[t].leaps.back().*length = std::max(spans[t].y - spans[t].x, 0.0);
      }
    }
  }

  bool judge(const Traveller& traveller) {
    const std::vector<Leap>& leaps = traveller.leaps;
    const std::size_t hold = drawings_.count_in(0.125);  // stepped keys hold still between drawings
    bool spoke = false;
    for (std::size_t i = 0; i < leaps.size(); ++i) {
      const Leap& leap = leaps[i];
      if (std::min(leap.length, leap.length_before) <= vanishing_scale * leap.rest_length) continue;
      const double travel = glm::length(leap.step);
      double onward = 0;  // the most that a neighbouring leap goes the same way
      for (const std::size_t other : {i - 1, i + 1}) {
        if (other < leaps.size() &&
            std::max(leaps[other].index, leap.index) - std::min(leaps[other].index, leap.index) <= hold) {
          onward = std::max(onward, glm::dot(leaps[other].step, leap.step) / travel);
        }
      }
      // A leap on its own is a cut, or a snap from pose to pose.
      if (onward >= travel / 2 && !leap.is_carried) spoke |= judge_gap(traveller.node, leap);
      spoke |= judge_smear(traveller.node, leap, std::max({travel, onward, leap.followed_travel}));
    }
    return spoke;
  }

  [[nodiscard]] bool is_smear(const StretchBlame::Share& stretch) const {
    return stretch.size > 0 && stretch.source.type == ScaleSource::Type::deformer &&
           run_.rig.deformers[stretch.source.index].is_smear();
  }

  [[nodiscard]] Finding note_on(std::string_view kind, ScaleSource cause, NodeId node,
                                const Leap& leap) const {
    Finding note = new_finding(run_, kind, cause, node);
    note.frames = {drawings_.frames(leap.index)};
    note.worst_frame = note.frames[0].first;
    note.unit = "ratio";
    return note;
  }

  bool judge_gap(NodeId node, const Leap& leap) {
    const double travel = glm::length(leap.step);
    // A card seen edge on has no length, and is still easy to follow.
    const double length =
        std::max({leap.length, leap.length_before, leap.rest_length, bodies_.diameter(node) / 4});
    constexpr double unseen_gap = 0.05;
    if (travel <= (limits_.at("travel") + unseen_gap) * length) return false;
    const bool smeared = is_smear(leap.stretch);
    Finding note = note_on("gap", smeared ? leap.stretch.source : ScaleSource{ScaleSource::Type::node, node},
                           node, leap);
    note.value = travel / length;
    note.limit = limits_.at("travel");
    note.message = fmt::format("{} moves {} times its own length in one drawing at frame {}{}, so it strobes",
                               note.node, rounded(note.value, 2), note.worst_frame,
                               smeared ? ", smear included" : " with no smear");
    note.fix =
        fmt::format("{} it to about {} times its length along the motion, or give the move more frames",
                    smeared ? "have " + note.cause + " lengthen" : "smear or stretch",
                    rounded(1 + travel / std::max(leap.rest_length, bodies_.diameter(node) / 4), 2));
    notes_.add(std::move(note));
    return true;
  }

  bool judge_smear(NodeId node, const Leap& leap, double travel) {
    const double added = leap.length - leap.rest_length;
    // Keyed scale is a smear where it at least doubles a fast part, and only along its motion.
    const bool is_keyed_smear =
        added >= leap.rest_length && leap.stretch.size >= std::log(2.0) && travel >= leap.rest_length / 2;
    if (!(is_smear(leap.stretch) || is_keyed_smear) || added <= limits_.at("smear") * travel) return false;
    Finding note = note_on("long-smear", leap.stretch.source, node, leap);
    note.value = added / travel;
    note.limit = limits_.at("smear");
    note.message = fmt::format(
        "{} lengthens {} by {} at frame {}, {} times the {} that it travels, so the smear is seen as a shape",
        cause_text(note), note.node, rounded(added), note.worst_frame, rounded(note.value, 2),
        rounded(travel));
    note.fix = fmt::format("shorten the smear until it adds about {}, one drawing's travel", rounded(travel));
    notes_.add(std::move(note));
    return true;
  }

  const ClipRun& run_;
  const Drawings& drawings_;
  const Bodies& bodies_;
  const Limits& limits_;
  std::vector<Traveller> travellers_;        // parents first
  std::vector<std::uint32_t> traveller_of_;  // by node: the nearest at or above it
  StretchBlame blame_;
  Notes notes_;
};

Outcome advise_on_strobing(Performance& performance, const Limits& limits) {
  if (!performance.run.facts.has_geometry()) {
    return {.skipped_because = "no mesh; lint the mesh's file with --clips-from this one"};
  }
  return StrobingAdvice(performance, limits).advise();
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
