// A sudden move is no fault: a one-frame pose is how squash is animated. So this names only two jumps whose
// cause can be read from the keys, and which nobody means.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <memory>

#include "checks/check.hpp"
#include "checks/describe.hpp"
#include "checks/mitigation.hpp"
#include "checks/remedy_words.hpp"
#include "measure/displacement.hpp"
#include "measure/euler_wraps.hpp"
#include "measure/jumps.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// The same clip, with the angles of one node running on.
class UnwrappedClip {
 public:
  UnwrappedClip(const ClipRun& run, NodeId node)
      : clip_(unwrapped_at(*run.clip, node)), player_(run.rig, &clip_) {}
  UnwrappedClip(const UnwrappedClip&) = delete;
  UnwrappedClip& operator=(const UnwrappedClip&) = delete;

  [[nodiscard]] Pose pose(double time_s) const { return player_.pose(time_s); }

 private:
  static Clip unwrapped_at(Clip clip, NodeId node) {
    for_each_track_list(clip, [&](std::vector<Track>& tracks) {
      for (Track& track : tracks) {
        if (track.target == node) track = unwrapped(track, find_wraps(track));
      }
    });
    return clip;
  }

  Clip clip_;
  Player player_;
};

/// A wrap, in the time of its clip.
struct LongWay {
  double from_s = 0;
  double to_s = 0;
  double swing_deg = 0;
  double shown_s = 0;  // the moment nearest to its middle that is drawn
};

class Pop final : public ClipCheck {
 public:
  Pop(const ClipRun& run, const Limits& limits) : run_(run), limits_(limits) {}

  void observe(Frame& /*frame*/) override {}
  [[nodiscard]] bool needs_rigid_frames(double /*most_skew_deg*/) const override { return false; }

  Outcome finish() override {
    Outcome outcome;
    for (const RestFrame& frame : find_rest_frames(run_, {limits_.at("jump"), limits_.at("jump_ratio")})) {
      outcome.findings.push_back(rest_frame_finding(frame));
    }
    for (const auto& [node, ways] : long_ways()) outcome.findings.push_back(wrap_finding(node, ways));
    return outcome;
  }

 private:
  [[nodiscard]] int frame_at(double time_s) const {
    return static_cast<int>(
        std::lround(std::clamp(time_s, run_.clip->start_s, run_.clip->end_s) * run_.timeline.fps()));
  }

  [[nodiscard]] Finding rest_frame_finding(const RestFrame& frame) const {
    Finding found = new_finding(run_, "rest-frame", {ScaleSource::Type::node, frame.cause}, frame.node);
    found.worst_frame = frame_at(first_key_s(*run_.clip));
    found.frames = {{found.worst_frame, run_.timeline.frame(frame.next_index)}};
    found.value = frame.share_of_height;
    found.limit = limits_.at("jump");
    found.unit = "share";
    found.headline = fmt::format("frame {} is the rest pose, so {} jumps as the clip starts",
                                 found.worst_frame, found.cause);
    if (run_.facts.has_geometry()) {
      found.displacement = found.value;
    } else {
      found.add(Detail::Kind::evidence,
                fmt::format("the jump is {:.1f}% of the skeleton's height", 100 * found.value));
    }
    set_remedies(found, run_.rig,
                 {{.kind = Remedy::Kind::drop_first_frame, .node = found.cause, .frame = found.worst_frame}});
    return found;
  }

  /// Importers sample a clip on its frames, and blend those by the shorter arc. A runtime plays the keys.
  [[nodiscard]] std::optional<double> shown_between(double from_s, double to_s) const {
    const Clip& clip = *run_.clip;
    const double middle_s = std::clamp((from_s + to_s) / 2, clip.start_s, clip.end_s);
    const double shown_s = brings_its_runtime(run_.rig)
                               ? middle_s
                               : std::round(middle_s * run_.timeline.fps()) / run_.timeline.fps();
    const double margin_s = (to_s - from_s) / 20;
    if (shown_s < from_s + margin_s || shown_s > to_s - margin_s) return std::nullopt;
    return shown_s;
  }

  [[nodiscard]] std::map<NodeId, std::vector<LongWay>> long_ways() const {
    std::map<NodeId, std::vector<LongWay>> by_node;
    if (run_.clip->mixed_from) return by_node;
    for_each_track_list(*run_.clip, [&](const std::vector<Track>& tracks) {
      for (const Track& track : tracks) {
        for (const EulerWrap& wrap : find_wraps(track)) {
          const double from_s = track.curve.times_s[wrap.key];
          const double to_s = track.curve.times_s[wrap.key + 1];
          const std::optional<double> shown_s = shown_between(from_s, to_s);
          if (!shown_s || std::abs(wrap.swing_deg) <= limits_.at("swing")) continue;
          by_node[track.target].push_back({from_s, to_s, std::abs(wrap.swing_deg), *shown_s});
        }
      }
    });
    return by_node;
  }

  [[nodiscard]] Finding wrap_finding(NodeId node, const std::vector<LongWay>& ways) const {
    Finding found = new_finding(run_, "wrap", {ScaleSource::Type::node, node}, node);
    const UnwrappedClip meant(run_, node);
    Snapshot played = run_.snapshot();
    Snapshot short_way = run_.snapshot();
    const LongWay* worst = &ways.front();
    for (const LongWay& way : ways) {
      found.frames.push_back({frame_at(way.from_s), frame_at(way.to_s)});
      played.take(way.shown_s, run_.as_played());
      short_way.take(meant.pose(way.shown_s));
      const std::optional<Displacement> apart = displacement(played, short_way);
      if (!apart || (found.displacement && apart->share_of_height <= *found.displacement)) continue;
      found.displacement = apart->share_of_height;
      worst = &way;
    }
    merge_frames(found.frames);
    found.severity = Severity::error;
    found.worst_frame = frame_at(worst->shown_s);
    found.value = worst->swing_deg;
    found.limit = limits_.at("swing");
    found.unit = "degrees";
    found.headline = fmt::format("the rotation keys of {} wrap round, so it swings {}° the long way",
                                 found.cause, rounded(found.value));
    found.add(Detail::Kind::frames,
              fmt::format("frames {} and {}", frame_at(worst->from_s), frame_at(worst->to_s)));
    mitigate(found, found.displacement ? by_sight(found.displacement)
                                       : Mitigation{Severity::warning, "there is no mesh to show it"});
    set_remedies(found, run_.rig,
                 {{.kind = Remedy::Kind::unwrap_keys, .node = found.cause, .frame = frame_at(worst->to_s)}});
    return found;
  }

  const ClipRun& run_;
  const Limits& limits_;
};

SecondPose pose_after_rest_frame(const ClipRun& run, const Finding& /*finding*/) {
  const double next_s = first_key_s(*run.clip) + 1 / run.clip->fps + key_rounding_s;
  return {"Next frame", [&run, next_s](double time_s, Snapshot& out) {
            out.take(std::max(time_s, next_s), run.as_played());
          }};
}

SecondPose pose_by_short_way(const ClipRun& run, const Finding& finding) {
  return {"The short way", [meant = std::make_shared<UnwrappedClip>(run, finding.node_id)](
                               double time_s, Snapshot& out) { out.take(meant->pose(time_s)); }};
}

constexpr std::array pop_limits{
    Limit{"jump", RestFrameLimits{}.least_share,
          "share of the height by which a clip may jump out of the rest pose"},
    Limit{"jump_ratio", RestFrameLimits{}.least_ratio,
          "times by which that step may exceed each of the next four"},
    Limit{"swing", least_wrap_deg,
          "degrees by which wrapped keys may swing a joint; less than 270 is never a wrap"}};

}  // namespace

extern const Check pop_check{
    .id = "pop",
    .summary = "A clip starts with a stray rest frame, or its Euler keys wrap round.",
    .what =
        "Two jumps that nobody means. One is a first frame in the rest pose, whose step dwarfs the next "
        "ones, in a clip that does not end back at rest. The other is a pair of Euler keys that would run on "
        "smoothly but for 360°. A sudden move alone is no pop, and nor is a spin.",
    .why =
        "The figure flashes into its T-pose each time that the clip starts, or a limb whirls round for a "
        "frame or two.",
    .fix =
        "Leave the rest frame out of the exported range. Run an Euler filter over wrapped curves: it is in "
        "the Graph Editor of Blender and Maya. `riglint fix` replaces the frame, and unwraps the keys.",
    .limits = pop_limits,
    .kinds = {{.name = "rest-frame",
               .meaning = "the first frame is the rest pose, and the clip carries on from elsewhere",
               .second_pose = pose_after_rest_frame,
               .repair = RepairKind::rest_frame},
              {.name = "wrap",
               .meaning = "an angle is cut at a whole turn, so the joint goes the long way between two keys",
               .second_pose = pose_by_short_way,
               .repair = RepairKind::wrap}},
    .start = start_check<Pop>};

}  // namespace riglint
