#include "project/clips/mesh_finder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "formats/foreign.hpp"
#include "formats/load.hpp"
#include "project/clips/unlinked_clips.hpp"
#include "project/config/unity_meta.hpp"
#include "project/find/find_files.hpp"
#include "project/find/shown_paths.hpp"

namespace riglint {
namespace {

/// From Animations/Hero up, and down to Models/Hero.
constexpr int levels_searched = 2;
/// One name in common is chance.
constexpr std::uint32_t least_shared_bones = 2;

/// Of a mesh's bones, a fifth: clip files often leave out those of hair and cloth.
std::size_t most_lacking(std::size_t bones) { return bones / 5; }

std::string bone_key(const Node& node) { return ascii_lower(without_namespace(node.name)); }

std::size_t count_shared(const std::set<std::string>& some, const std::set<std::string>& others) {
  return std::ranges::count_if(some, [&](const std::string& name) { return others.contains(name); });
}

/// "sk" and "hero", for SK_Hero.fbx.
std::set<std::string> words_in_name(const Path& file) {
  std::set<std::string> words;
  std::string word;
  for (const char c : ascii_lower(path_text(file.stem())) + ' ') {
    if (std::string_view(" _-.@").find(c) == std::string_view::npos) {
      word += c;
    } else if (!word.empty()) {
      words.insert(std::exchange(word, {}));
    }
  }
  return words;
}

FoundMesh mesh_found(const Path& file, FoundMesh::Clue clue) {
  return {from_working_folder(file), from_working_folder(file), clue};
}

}  // namespace

Rig load_mesh_file(const Files& files, const Path& file) {
  const RigLoader load = open_rig(files, file);
  Rig usual = load({});
  for (std::size_t i = 0; i < usual.variants.size() && usual.parts.empty(); ++i) {
    if (Rig other = load({.variant = usual.variants[i].name}); !other.parts.empty()) return other;
  }
  return usual;
}

Path project_folder_of(const Path& file, const Config& config) {
  if (Path game = config.engines->for_project_of(file).folder; !game.empty()) return game;
  return work_tree_of(file).value_or(config.path.empty() ? Path() : config.folder);
}

/// The nearest first.
std::vector<MeshFinder::Area> MeshFinder::areas_round(const Path& folder, const Path& project) {
  std::vector<Area> areas{{folder, 0}};
  Path above = folder;
  for (int up = 0; up <= levels_searched && !project.empty() && is_within(above, project); ++up) {
    areas.emplace_back(above, levels_searched);
    above = above.parent_path();
  }
  return areas;
}

const MeshFinder::Model& MeshFinder::model_in(const Path& file) {
  return models_.get(file, [&] {
    Model model;
    try {
      const Rig rig = load_mesh_file(disk_files(), file);
      const std::vector<bool> joints = skin_joints(rig);
      for (NodeId id = 0; id < rig.nodes.size(); ++id) {
        model.nodes.insert(bone_key(rig.nodes[id]));
        if (joints[id]) model.bones.insert(bone_key(rig.nodes[id]));
      }
      if (model.bones.empty() && !rig.parts.empty()) model.bones = model.nodes;
      for (const Mesh& mesh : rig.meshes) model.vertex_count += mesh.positions.size();
      model.clip_count = rig.clips.size();
      model.holds_only_clips = rig.parts.empty() && !rig.has_unread_vertices && !rig.clips.empty();
    } catch (const InputError& error) {
      model.error = error.what();
    }
    return model;
  });
}

const std::multimap<std::string, Path>& MeshFinder::models_by_stem(const Area& area) {
  return listings_.get(area, [&] {
    std::set<Path> entries;
    std::error_code error;
    for (std::filesystem::directory_iterator at(area.first, error), end; !error && at != end;
         at.increment(error)) {
      std::error_code ignored;
      if (path_text(at->path().filename()).starts_with('.')) continue;
      if (at->is_directory(ignored) ? area.second > 0 : has_model_extension(at->path())) {
        entries.insert(at->path());
      }
    }
    std::multimap<std::string, Path> models;
    for (const Path& entry : entries) {
      if (std::filesystem::is_directory(entry, error)) {
        const auto& below = models_by_stem({entry, area.second - 1});
        models.insert(below.begin(), below.end());
      } else {
        models.emplace(ascii_lower(path_text(entry.stem())), entry);
      }
    }
    return models;
  });
}

/// Every rig has its Hips. So each is listed only under its rarest bones: one more than a clip file may lack.
const std::map<std::string, std::vector<Path>>& MeshFinder::rigs_by_rare_bone(const Area& area) {
  return rigs_by_bone_.get(area, [&] {
    std::map<std::string_view, std::size_t> owners;
    for (const auto& [stem, file] : models_by_stem(area)) {
      for (const std::string& bone : model_in(file).bones) ++owners[bone];
    }
    std::map<std::string, std::vector<Path>> rigs;
    for (const auto& [stem, file] : models_by_stem(area)) {
      std::vector<std::string> bones(model_in(file).bones.begin(), model_in(file).bones.end());
      std::ranges::stable_sort(bones, {}, [&](const std::string& bone) { return owners.at(bone); });
      bones.resize(std::min(bones.size(), most_lacking(bones.size()) + 1));
      for (const std::string& bone : bones) rigs[bone].push_back(file);
    }
    return rigs;
  });
}

const MeshFinder::Lookalikes& MeshFinder::rigs_with_bones(const Area& area, const Names& nodes) {
  return rigs_by_skeleton_.get({area, nodes}, [&] {
    const auto& by_bone = rigs_by_rare_bone(area);
    Lookalikes rigs;
    for (const std::string& node : nodes) {
      if (by_bone.contains(node)) rigs.all.insert(by_bone.at(node).begin(), by_bone.at(node).end());
    }
    std::erase_if(rigs.all, [&](const Path& file) {
      const Model& rig = model_in(file);
      const std::size_t shared = count_shared(rig.bones, nodes);
      return shared < least_shared_bones || rig.bones.size() - shared > most_lacking(rig.bones.size()) ||
             2 * count_shared(nodes, rig.nodes) <= nodes.size();
    });
    for (const Path& file : rigs.all) {
      for (const std::string& word : words_in_name(file)) rigs.by_word[word].push_back(file);
    }
    if (!rigs.all.empty()) rigs.for_any_name = only_character_in(rigs.all);
    return rigs;
  });
}

/// The nearest models called Hero, for Hero@run.fbx. One in the same format comes first.
std::vector<Path> MeshFinder::named_owners(const Path& clip_file, std::span<const Area> areas) {
  const std::string owner = ascii_lower(owner_by_name(clip_file));
  std::vector<Path> owners;
  for (std::size_t i = 0; i < areas.size() && !owner.empty() && owners.empty(); ++i) {
    const auto [first, last] = models_by_stem(areas[i]).equal_range(owner);
    for (auto at = first; at != last; ++at) owners.push_back(at->second);
  }
  std::stable_partition(owners.begin(), owners.end(),
                        [&](const Path& file) { return extension_of(file) == extension_of(clip_file); });
  return owners;
}

std::vector<Path> MeshFinder::avatar_sources(const Path& clip_file, const Path& project) {
  const std::string guid = unity_meta_if_readable(disk_files(), clip_file).avatar_source_guid;
  if (guid.empty() || project.empty()) return {};
  const auto& by_guid = models_by_guid_.get(project, [&] {
    std::map<std::string, Path> models;
    // Beside Assets lies Library, a cache that is far larger.
    std::error_code ignored;
    const Path assets = project / "Assets";
    const Path top = std::filesystem::is_directory(assets, ignored) ? assets : project;
    for (const Path& file : files_matching(disk_files(), top, "*")) {
      if (has_model_extension(file)) models.emplace(unity_meta_if_readable(disk_files(), file).guid, file);
    }
    return models;
  });
  return by_guid.contains(guid) ? std::vector{by_guid.at(guid)} : std::vector<Path>();
}

/// Characters may share a skeleton, and then only their names can tell.
FoundMesh MeshFinder::most_like_in_name(const Lookalikes& rigs, const Path& clip_file) {
  const Names words = words_in_name(clip_file);
  std::map<std::pair<std::size_t, std::size_t>, std::set<Path>> by_unlikeness;
  for (const std::string& word : words) {
    const auto named = rigs.by_word.find(word);
    if (named == rigs.by_word.end()) continue;
    for (const Path& rig : named->second) {
      const Names its_words = words_in_name(rig);
      const std::size_t shared = count_shared(its_words, words);
      by_unlikeness[{words.size() - shared, its_words.size() - shared}].insert(rig);
    }
  }
  return by_unlikeness.empty() ? rigs.for_any_name : only_character_in(by_unlikeness.begin()->second);
}

/// Takes that were exported with one skin are one character. Of several, any shows more than none would.
FoundMesh MeshFinder::only_character_in(const std::set<Path>& rigs) {
  const Path& first =
      *std::ranges::min_element(rigs, {}, [&](const Path& rig) { return model_in(rig).clip_count; });
  const auto other = std::ranges::find_if(
      rigs, [&](const Path& rig) { return model_in(rig).vertex_count != model_in(first).vertex_count; });
  FoundMesh found = mesh_found(first, FoundMesh::Clue::bones);
  if (other != rigs.end()) {
    found.notice = fmt::format("{} has its bones too; to choose, use clips_from in riglint.toml",
                               path_as_shown(from_working_folder(*other)));
  }
  return found;
}

std::vector<FoundMesh> MeshFinder::meshes_named_by(const Path& clip_file, const Config& config) {
  const Path file = absolute_path(clip_file);
  const Path project = project_folder_of(file, config);
  std::vector<FoundMesh> named;
  for (const Path& owner : named_owners(file, areas_round(file.parent_path(), project))) {
    named.push_back(mesh_found(owner, FoundMesh::Clue::name));
  }
  for (const Path& source : avatar_sources(file, project)) {
    named.push_back(mesh_found(source, FoundMesh::Clue::avatar));
  }
  return named;
}

FoundMesh MeshFinder::stated_mesh(const Path& clip_file, const Config& config) {
  for (const FoundMesh& meant : meshes_named_by(clip_file, config)) {
    const Model& clips = model_in(absolute_path(clip_file));
    const Model& model = model_in(absolute_path(meant.path));
    // Another character may copy the avatar too.
    if (clips.error.empty() &&
        (meant.clue == FoundMesh::Clue::name ? clips.clip_count == 0 : !clips.holds_only_clips)) {
      continue;
    }
    // One that cannot be read is still the one, and no other may take its place.
    if (!model.error.empty() || !clips.error.empty() ||
        2 * count_shared(model.bones, clips.nodes) > std::min(model.bones.size(), clips.nodes.size())) {
      return meant;
    }
  }
  return {};
}

FoundMesh MeshFinder::mesh_for(const Path& clip_file, const Config& config) {
  const Path file = absolute_path(clip_file);
  if (!has_model_extension(file) || !model_in(file).holds_only_clips) return {};
  if (FoundMesh stated = stated_mesh(file, config); !stated.path.empty()) return stated;
  const Names& nodes = model_in(file).nodes;
  const std::vector<Area> areas = areas_round(file.parent_path(), project_folder_of(file, config));
  for (const Area& area : areas) {
    const Lookalikes& rigs = rigs_with_bones(area, nodes);
    if (!rigs.all.empty()) return most_like_in_name(rigs, file);
  }
  return {};
}

MeshFinder::Users::Users(MeshFinder& finder, std::span<const Path> files) : finder_(finder) {
  for (const Path& file : files) {
    if (!has_model_extension(file)) continue;
    const Model& model = finder.model_in(absolute_path(file));
    if (model.bones.empty() && model.error.empty()) continue;
    meshes_.insert(real_path(file));
    guids_.insert(unity_meta_if_readable(disk_files(), file).guid);
    stems_.insert(ascii_lower(path_text(file.stem())));
    const bool is_deleted = !disk_files().has(file);
    is_any_deleted_ |= is_deleted;
    if (model.bones.size() < least_shared_bones && !is_deleted) continue;
    for (Path folder : {absolute_path(file), real_path(file)}) {
      for (int up = 0; up <= levels_searched; ++up) folders_.insert(folder = folder.parent_path());
    }
  }
  guids_.erase("");
}

bool MeshFinder::Users::may_include(const Path& file, const Config& config) const {
  if (are_none() || !has_model_extension(file)) return false;
  const Path whole = absolute_path(file);
  return stems_.contains(ascii_lower(owner_by_name(file))) ||
         std::ranges::any_of(areas_round(whole.parent_path(), project_folder_of(whole, config)),
                             [&](const Area& area) { return folders_.contains(area.first); }) ||
         (!guids_.empty() && guids_.contains(unity_meta_if_readable(disk_files(), file).avatar_source_guid));
}

bool MeshFinder::Users::include(const Path& file, const FoundMesh& mesh) const {
  if (is_any_deleted_ && finder_.model_in(absolute_path(file)).holds_only_clips) return true;
  return !mesh.path.empty() && meshes_.contains(real_path(mesh.path));
}

}  // namespace riglint
