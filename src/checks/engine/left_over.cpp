#include "checks/engine/left_over.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "checks/describe.hpp"
#include "checks/engine/import.hpp"
#include "checks/engine/zeroed.hpp"
#include "checks/mitigation.hpp"
#include "checks/remedy_words.hpp"
#include "measure/another_pose.hpp"
#include "measure/displacement.hpp"
#include "measure/excerpt.hpp"
#include "measure/find_cause.hpp"
#include "measure/frame.hpp"
#include "measure/scene_rules.hpp"
#include "rig/subset.hpp"
#include "simulate/godot/import.hpp"
#include "simulate/keys.hpp"

namespace riglint {
namespace {

/// Trying every clip after every other would take the square of their number. So endings are tried this many
/// at a time, those that move the picture most first, until one leaks or the rest are too slight to.
constexpr std::size_t endings_at_a_time = 8;

using ScalesByNode = std::map<NodeId, Vec3>;

/// What one clip leaves on one figure.
struct Ending {
  std::size_t clip = 0;
  ScalesByNode scales;
  bool ends_as_it_began = false;          // at rest scale
  std::map<NodeId, double> shares_moved;  // by each scale alone, on the clip's last frame
};

std::set<NodeId> nodes_with_scale_track(const Clip& clip) {
  std::set<NodeId> keyed;
  const auto mark = [&](const std::vector<Track>& tracks) {
    for (const Track& track : tracks) {
      if (track.property == Property::scale) keyed.insert(track.target);
    }
  };
  mark(clip.tracks);
  for (const Layer& layer : clip.layers) mark(layer.tracks);
  return keyed;
}

/// Those that a clip leaves no other's scale on.
std::set<NodeId> nodes_set_by(const Rig& rig, const Clip& clip, const ImportedTracks& imported) {
  return import_settings_for(rig, &clip) != nullptr ? imported.nodes_of(clip) : nodes_with_scale_track(clip);
}

/// From the keys alone. `at_rest` is scratch for `keyed_scales`.
ScalesByNode scales_left_by(const RigFacts& facts, const Clip& clip, Channels& at_rest) {
  ScalesByNode left = keyed_scales(facts.rig(), clip, clip.end_s, at_rest);
  std::erase_if(left, [&](const auto& entry) {
    const Node& node = facts.rig().nodes[entry.first];
    return !facts.moves_geometry(entry.first) || !is_off_rest(entry.second, node.rest.scale) ||
           !is_off_rest(entry.second, node.rest_scale());
  });
  return left;
}

ScalesByNode without_keyed(ScalesByNode scales, const std::set<NodeId>& keyed) {
  std::erase_if(scales, [&](const auto& entry) { return keyed.contains(entry.first); });
  return scales;
}

Ending numbered_for(const Excerpt& excerpt, const Ending& ending) {
  Ending own{ending.clip, {}, ending.ends_as_it_began};
  for (const auto& [node, scale] : ending.scales) own.scales[excerpt.in_excerpt(node)] = scale;
  return own;
}

const Figure& figure_of(const ClipRun& run, const Ending& ending) {
  return *run.facts.figures().of(ending.scales.begin()->first);
}

std::vector<NodeId> nodes_of(const std::vector<Ending>& endings) {
  std::vector<NodeId> nodes;
  for (const Ending& ending : endings) {
    for (const auto& entry : ending.scales) nodes.push_back(entry.first);
  }
  return nodes;
}

void pose_with(const ClipRun& run, const ScalesByNode& left, double time_s, Snapshot& out) {
  Channels values;
  values.nodes.resize(run.rig.nodes.size());
  std::vector<ScaleSource> held;
  for (const auto& [node, scale] : left) {
    values.nodes[node].scale = scale;
    held.push_back({ScaleSource::Type::node, node});
  }
  out.take(time_s, FrozenScales::as_in(values, std::move(held)));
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

std::vector<Ending> endings_of(const RigRun& rig_run, std::size_t clip, const ScalesByNode& left) {
  std::map<const Figure*, ScalesByNode> by_figure;
  for (const auto& entry : left) {
    const Figure* figure = rig_run.facts.figures().of(entry.first);
    if (figure != nullptr && !figure->is_scenery) by_figure[figure].insert(entry);
  }
  if (by_figure.empty()) return {};
  const DividedClip scene(rig_run.islands, clip, rig_run.fps);
  std::vector<Ending> endings;
  for (auto& [in_scene, scales] : by_figure) {
    Ending ending{clip, std::move(scales)};
    Excerpt played(scene, islands_of(rig_run, nodes_of({ending})), rig_run.pool);
    const ClipRun& run = played.run();
    const Ending own = numbered_for(played, ending);
    const Figure& figure = figure_of(run, own);
    Frame first(run);
    Frame last(run);
    first.seek(0);
    last.seek(run.timeline.size() - 1);
    if (!is_standing(last, figure, run.rig)) continue;
    Snapshot scratch = run.snapshot();
    ending.ends_as_it_began = !is_another_pose(first.at_rest_scale(), last.at_rest_scale(), figure, scratch);
    for (const auto& entry : ending.scales) {
      const NodeId node = played.in_excerpt(entry.first);
      pose_with(run, {{node, run.rig.nodes[node].rest.scale}}, last.time_s(), scratch);
      ending.shares_moved[entry.first] = displacement(last.played(), scratch, figure).share_of_height;
    }
    endings.push_back(std::move(ending));
  }
  return endings;
}

/// About how far an ending moves the picture through any node but these. Nothing where it leaves no other.
std::optional<double> share_left(const Ending& ending, const std::set<NodeId>& keyed) {
  std::optional<double> sum;
  for (const auto& [node, share] : ending.shares_moved) {
    if (!keyed.contains(node)) sum = sum.value_or(0) + share;
  }
  return sum;
}

/// Blender exports each object's action as a clip. One that keys a single loose piece of a figure, such as
/// its hat, is seldom played by itself.
bool keys_one_loose_piece(const RigFacts& facts, const Clip& clip, NodeId cause) {
  if (clip.tracks.empty() || !clip.layers.empty()) return false;
  const NodeId node = clip.tracks.front().target;
  const auto is_its = [&](const Track& track) {
    return track.property != Property::parameter && track.target == node;
  };
  return std::ranges::all_of(clip.tracks, is_its) && node != cause && facts.children(node).empty() &&
         !facts.skins(node);
}

/// One clip, played after others.
class NextClip {
 public:
  NextClip(const RigRun& rig_run, std::size_t clip, const std::vector<Ending>& endings)
      : rig_run_(rig_run),
        islands_(islands_of(rig_run, nodes_of(endings))),
        played_(DividedClip(rig_run.islands, clip, rig_run.fps), islands_, rig_run.pool),
        run_(played_.run()),
        frame_(run_),
        trial_(run_.snapshot()) {
    for (const Ending& ending : endings) endings_.push_back(numbered_for(played_, ending));
  }

  std::optional<Finding> worst(double limit_share) {
    const Ending* worst = worst_on_first_frame();
    if (worst == nullptr) return std::nullopt;
    Displacement most;
    std::size_t worst_index = 0;
    std::vector<FrameRange> frames;
    for (std::size_t index = 0; index < run_.timeline.size(); ++index) {
      frame_.seek(index);
      const Displacement gap = gap_with(worst->scales, figure_of(run_, *worst));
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
    number_as_in_scene(finding, played_);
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
    Excerpt played(DividedClip(rig_run_.islands, ending.clip, rig_run_.fps), islands_, rig_run_.pool);
    const ClipRun& before = played.run();
    Snapshot scratch = before.snapshot();
    Frame end(before);
    end.seek(before.timeline.size() - 1);
    return !is_another_pose(frame_.at_rest_scale(), end.at_rest_scale(), figure_of(run_, ending), scratch);
  }

  const Ending* worst_on_first_frame() {
    frame_.seek(0);
    const Ending* worst = nullptr;
    double most = 0;
    for (const Ending& ending : endings_) {
      const double share = gap_with(ending.scales, figure_of(run_, ending)).share_of_height;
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
      return gap_with(alone, figure_of(run_, ending)).share_of_height -
             gap_with(others, figure_of(run_, ending)).share_of_height;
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
    const std::string& before = rig_run_.facts.rig().clips[ending.clip].name;
    finding.headline = fmt::format("{} carries {} over from the clip {}", engine_title(run_.facts.engine()),
                                   cause_text(finding), before);
    finding.add(Detail::Kind::reason,
                fmt::format("{} ends at {}, and {} has no track for it", before,
                            vector_text(run_.rig, ending.scales.at(cause.index)), finding.clip));
    std::vector<Remedy> remedies{{Remedy::Kind::key_rest_scale, finding.cause, finding.affected},
                                 {Remedy::Kind::end_at_rest_scale, finding.cause, finding.affected},
                                 {Remedy::Kind::waive, finding.cause}};
    if (run_.rig.is_engine_scene()) point_at(finding, run_.clip->place);
    if (run_.rig.origin().program == Program::unity) {
      remedies.insert(remedies.begin() + 1, {Remedy::Kind::write_defaults, finding.cause});
    }
    add_left_over_settings(run_.rig, rig_run_.facts.rig().clips[ending.clip], *run_.clip, cause.index,
                           remedies);
    set_remedies(finding, run_.rig, std::move(remedies));
    return finding;
  }

  const RigRun& rig_run_;
  IslandList islands_;
  Excerpt played_;
  const ClipRun& run_;
  std::vector<Ending> endings_;
  Frame frame_;
  Snapshot trial_;
};

std::optional<Finding> left_over_in(const RigRun& run, std::size_t clip, const std::vector<Ending>& all,
                                    const ImportedTracks& imported, double limit_share) {
  const Rig& rig = run.facts.rig();
  const std::set<NodeId> keyed = nodes_set_by(rig, rig.clips[clip], imported);
  std::vector<std::pair<double, const Ending*>> ranked;  // negated, so that the largest sorts first
  for (const Ending& ending : all) {
    if (!may_leak_into(rig, rig.clips[ending.clip], rig.clips[clip])) continue;
    if (const std::optional<double> share = share_left(ending, keyed)) ranked.emplace_back(-*share, &ending);
  }
  std::ranges::sort(ranked);
  std::optional<Finding> found;
  // Another pose may show a scale more than the ending's own did.
  for (std::size_t at = 0;
       !found && at < ranked.size() && (at == 0 || -ranked[at].first > limit_share / 2);) {
    std::vector<Ending> endings;
    for (; at < ranked.size() && endings.size() < endings_at_a_time; ++at) {
      endings.push_back(*ranked[at].second);
      endings.back().scales = without_keyed(endings.back().scales, keyed);
    }
    found = NextClip(run, clip, endings).worst(limit_share);
  }
  if (found && found->value < least_plain_displacement &&
      keys_one_loose_piece(run.facts, rig.clips[clip], found->cause_id.index)) {
    mitigate(*found, {Severity::note, "the clip moves only one loose piece, as a stray action does"});
  }
  return found;
}

}  // namespace

bool may_leak_into(const Rig& rig, const Clip& before, const Clip& next) {
  if (const ImportSettings* settings = import_settings_for(rig, &before);
      settings != nullptr && settings->tracks_of(Property::scale) == ImportSettings::Tracks::dropped) {
    return false;
  }
  if (!rig.is_engine_scene()) return true;
  // Another player's clips are layers over this one's, and are meant to keep their own scale.
  return next.unkeyed == Unkeyed::left_over && next.owner == before.owner && !is_named_a_death(before);
}

IslandList islands_of(const RigRun& run, const std::vector<NodeId>& nodes) {
  KeptIndices islands;
  for (const NodeId node : nodes) {
    islands.push_back(run.islands.of_node(node));
    islands.push_back(run.islands.of_node(run.facts.figures().of(node)->nodes.front()));
  }
  islands.settle();
  return {islands.begin(), islands.end()};
}

std::vector<Finding> find_left_overs(const RigRun& run, double limit_share) {
  const Rig& rig = run.facts.rig();
  if (rig.is_engine_scene() && std::ranges::count(rig.clips, Unkeyed::left_over, &Clip::unkeyed) == 0) {
    return {};
  }
  if (std::ranges::count(rig.clips, Unkeyed::rest, &Clip::unkeyed) == std::ssize(rig.clips)) return {};
  Channels at_rest;
  set_rest_values(rig, at_rest);
  std::vector<ScalesByNode> left;
  left.reserve(rig.clips.size());
  for (const Clip& clip : rig.clips) left.push_back(scales_left_by(run.facts, clip, at_rest));
  std::vector<std::vector<Ending>> by_clip(rig.clips.size());
  run.pool.for_each(by_clip.size(),
                    [&](std::size_t clip) { by_clip[clip] = endings_of(run, clip, left[clip]); });
  std::vector<Ending> all;
  for (std::vector<Ending>& endings : by_clip) std::ranges::move(endings, std::back_inserter(all));

  const ImportedTracks imported(rig);
  std::vector<std::optional<Finding>> found(run.clips.size());
  run.pool.for_each(found.size(), [&](std::size_t i) {
    found[i] = left_over_in(run, run.clips[i], all, imported, limit_share);
  });
  std::vector<Finding> findings;
  for (std::optional<Finding>& finding : found) {
    if (finding) findings.push_back(std::move(*finding));
  }
  return findings;
}

SecondPose pose_with_left_over(const ClipRun& run, const Finding& finding) {
  if (run.clip->unkeyed == Unkeyed::reset) return pose_with_zeros(run);
  const Clip& before = run.rig.clips.at(finding.other_clip_index);
  Channels at_rest;
  set_rest_values(run.rig, at_rest);
  return {fmt::format("In {}, after {}", engine_title(run.facts.engine()), before.name),
          [&run, left = without_keyed(scales_left_by(run.facts, before, at_rest),
                                      nodes_set_by(run.rig, *run.clip, ImportedTracks(run.rig)))](
              double time_s, Snapshot& out) { pose_with(run, left, time_s, out); }};
}

}  // namespace riglint
