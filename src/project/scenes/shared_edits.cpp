#include "project/scenes/shared_edits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "checks/worsening.hpp"
#include "formats/scenes.hpp"
#include "project/find/shown_paths.hpp"
#include "project/git/renames.hpp"
#include "project/prepare.hpp"
#include "project/scenes/instances.hpp"
#include "project/scenes/lint_scene.hpp"
#include "repair/proof/proof.hpp"

namespace riglint {
namespace {

/// Less than this share of the height is rounding.
constexpr double unmoved_share = 1e-3;

/// Even those that the configuration excludes, which an edit would change all the same.
const std::vector<Path>& scenes_in_project(const Path& project) {
  struct Scenes {
    std::vector<Path> paths;
  };
  const auto find = [&] {
    std::vector<Path> paths = files_under(disk_files(), project, [](const Path& folder) {
      return !path_text(folder.filename()).starts_with('.') && !is_engine_cache(folder);
    });
    std::erase_if(paths, [](const Path& file) { return !is_scene_file(file); });
    return Scenes{std::move(paths)};
  };
  return disk_files().memo().get<Scenes>(path_text(project), find).paths;
}

std::vector<Path> files_changed(const RepairedVersion& before, const RepairedVersion& after) {
  std::vector<Path> files;
  for (const auto& [path, change] : after.files.changed()) {
    if (!have_same_bytes(change.file, before.files.open(path))) files.push_back(path);
  }
  return files;
}

/// The nodes whose position some clip keys only after the edit. Both rigs have the same nodes and clips.
std::set<NodeId> newly_placed(const Rig& before, const Rig& after) {
  std::set<NodeId> nodes;
  for (std::size_t clip = 0; clip < std::min(before.clips.size(), after.clips.size()); ++clip) {
    std::set<NodeId> placed;
    for (const Track& track : before.clips[clip].tracks) {
      if (track.property == Property::translation) placed.insert(track.target);
    }
    for (const Track& track : after.clips[clip].tracks) {
      if (track.property == Property::translation && !placed.contains(track.target)) {
        nodes.insert(track.target);
      }
    }
  }
  return nodes;
}

/// Position keys replace a node's own place. That would pin a body, and undo whatever a scene has moved.
std::optional<std::string> object_to_new_keys(const Rig& was, const Rig& now, const Rig& repaired_before,
                                              const Rig& repaired) {
  const std::set<NodeId> keyed_for = newly_placed(repaired_before, repaired);
  for (const NodeId id : newly_placed(was, now)) {
    const Node& node = now.nodes[id];
    if (node.body) return "it would key the position of the body " + node.name;
    const auto is_placed_alike = [&](NodeId own) {
      const Vec3& place = repaired.nodes[own].rest.translation;
      return glm::distance(place, node.rest.translation) <= unmoved_share * std::max(glm::length(place), 1.0);
    };
    if (std::ranges::none_of(keyed_for, is_placed_alike)) {
      return fmt::format("{} has another position, which new keys would override", node.name);
    }
  }
  return std::nullopt;
}

bool is_in_copy_of(const Rig& rig, const Instances& instances, NodeId node, const Path& scene) {
  return std::ranges::any_of(instances.roots_above(node), [&](NodeId root) {
    return absolute_path(path_from_utf8(rig.documents[rig.nodes[root].instance_of].path)) == scene;
  });
}

}  // namespace

OtherScenes::OtherScenes(const Target& scene, const LintOptions& options, ThreadPool& pool)
    : scene_(scene), options_(options), pool_(pool) {}

const std::vector<Path>& OtherScenes::users_of(const Path& file) {
  const auto [known, is_new] = users_.try_emplace(file);
  if (!is_new) return known->second;
  const Path own = absolute_path(scene_.path);
  const Path project = engine_project_of(disk_files(), own).value_or(own.parent_path());
  for (const Path& scene : scenes_in_project(project)) {
    if (scene != own && std::ranges::binary_search(files_that_animate(disk_files(), {&scene, 1}), file)) {
      known->second.push_back(scene);
    }
  }
  return known->second;
}

std::optional<std::string> OtherScenes::object_to(const RepairedVersion& before, const RepairedVersion& after,
                                                  double moved) {
  std::map<Path, Path> shared;  // by user
  for (const Path& file : files_changed(before, after)) {
    for (const Path& user : users_of(file)) shared.emplace(user, file);
  }
  for (const auto& [user, file] : shared) {
    std::optional<std::string> objection;
    try {
      objection = object_in(user, before, after, moved);
    } catch (const InputError& error) {
      objection = fmt::format("it cannot be checked: {}", error.what());
    }
    if (!objection) continue;
    const std::string name = path_as_shown(shown_as(scene_.path, file));
    return user == file ? fmt::format("the edit belongs in {}, where {}", name, *objection)
                        : fmt::format("{} is shared with {}, where {}", name,
                                      path_as_shown(shown_as(scene_.path, user)), *objection);
  }
  return std::nullopt;
}

std::optional<std::string> OtherScenes::object_in(const Path& user, const RepairedVersion& before,
                                                  const RepairedVersion& after, double moved) const {
  const Path own = absolute_path(scene_.path);
  // Instances that are just like the scene itself are proved with it.
  const auto only_own = std::make_shared<SceneRun>(ConfigFinder(std::nullopt, true), std::set{own});
  const auto target_in = [&](const RepairedVersion& version) {
    Target target = target_beside(scene_, user);
    target.read_through(version.files);
    return target;
  };
  const auto read = [&](const RepairedVersion& version) {
    const Target target = target_in(version);
    return std::make_unique<RepairedVersion>(version.files, prepare_rig(target, options_, {}).rig,
                                             settings_for(target, options_).roles());
  };
  const std::unique_ptr<RepairedVersion> was = read(before);
  if (was->rig.clips.empty() && survey_of(disk_files(), user).has_player) {
    return "the UI plays it, which cannot be checked";
  }
  const std::unique_ptr<RepairedVersion> now = read(after);
  const Partition partition(was->facts);
  const RigChange change(partition, now->facts);
  if (!change.same.is_whole || was->rig.clips.size() != now->rig.clips.size()) {
    return "it would add or take away clips or nodes";
  }
  if (auto objection = object_to_new_keys(was->rig, now->rig, before.rig, after.rig)) return objection;

  std::set<std::size_t> telling;
  for (const auto& [version, files] : {std::pair(was.get(), &before), std::pair(now.get(), &after)}) {
    Target target = target_in(*files);
    target.scenes = only_own;
    const std::vector<std::size_t> clips = telling_clips(version->rig, target, options_, pool_);
    telling.insert(clips.begin(), clips.end());
  }
  const LintScope scope{.clips = std::vector(telling.begin(), telling.end()), .is_one_variant = true};
  was->linted = lint_prepared(was->rig, target_in(before), options_, scope, {pool_});
  now->linted = lint_prepared(now->rig, target_in(after), options_, scope, {pool_});
  const FindingDifferences faults = fault_changes(*was, *now, change.same);
  const auto fault_text = [](const Finding& f) {
    return fmt::format("{} {} on {}", f.check, severity_name(f.severity), f.cause);
  };
  if (!faults.added.empty()) return "it would bring a new " + fault_text(faults.added.front());
  if (!faults.worse.empty()) return "it would worsen the " + fault_text(faults.worse.front().finding);

  // A part of the scene may lack the body that shows the fault, and so may a copy of the scene.
  const bool is_part_of_own = std::ranges::binary_search(files_that_animate(disk_files(), {&own, 1}), user);
  const Instances instances(was->rig);
  const double farthest = std::max(slack_for_edits.displacement_factor * moved, moved + unmoved_share);
  const std::optional<double> fps = options_.settings.fps;
  const Movement at_rest = movement_on(change, partition.reached_from({no_id}), {}, fps, pool_);
  if (at_rest.share_of_height > farthest ||
      (at_rest.share_of_height > unmoved_share && faults.mended.empty())) {
    return fmt::format("it would move {} at rest", at_rest.node);
  }
  for (const std::size_t index : telling) {
    const Clip& clip = was->rig.clips[index];
    std::vector<NodeId> keyed{clip.owner};
    for (const Track& track : now->rig.clips[index].tracks) {
      if (track.property != Property::parameter) keyed.push_back(change.same.nodes_back[track.target]);
    }
    KeptIndices clips;
    clips.push_back(static_cast<std::uint32_t>(index));
    const Movement in_clip = movement_on(change, partition.reached_from(std::move(keyed)), clips, fps, pool_);
    const bool is_mended = std::ranges::any_of(faults.mended, [&](const Finding& finding) {
      return !finding.clip_index || was->rig.clips[*finding.clip_index].owner == clip.owner;
    });
    const bool may_move = is_mended || is_part_of_own || is_in_copy_of(was->rig, instances, clip.owner, own);
    if (in_clip.share_of_height > (may_move ? farthest : unmoved_share)) {
      return fmt::format("it would move {} by {} of its height in {}{}", in_clip.node,
                         value_text("share", in_clip.share_of_height), clip.name,
                         may_move ? "" : ", which needs no repair there");
    }
  }
  return std::nullopt;
}

}  // namespace riglint
