#include "formats/unity/project.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "support/merge_conflict.hpp"
#include "support/text.hpp"

namespace riglint::unity {
namespace {

/// What Unity itself passes over, and what it makes.
bool holds_assets(const Path& folder, const Path& project) {
  constexpr std::array<std::string_view, 5> made{"library", "temp", "logs", "obj", "node_modules"};
  const std::string name = ascii_lower(path_text(folder.filename()));
  if (name.starts_with('.') || name.ends_with('~') || name == "packagecache") return false;
  return std::ranges::find(made, name) == made.end() || folder.parent_path() != project;
}

/// A conflict may have left two.
std::vector<std::string> guids_in(const Files& files, const Path& meta) try {
  constexpr std::string_view key = "guid:";
  const std::string head = files.open(meta).read(0, 256);
  std::vector<std::string> guids;
  for (std::size_t at = head.find(key); at != std::string::npos; at = head.find(key, at + 1)) {
    const std::size_t first = head.find_first_not_of(" '\"", at + key.size());
    const bool starts_line = at == 0 || head[at - 1] == '\n' || head[at - 1] == '\r';
    if (!starts_line || first == std::string::npos) continue;
    guids.push_back(ascii_lower(head.substr(first, head.find_first_of(" '\"\r\n", first) - first)));
  }
  return guids;
} catch (const InputError&) {
  return {};  // whatever needs it names its GUID as missing
}

}  // namespace

struct Project::Index {
  Index(const Files& files, const Path& project) {
    for (Path& path :
         files_under(files, project, [&](const Path& in) { return holds_assets(in, project); })) {
      if (path.extension() != ".meta") continue;
      for (std::string& guid : guids_in(files, path)) {
        const auto [entry, is_new] = assets.try_emplace(std::move(guid));
        // A move outside Unity can leave a `.meta` behind.
        if (is_new || !files.has(entry->second)) entry->second = Path(path).replace_extension();
      }
    }
  }

  std::unordered_map<std::string, Path> assets;
};

Reference reference_of(const Yaml& value, const std::string& own_guid) {
  return {value["fileID"].integer(), value["guid"] ? ascii_lower(value["guid"].text()) : own_guid};
}

std::string read_text(const Files& files, const Path& path) {
  std::string text = files.open(path).read();
  refuse_lfs_pointer(text);
  try {
    if (text.find('\0') == std::string::npos) refuse_merge_conflict(text);
  } catch (const InputError& error) {
    throw MergeConflict(error.code(), error.what());
  }
  return text;
}

Path project_folder_of(const Files& files, const Path& asset) {
  Path folder = absolute_path(asset).parent_path();
  for (Path above = folder; above.has_relative_path(); above = above.parent_path()) {
    if (files.has(above / "ProjectSettings" / "ProjectVersion.txt")) return above;
  }
  // A folder of that name within a project has a `.meta`.
  for (Path above = folder; above.has_relative_path(); above = above.parent_path()) {
    if (above.filename() == "Assets" && !files.has(meta_of(above))) return above.parent_path();
  }
  while (folder.has_relative_path() && files.has(meta_of(folder))) folder = folder.parent_path();
  return folder;
}

const Path& Project::folder() {
  if (!folder_) folder_ = project_folder_of(files(), own_path_);
  return *folder_;
}

const Path* Project::find_quietly(const std::string& guid) {
  if (index_ == nullptr) index_ = &shared<Index>(folder(), [&] { return Index(files(), folder()); });
  const auto found = index_->assets.find(guid);
  return found != index_->assets.end() ? &found->second : nullptr;
}

const Path* Project::find(const std::string& guid, std::string_view what) {
  if (const Path* found = find_quietly(guid)) return found;
  if (missing_guids_.insert(guid).second) {
    notice(fmt::format("{} is left out: no .meta file in the project has its GUID, {}", what, guid));
  }
  return nullptr;
}

void Project::notice(std::string text) {
  text = valid_utf8(text);
  if (noticed_.insert(text).second) notices_.push_back(std::move(text));
}

std::string Project::name_of(const Path& path) { return path_text(path.lexically_relative(folder())); }

std::string Project::opened_as(const Path& path) const {
  if (path == own_path_) return path_text(source_.path);
  return path_text(
      (source_.path.parent_path() / path.lexically_relative(own_path_.parent_path())).lexically_normal());
}

std::vector<std::string> Project::links() const {
  std::vector<std::string> links;
  for (const Path& path : used_) {
    if (path == own_path_) continue;
    const std::string link = "./" + path_text(path.lexically_relative(own_path_.parent_path()));
    links.push_back(link);
    if (path.parent_path().filename() != "ProjectSettings") links.push_back(link + ".meta");
  }
  return links;
}

}  // namespace riglint::unity
