#include "checks/engine/left_over.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include "checks/describe.hpp"
#include "checks/remedy_words.hpp"
#include "measure/another_pose.hpp"
#include "measure/displacement.hpp"
#include "measure/find_cause.hpp"
#include "measure/frame.hpp"
#include "simulate/keys.hpp"

namespace riglint {
namespace {

/// Trying every clip after every other would take the square of their number. Those that end farthest from
/// rest are tried.
constexpr std::size_t endings_tried = 8;

using ScalesByNode = std::map<NodeId, Vec3>;

/// What one clip leaves on one figure.
struct Ending {
  std::size_t clip = 0;
  const Figure* figure = nullptr;
  ScalesByNode scales;
  bool ends_as_it_began = false;  // at rest scale
};

std::vector<bool> nodes_with_scale_track(const Rig& rig, const Clip& clip) {
  std::vector<bool> has_track(rig.nodes.size());
  const auto mark = [&](const std::vector<Track>& tracks) {
    for (const Track& track : tracks) {
      if (track.property == Property::scale) has_track[track.target] = true;
    }
  };
  mark(clip.tracks);
  for (const Layer& layer : clip.layers) mark(layer.tracks);
  return has_track;
}

/// From the keys alone.
ScalesByNode scales_left_by(const RigFacts& facts, const Clip& clip) {
  const Rig& rig = facts.rig();
  Channels values;
  set_rest_values(rig, values);
  apply_keys(rig, clip, clip.end_s, values);
  ScalesByNode left;
  for (NodeId id = 0; id < rig.nodes.size(); ++id) {
    const Vec3& scale = values.nodes[id].scale;
    if (facts.moves_geometry(id) && is_off_rest(scale, rig.nodes[id].rest.scale) &&
        is_off_rest(scale, rig.nodes[id].rest_scale())) {
      left[id] = scale;
    }
  }
  return left;
}

ScalesByNode without_keyed(ScalesByNode scales, const std::vector<bool>& has_track) {
  std::erase_if(scales, [&](const auto& entry) { return has_track[entry.first]; });
  return scales;
}

void pose_with(const ClipRun& run, const ScalesByNode& left, double time_s, Snapshot& out) {
  Channels values;
  values.nodes.resize(run.rig.nodes.size());
  std::vector<ScaleSource> held;
  for (const auto& [node, scale] : left) {
    values.nodes[node].scale = scale;
    held.push_back({ScaleSource::Type::node, node});
  }
  out.take(time_s, Held::as_in(values, std::move(held)));
}

/// A figure that has fallen, or has shrunk to nothing, goes on to no other clip.
bool is_standing(Frame& end, const Figure& figure, const Rig& rig) {
  const auto height_in = [&](Snapshot& snapshot) {
    const Box box = snapshot.bounds(figure.parts);
    return box.empty() ? 0 : std::abs(glm::dot(box.high - box.low, rig.up));
  };
  return height_in(end.at_rest_scale()) >= (1 - another_pose_share) * figure.height &&
         !is_popping(height_in(end.played()), figure.height);
}

std::vector<Ending> endings_of(const RigRun& rig_run, std::size_t clip) {
  const RigFacts& facts = rig_run.facts;
  std::map<const Figure*, ScalesByNode> by_figure;
  for (const auto& entry : scales_left_by(facts, facts.rig().clips[clip])) {
    const Figure* figure = facts.figures().of(entry.first);
    if (figure != nullptr && !figure->is_scenery) by_figure[figure].insert(entry);
  }
  if (by_figure.empty()) return {};
  const ClipRun run(facts, clip, rig_run.fps, rig_run.pool);
  Frame first(run);
  Frame last(run);
  first.seek(0);
  last.seek(run.timeline.size() - 1);
  Snapshot scratch = run.snapshot();
  std::vector<Ending> endings;
  for (auto& [figure, scales] : by_figure) {
    if (!is_standing(last, *figure, run.rig)) continue;
    endings.push_back({clip, figure, std::move(scales),
                       !is_another_pose(first.at_rest_scale(), last.at_rest_scale(), *figure, scratch)});
  }
  return endings;
}

/// Those that leave something in this clip, with only that; the farthest from rest first.
std::vector<Ending> endings_before(const Rig& rig, std::size_t clip, const std::vector<Ending>& all) {
  const std::vector<bool> has_track = nodes_with_scale_track(rig, rig.clips[clip]);
  std::vector<std::pair<double, const Ending*>> ranked;
  for (const Ending& ending : all) {
    double most = 0;
    for (const auto& [node, scale] : ending.scales) {
      if (has_track[node]) continue;
      most = std::max(most, largest(glm::abs(glm::abs(scale) - glm::abs(rig.nodes[node].rest.scale))) /
                                std::max(largest(glm::abs(rig.nodes[node].rest.scale)), hiding_scale));
    }
    if (most > 0) ranked.emplace_back(-most, &ending);
  }
  std::ranges::sort(ranked);
  ranked.resize(std::min(ranked.size(), endings_tried));
  std::vector<Ending> endings;
  for (const auto& entry : ranked) {
    endings.push_back(*entry.second);
    endings.back().scales = without_keyed(entry.second->scales, has_track);
  }
  return endings;
}

/// One clip, played after others.
class NextClip {
 public:
  NextClip(const RigRun& rig_run, std::size_t clip)
      : rig_run_(rig_run),
        run_(rig_run.facts, clip, rig_run.fps, rig_run.pool),
        frame_(run_),
        trial_(run_.snapshot()) {}

  std::optional<Finding> worst_after(const std::vector<Ending>& endings, double limit_share) {
    const Ending* worst = worst_on_first_frame(endings);
    if (worst == nullptr) return std::nullopt;
    Displacement most;
    std::size_t worst_index = 0;
    std::vector<FrameRange> frames;
    for (std::size_t index = 0; index < run_.timeline.size(); ++index) {
      frame_.seek(index);
      const Displacement gap = gap_with(worst->scales, *worst->figure);
      if (gap.share_of_height > limit_share) add_frame(frames, frame_.number());
      if (gap.share_of_height <= most.share_of_height) continue;
      most = gap;
      worst_index = index;
    }
    if (frames.empty()) return std::nullopt;
    frame_.seek(worst_index);
    Finding finding = describe(*worst, most);
    finding.frames = std::move(frames);
    finding.limit = limit_share;
    return finding;
  }

 private:
  Displacement gap_with(const ScalesByNode& left, const Figure& figure) {
    pose_with(run_, left, frame_.time_s(), trial_);
    return displacement(frame_.played(), trial_, figure);
  }

  /// A landing or a getting up ends in another pose than it began in, but in the one that this clip takes up.
  bool leads_here(const Ending& ending) {
    if (ending.ends_as_it_began) return true;
    const ClipRun before(run_.facts, ending.clip, rig_run_.fps, rig_run_.pool);
    Frame end(before);
    end.seek(before.timeline.size() - 1);
    return !is_another_pose(frame_.at_rest_scale(), end.at_rest_scale(), *ending.figure, trial_);
  }

  const Ending* worst_on_first_frame(const std::vector<Ending>& endings) {
    frame_.seek(0);
    const Ending* worst = nullptr;
    double most = 0;
    for (const Ending& ending : endings) {
      const double share = gap_with(ending.scales, *ending.figure).share_of_height;
      if ((worst != nullptr && share <= most) || !leads_here(ending)) continue;
      worst = &ending;
      most = share;
    }
    return worst;
  }

  ScaleSource cause_of(const Ending& ending) {
    std::vector<ScaleSource> nodes;
    for (const auto& entry : ending.scales) nodes.push_back({ScaleSource::Type::node, entry.first});
    return most_to_blame(nodes, [&](const std::vector<ScaleSource>& group) {
      ScalesByNode others = ending.scales;
      ScalesByNode alone;
      for (const ScaleSource source : group) alone.insert(others.extract(source.index));
      return gap_with(alone, *ending.figure).share_of_height -
             gap_with(others, *ending.figure).share_of_height;
    });
  }

  Finding describe(const Ending& ending, const Displacement& gap) {
    const ScaleSource cause = cause_of(ending);
    Finding finding = new_finding(run_, "left-over", cause, gap.node);
    finding.other_clip_index = ending.clip;
    finding.severity = Severity::warning;
    finding.worst_frame = frame_.number();
    finding.value = gap.share_of_height;
    finding.displacement = gap.share_of_height;
    finding.unit = "share";
    for (const auto& entry : ending.scales) {
      if (entry.first != cause.index) finding.affected.push_back(run_.rig.nodes[entry.first].name);
    }
    finding.message =
        fmt::format("{} ends with {} at {}, and {} keeps that through {}, which has no track for it",
                    run_.rig.clips[ending.clip].name, cause_text(finding),
                    vector_text(run_.rig, ending.scales.at(cause.index)), engine_title(run_.facts.engine()),
                    finding.clip);
    set_remedies(finding, run_.rig,
                 {{Remedy::Kind::key_rest_scale, finding.cause, finding.affected},
                  {Remedy::Kind::end_at_rest_scale, finding.cause, finding.affected},
                  {Remedy::Kind::waive, finding.cause}});
    return finding;
  }

  const RigRun& rig_run_;
  ClipRun run_;
  Frame frame_;
  Snapshot trial_;
};

}  // namespace

std::vector<Finding> find_left_overs(const RigRun& run, double limit_share) {
  const Rig& rig = run.facts.rig();
  std::vector<std::vector<Ending>> by_clip(rig.clips.size());
  run.pool.for_each(by_clip.size(), [&](std::size_t clip) { by_clip[clip] = endings_of(run, clip); });
  std::vector<Ending> all;
  for (std::vector<Ending>& endings : by_clip) std::ranges::move(endings, std::back_inserter(all));

  std::vector<std::optional<Finding>> found(run.clips.size());
  run.pool.for_each(found.size(), [&](std::size_t i) {
    const std::vector<Ending> endings = endings_before(rig, run.clips[i], all);
    if (!endings.empty()) found[i] = NextClip(run, run.clips[i]).worst_after(endings, limit_share);
  });
  std::vector<Finding> findings;
  for (std::optional<Finding>& finding : found) {
    if (finding) findings.push_back(std::move(*finding));
  }
  return findings;
}

SecondPose pose_with_left_over(const ClipRun& run, const Finding& finding) {
  const Clip& before = run.rig.clips.at(finding.other_clip_index);
  return {fmt::format("In {}, after {}", engine_title(run.facts.engine()), before.name),
          [&run, left = without_keyed(scales_left_by(run.facts, before),
                                      nodes_with_scale_track(run.rig, *run.clip))](
              double time_s, Snapshot& out) { pose_with(run, left, time_s, out); }};
}

}  // namespace riglint
