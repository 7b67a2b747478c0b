#include "checks/shear/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "checks/mitigation.hpp"
#include "checks/shear/shear_finding.hpp"
#include "checks/warn_and_error.hpp"
#include "measure/displacement.hpp"
#include "simulate/hierarchy.hpp"

namespace riglint {
namespace {

/// Where the worst angle cannot be seen, a lesser one on a larger part may be. So many more frames are tried.
constexpr std::size_t frames_looked_at = 4;

/// A stretch along a diagonal is meant, which the finding already says, and needs no excuse beside that.
std::string_view excuse_words(const SkewCause& cause) {
  constexpr std::string_view words[] = {"", "a part that spins under a steady scale is drawn in perspective",
                                        "it is appearing, vanishing or flipping in this clip",
                                        "little or nothing of it is seen", "it moves no geometry"};
  return cause.kind == SkewKind::directional ? "" : words[static_cast<int>(cause.excuse)];
}

bool follows(const Part& part, NodeId node) {
  return part.joints.empty() ? part.node == node : std::ranges::count(part.joints, node, &Joint::node) > 0;
}

/// Keeps the node's origin and the lengths of its axes, and turns those to the nearest square set.
void square(Pose& pose, NodeId node) {
  Affine& world = pose.nodes[node].world;
  const Affine before = world;
  world.linear = squared_axes(before.linear);
  if (pose.passes.empty()) return;
  if (const auto node_from_world = inverse(before)) {
    pose.after_passes[node] = pose.after_passes[node] * *node_from_world * world;
  }
}

/// Each node's worst frame, from the top of the hierarchy, where parts are large; then the middle of the
/// skew.
std::vector<int> other_frames(const SkewCause& cause, const Finding& finding) {
  std::vector<int> frames;
  const auto add = [&](int frame, std::size_t most) {
    if (frames.size() < most && frame != finding.worst_frame && std::ranges::count(frames, frame) == 0) {
      frames.push_back(frame);
    }
  };
  for (const SkewedNode* skewed : cause.nodes) add(skewed->worst_frame, frames_looked_at - 1);
  const FrameRange longest =
      std::ranges::max(finding.frames, {}, [](const FrameRange& range) { return range.last - range.first; });
  add(longest.first + (longest.last - longest.first) / 2, frames_looked_at);
  return frames;
}

}  // namespace

ShearJudge::ShearJudge(const ClipRun& run, const Player& player, const Limits& limits, const Pops& pops)
    : run_(run),
      limits_(limits),
      pops_(pops),
      error_deg_(limits.at("error")),
      warn_deg_(warn_limit(limits)),
      played_(run.facts, player),
      squared_(run.facts, player) {}

template <typename Holds>
bool ShearJudge::all_errors(const SkewCause& cause, Holds holds) const {
  return std::ranges::all_of(cause.nodes, [&](const SkewedNode* skewed) {
    return skewed->worst.skew_deg <= error_deg_ || holds(*skewed);
  });
}

/// A flat wing or leaf is turned away from the viewer by thinning its first bone, and the rest of the same
/// mesh is meant to thin with it. A squash differs in that it keeps its area.
bool ShearJudge::is_foreshortened(const SkewedNode& skewed) const {
  const Blame& blame = skewed.worst;
  const Vec3 share = share_of_rest(skewed.culprit_scale, run_.rig.nodes[blame.culprit].rest_scale());
  return std::abs(share.x * share.y * share.z) < limits_.at("foreshortening") &&
         std::ranges::all_of(run_.rig.parts, [&](const Part& part) {
           return !follows(part, blame.node) || follows(part, blame.culprit);
         });
}

/// The frames of an impact are drawn to be felt, and are gone before they can be read. A clip that is skewed
/// throughout is a pose, however short.
bool ShearJudge::is_brief(const Finding& finding) const {
  if (run_.clip == nullptr) return false;
  const auto length_of = [](const FrameRange& range) { return range.last - range.first + 1; };
  const int longest = length_of(std::ranges::max(finding.frames, {}, length_of));
  return std::cmp_less(longest, run_.timeline.size()) &&
         longest * run_.clip->fps <= limits_.at("brief_frames") * run_.timeline.fps();
}

bool ShearJudge::repeats_rest_pose(const SkewCause& cause) {
  // A part that is swapped in or scaled up is seen here as it is not at rest.
  if (run_.clip == nullptr || run_.facts.has_swappable_parts() ||
      cause.source.type != ScaleSource::Type::node || run_.may_scale(cause.source.index) ||
      !run_.facts.hidden_at_rest().empty()) {
    return false;
  }
  if (!rest_pose_) rest_pose_ = Player(run_.rig, nullptr).pose(0, run_.facts.rest_pose_held());
  return std::ranges::all_of(cause.nodes, [&](const SkewedNode* skewed) {
    return std::abs(skewed->worst.whole_deg - skew_deg(rest_pose_->nodes[skewed->worst.node].world.linear)) <=
           skew_noise_deg;
  });
}

void ShearJudge::play(int frame) {
  if (played_frame_ != frame) {
    played_.take(run_.timeline.time_s(run_.timeline.index_of(frame)), run_.as_played());
  }
  played_frame_ = frame;
}

std::optional<double> ShearJudge::displacement_on(int frame, const SkewCause& cause) {
  if (!run_.facts.has_geometry()) return std::nullopt;
  if (cause.excuse == Excuse::no_geometry) return 0;
  play(frame);
  Pose pose = played_.pose();
  for (const SkewedNode* skewed : cause.nodes) square(pose, skewed->worst.node);
  squared_.take(pose);
  return displacement(played_, squared_).value_or(Displacement{}).share_of_height;
}

void ShearJudge::look_at(const SkewCause& cause, Finding& finding) {
  finding.displacement = displacement_on(finding.worst_frame, cause);
  const auto is_seen_in_full = [&] {
    return by_sight(finding.displacement).at_most >= mitigated_severity(finding);
  };
  const int most_skewed = finding.worst_frame;
  for (const int frame : is_seen_in_full() ? std::vector<int>() : other_frames(cause, finding)) {
    const std::optional<double> moved = displacement_on(frame, cause);
    if (by_sight(moved).at_most <= by_sight(finding.displacement).at_most) continue;
    finding.displacement = moved;
    finding.worst_frame = frame;
    if (is_seen_in_full()) break;
  }
  if (finding.worst_frame != most_skewed) {
    finding.add(Detail::Kind::most_seen, fmt::format("frame {}", finding.worst_frame));
  }

  // What a socket will carry is not here to be measured, so its angle speaks for it.
  Mitigation seen = by_sight(finding.displacement);
  for (const SkewedNode* skewed : cause.nodes) {
    if (!run_.facts.is_socket(skewed->worst.node)) continue;
    seen.at_most =
        std::max(seen.at_most, skewed->worst.skew_deg > error_deg_ ? Severity::error : Severity::warning);
  }
  mitigate(finding, seen);
}

Finding ShearJudge::judge(const SkewCause& cause) {
  const RigFacts& facts = run_.facts;
  Finding finding = shear_finding(run_, cause, pops_);
  finding.severity = finding.value > error_deg_ ? Severity::error : Severity::warning;
  if (cause.excuse != Excuse::none || is_meant(cause.kind)) {
    mitigate(finding, {.at_most = Severity::note, .because = excuse_words(cause), .is_firm = true});
  }
  if (finding.severity == Severity::error &&
      all_errors(cause, [&](const SkewedNode& skewed) { return is_foreshortened(skewed); })) {
    mitigate(finding, {.at_most = Severity::warning, .is_firm = true});
    finding.add(Detail::Kind::remark, "it may be one mesh foreshortened on purpose");
  }
  const bool is_error = finding.severity == Severity::error;
  finding.limit = is_error ? error_deg_ : warn_deg_;

  if (std::ranges::all_of(cause.nodes, [&](const SkewedNode* skewed) {
        return facts.moves_only_scenery(skewed->worst.node);
      })) {
    mitigate(finding, {Severity::note, "it skews only scenery"});
  }
  if (finding.value <= error_deg_ && is_brief(finding)) {
    mitigate(finding, {Severity::note, "it is gone again within a few frames"});
  }
  if (is_squash_control(run_, cause)) {
    if (keeps_shear(facts.engine(), run_.rig)) {
      mitigate(finding,
               {Severity::note,
                "the cause has no geometry of its own, and the engine draws this squash as the file has it"});
    }
    mitigate(finding,
             {Severity::warning, "the cause has no geometry of its own, so this squash may be meant"});
  }
  if (is_error &&
      all_errors(cause, [&](const SkewedNode& skewed) { return pops_.in_clip(skewed.worst.node); })) {
    mitigate(finding, {Severity::warning, "the part pops in or out in this clip"});
  }
  const auto is_weighted = [&](const SkewedNode& skewed) {
    return !facts.holds_rigidly(skewed.worst.node) && !facts.is_socket(skewed.worst.node);
  };
  if (limits_.at("weighted_error") == 0 && facts.has_geometry() && all_errors(cause, is_weighted)) {
    mitigate(finding, {Severity::warning, "it is within a weighted mesh, which is often drawn so"});
  }
  look_at(cause, finding);
  return finding;
}

}  // namespace riglint
