#include "project/clips/unlinked_clips.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "formats/foreign.hpp"
#include "formats/load.hpp"
#include "project/find/shown_paths.hpp"
#include "simulate/borrow/match.hpp"
#include "simulate/borrow_clips.hpp"

namespace riglint {
namespace {

/// As in Hero/Animations/Combat.
constexpr int clip_folder_depth = 2;

bool has_bones_of(const Rig& rig, const Rig& skeleton) {
  const std::vector<NodeId> matched = borrow::match_nodes(rig, skeleton);
  return 2 * static_cast<std::size_t>(std::ranges::count(matched, no_id)) <= matched.size();
}

}  // namespace

std::string owner_by_name(const Path& file) {
  const std::string stem = path_text(file.stem());
  return stem.substr(0, stem.find('@') == std::string::npos ? 0 : stem.find('@'));
}

const Rig& UnlinkedClipFinder::skeleton_in(const Path& file) {
  const auto [entry, is_new] = skeletons_.try_emplace(file);
  try {
    if (!is_new || !has_model_extension(file)) return entry->second;
    Rig rig = load_rig(disk_files(), file);
    if (!rig.clips.empty() && (rig.parts.empty() || !owner_by_name(file).empty())) {
      entry->second.nodes = std::move(rig.nodes);
    }
  } catch (const InputError&) {
    // No game plays it either.
  }
  return entry->second;
}

const std::vector<Path>& UnlinkedClipFinder::clip_files_under(const Path& folder, int depth) {
  const auto [entry, is_new] = by_folder_.try_emplace({folder, depth});
  std::vector<Path>& found = entry->second;
  std::error_code error;
  for (std::filesystem::directory_iterator each(folder, error), end; is_new && each != end;
       each.increment(error)) {
    const Path& path = each->path();
    if (path_text(path.filename()).starts_with('.')) continue;
    if (!each->is_directory(error)) {
      if (has_model_extension(path) && !skeleton_in(path).nodes.empty()) found.push_back(path);
    } else if (depth > 0) {
      std::ranges::copy(clip_files_under(path, depth - 1), std::back_inserter(found));
    }
  }
  return found;
}

std::vector<UnlinkedClip> UnlinkedClipFinder::clips_for(const Target& target, const Rig& rig,
                                                        std::span<const Path> linked) {
  if (!in_run_) {
    in_run_.emplace();
    for (const Target& each : run_) {
      if (!skeleton_in(absolute_path(each.path)).nodes.empty()) in_run_->push_back(absolute_path(each.path));
    }
  }
  std::set<Path> files(in_run_->begin(), in_run_->end());
  const auto look_under = [&](const Path& folder, int depth) {
    std::ranges::copy(clip_files_under(folder, depth), std::inserter(files, files.end()));
  };
  const Path folder = absolute_path(target.path).parent_path();
  look_under(folder, clip_folder_depth);
  // Models/ and Animations/ often lie side by side. Outside a project, the folder above is anybody's.
  const std::optional<Path> project =
      target.config->path.empty() ? work_tree_of(folder) : target.config->folder;
  if (project && is_within(folder.parent_path(), absolute_path(*project))) {
    look_under(folder.parent_path(), clip_folder_depth);
  }
  files.erase(absolute_path(target.path));
  for (const Path& file : linked) files.erase(absolute_path(file));

  std::vector<UnlinkedClip> clips;
  for (const Path& file : files) {
    const std::string owner = owner_by_name(file);
    if (!has_bones_of(rig, skeleton_in(file))) continue;
    try {
      Rig donor = load_rig(*target.files, file);
      if (!donor.parts.empty() && owner != path_text(target.path.stem())) continue;
      Rig player{static_cast<const RigHeader&>(rig), rig.nodes, rig.pivots, rig.parameters};
      for (Clip& clip : borrow_clips(player, std::move(donor), "")) {
        clips.push_back({std::move(clip), from_working_folder(file)});
      }
    } catch (const InputError&) {
      continue;
    }
  }
  return clips;
}

}  // namespace riglint
