// A foot that bears weight does not move over the ground. With root motion the ground is still. In a clip
// that plays in place, the game moves it, and can do that only at one steady velocity.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "checks/describe.hpp"
#include "checks/mitigation.hpp"
#include "checks/motion/motion.hpp"
#include "checks/remedy_words.hpp"
#include "measure/figure_points.hpp"
#include "measure/footsteps.hpp"
#include "measure/standing.hpp"
#include "measure/travel.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

constexpr std::string_view travelling = "travelling";
constexpr std::string_view in_place = "in-place";

/// In heights a second. Below it, a clip that plays in place is meant to stand still.
constexpr double least_ground_speed = 0.05;
/// Even a slow walk has each foot alone on the floor for over this share of its stand.
constexpr double least_share_alone = 0.25;
/// Two slides, or a slide and the travel, lie along one line from this cosine up.
constexpr double least_aligned_cosine = 0.9;

Snapshot rest_snapshot(const ClipRun& run) {
  Snapshot rest = run.snapshot();
  rest.take(Player(run.rig, nullptr).pose(0, run.facts.rest_pose_held()));
  return rest;
}

/// Whether every step slides the same way along the travel, so that the root is at fault and not a foot.
bool has_wrong_stride(const Gait& gait, const Vec3& slid) {
  const auto cosine = [](const Vec3& a, const Vec3& b) {
    return glm::dot(a, b) / (glm::length(a) * glm::length(b));
  };
  return gait.root != no_id && gait.steps.size() > 1 &&
         std::abs(cosine(slid, gait.travel)) >= least_aligned_cosine &&
         std::ranges::all_of(gait.steps, [&](const Footstep& step) {
           return cosine(step.farthest().slid, slid) >= least_aligned_cosine;
         });
}

bool has_ground_speed(const Figure& figure, const Gait& gait) {
  return glm::length(gait.ground_velocity) > least_ground_speed * figure.height;
}

/// Whether two feet take turns: each stands for a good part of its time without the other.
bool feet_take_turns(const Gait& gait) {
  std::map<NodeId, std::set<std::size_t>> frames_by_foot;
  for (const Footstep& step : gait.steps) {
    for (const Footstep::Moment& moment : step.moments) {
      if (step.is_on_sole) frames_by_foot[step.foot].insert(moment.frame_index);
    }
  }
  const auto mostly_apart = [](const std::set<std::size_t>& own, const std::set<std::size_t>& other) {
    const auto alone = std::ranges::count_if(own, [&](std::size_t frame) { return !other.contains(frame); });
    return static_cast<double>(alone) >= least_share_alone * static_cast<double>(own.size());
  };
  return std::ranges::any_of(frames_by_foot, [&](const auto& a) {
    return std::ranges::any_of(frames_by_foot, [&](const auto& b) {
      return mostly_apart(a.second, b.second) && mostly_apart(b.second, a.second);
    });
  });
}

/// In a walk in place, the ground runs by and the feet take turns on it. A foot that glides into a stance,
/// or a hand that swings at the floor's level, is going nowhere.
bool goes_somewhere(const Figure& figure, const Gait& gait) {
  return gait.root != no_id || (has_ground_speed(figure, gait) && feet_take_turns(gait));
}

class FootSlide final : public ClipCheck {
 public:
  FootSlide(ClipRun& run, const Limits& limits) : run_(run), limits_(limits), rest_(rest_snapshot(run)) {
    if (!run.facts.has_geometry()) return;
    for (const Figure& figure : run.facts.figures().all) {
      if (figure.is_sunk || !may_touch_floor(run.rig, figure, *run.clip)) continue;
      walkers_.push_back({figure, Footsteps(run, figure, rest_)});
    }
  }

  void observe(Frame& frame) override {
    for (Walker& walker : walkers_) walker.footsteps.observe(frame);
  }

  Outcome finish() override {
    if (!run_.facts.has_geometry()) {
      return {{}, for_want_of_a_mesh(run_.rig, "no mesh, so it has no soles")};
    }
    const ClipEnds ends(run_);
    Outcome outcome{.skipped_because = "nothing that moves stands on the floor"};
    for (const Walker& walker : walkers_) {
      const Gait gait = walker.footsteps.gait(ends);
      if (!gait.steps.empty()) outcome.skipped_because.clear();
      judge(walker.figure, gait, outcome.findings);
    }
    return outcome;
  }

 private:
  struct Walker {
    const Figure& figure;
    Footsteps footsteps;
  };
  struct FootFault {
    const Footstep* worst = nullptr;
    std::vector<FrameRange> frames;
  };

  [[nodiscard]] double most_slide(const Figure& figure, const Gait& gait) const {
    return limits_.at(gait.root != no_id ? "slide" : "in_place") * figure.height;
  }

  void judge(const Figure& figure, const Gait& gait, std::vector<Finding>& findings) const {
    const auto length_of = [](const Footstep& step) { return glm::length(step.farthest().slid); };
    const auto gravity_of = [&](const Footstep& step) { return std::pair(step.is_on_sole, length_of(step)); };
    std::map<NodeId, FootFault> faults;
    for (const Footstep& step : gait.steps) {
      if (!(length_of(step) > most_slide(figure, gait))) continue;
      FootFault& fault = faults[step.foot];
      if (fault.worst == nullptr || gravity_of(step) > gravity_of(*fault.worst)) fault.worst = &step;
      for (const Footstep::Moment& moment : step.moments) {
        fault.frames.push_back(
            {run_.timeline.frame(moment.from_index), run_.timeline.frame(moment.frame_index)});
      }
    }
    for (auto& [foot, fault] : faults) {
      Finding& found = findings.emplace_back(finding_of(figure, gait, *fault.worst));
      found.frames = std::move(fault.frames);
      merge_frames(found.frames);
    }
  }

  [[nodiscard]] Finding finding_of(const Figure& figure, const Gait& gait, const Footstep& step) const {
    using enum Remedy::Kind;
    const bool travels = gait.root != no_id;
    const Footstep::Moment& worst = step.farthest();
    Finding found =
        new_finding(run_, travels ? travelling : in_place, {ScaleSource::Type::node, step.foot}, step.foot);
    found.worst_frame = run_.timeline.frame(worst.frame_index);
    found.value = glm::length(worst.slid);
    found.limit = most_slide(figure, gait);
    found.unit = "length";
    found.displacement = found.value / figure.height;
    found.headline =
        fmt::format("{} slides by {} while it stands on the floor", found.cause, rounded(found.value));
    found.add(Detail::Kind::frames,
              fmt::format("frames {} and {}", run_.timeline.frame(step.moments.front().from_index),
                          found.worst_frame));
    if (has_ground_speed(figure, gait)) {
      found.add(Detail::Kind::remark,
                fmt::format("it slides even if the game moves the figure by {} a second",
                            rounded(glm::length(gait.ground_velocity))));
    }
    if (step.foot == common_ancestor(run_.facts, figure)) {
      mitigate(found, {Severity::note, "that is the whole body, which has no feet to step with"});
    }
    if (!step.is_on_sole) mitigate(found, {Severity::note, "it only trails there, and is no sole"});
    if (!goes_somewhere(figure, gait)) {
      mitigate(found,
               {Severity::note, "the figure does not travel, and no two feet take turns as in a walk"});
    }
    std::vector<Remedy> remedies;
    if (has_wrong_stride(gait, worst.slid)) {
      remedies.push_back(
          {.kind = match_stride, .node = run_.rig.nodes[gait.root].name, .amount = -worst.slid});
    }
    remedies.push_back({has_ground_speed(figure, gait) ? steady_foot : plant_foot, found.cause});
    remedies.push_back({waive, found.cause});
    set_remedies(found, run_.rig, std::move(remedies));
    return found;
  }

  const ClipRun& run_;
  const Limits& limits_;
  Snapshot rest_;
  std::vector<Walker> walkers_;
};

/// How far the finding's foot is from where it landed, on each frame on which it stands.
std::map<double, Vec3> slides_by_time_s(const ClipRun& run, const Finding& finding) {
  std::map<double, Vec3> slid_by_time_s;
  if (const Figure* figure = run.facts.figures().of(finding.node_id)) {
    Snapshot rest = rest_snapshot(run);
    Footsteps footsteps(run, *figure, rest);
    Frame frame(run);
    for (std::size_t index = 0; index < run.timeline.size(); ++index) {
      frame.seek(index);
      footsteps.observe(frame);
    }
    for (const Footstep& step : footsteps.gait(ClipEnds(run)).steps) {
      for (const Footstep::Moment& moment : step.moments) {
        if (step.foot == finding.node_id) {
          slid_by_time_s[run.timeline.time_s(moment.frame_index)] = moment.slid;
        }
      }
    }
  }
  return slid_by_time_s;
}

Gauge slide_gauge(const ClipRun& run, const Limits& /*limits*/, const Finding& finding) {
  return {"Slide of " + finding.node, [slid_by_time_s = slides_by_time_s(run, finding)](Frame& frame) {
            const auto slid = slid_by_time_s.find(frame.time_s());
            return slid == slid_by_time_s.end() ? 0 : glm::length(slid->second);
          }};
}

SecondPose foot_held_in_place(const ClipRun& run, const Finding& finding) {
  std::vector<bool> in_foot(run.rig.nodes.size());
  if (finding.node_id < in_foot.size()) in_foot[finding.node_id] = true;
  mark_descendants(run.rig, in_foot);
  return {"Where it landed",
          [&run, slid_by_time_s = slides_by_time_s(run, finding), in_foot](double time_s, Snapshot& out) {
            Pose pose = run.player.pose(time_s, run.as_played());
            const auto slid = slid_by_time_s.find(time_s);
            for (NodeId node = 0; slid != slid_by_time_s.end() && node < in_foot.size(); ++node) {
              if (in_foot[node]) redraw_node(pose, node, Affine{Mat3{1.0}, -slid->second} * pose.drawn(node));
            }
            out.take(pose);
          }};
}

/// In place, the ground's speed is only inferred. Well-made public walks stray from it by up to 6%.
constexpr std::array slide_limits{
    Limit{"slide", 0.03, "with root motion, the share of the height that a foot may slide in one contact"},
    Limit{"in_place", 0.07, "the same in a clip that plays in place; unless set, at least slide", "slide"},
};

}  // namespace

extern const Check foot_slide_check{
    .id = "foot-slide",
    .summary = "A foot moves along the floor while it stands on it.",
    .what =
        "How far a part slides in one stay on the floor, in the file's units. Any part counts, so no feet "
        "need be named. With root motion it should hold still. In a clip that plays in place, all standing "
        "parts should move at one steady velocity, and the value is how far one strays from that. Only the "
        "stillest spot of a sole counts, so rolling and turning on the spot are no slide. Where the figure "
        "neither travels nor walks in place, a slide is only a note.",
    .why = "A character whose feet slip has no weight, and seems to skate over the level.",
    .fix =
        "Match the root's travel to the stride, or pin the foot with IK while it is down. In place, give the "
        "standing feet linear keys at one speed. Waive a slide that is meant, such as a skid.",
    .limits = slide_limits,
    .kinds = {{.name = travelling,
               .meaning = "the root travels, and a standing part does not hold still",
               .second_pose = foot_held_in_place,
               .gauge = slide_gauge},
              {.name = in_place,
               .meaning = "the clip plays in place, and a standing part strays from the steady velocity",
               .second_pose = foot_held_in_place,
               .gauge = slide_gauge}},
    .group = &motion_group,
    .start = start_check<FootSlide>};

}  // namespace riglint
