#include "project/git/revision.hpp"

#include <algorithm>
#include <deque>
#include <sstream>

#include "support/error.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

bool has_commit(const Git& git, const std::string& commit) {
  return git.attempt({"cat-file", "-e", commit + "^{tree}"}).succeeded;
}

/// Where git keeps a submodule that has since been moved or removed: under the name that `commit` gives it.
std::optional<Git> store_of_submodule(const Git& git, const std::string& commit, const std::string& path) {
  constexpr std::string_view section = "submodule.";
  std::istringstream settings(git.attempt({"config", "-z", "--blob", commit + ":.gitmodules", "--get-regexp",
                                           "^submodule[.].*[.]path$"})
                                  .output);
  for (std::string key, value; std::getline(settings, key) && std::getline(settings, value, '\0');) {
    const std::string name = key.substr(section.size(), key.rfind('.') - section.size());
    if (value != path || name.find("..") != std::string::npos) continue;
    const std::string store = git.answer({"rev-parse", "--git-path", "modules/" + name});
    if (!store.empty()) return git.in_store(git.folder() / path_from_utf8(store));
  }
  return std::nullopt;
}

}  // namespace

RevisionFiles::RevisionFiles(const Git& git, const std::string& commit)
    : root_(git.folder()),
      ignores_case_(git.answer({"config", "--type=bool", "core.ignoreCase"}) == "true"),
      checkouts_{{git, commit}} {
  add_tree(git, commit, root_);
}

void RevisionFiles::add_tree(const Git& git, const std::string& commit, const Path& folder) {
  const auto objects = std::make_shared<const GitObjects>(
      git, commit, folder == root_ ? "" : " in the submodule " + path_text(folder.lexically_relative(root_)));
  // Each is "MODE TYPE HASH\tNAME".
  for (const std::string& record :
       git.records({"ls-tree", "-r", "-z", "--full-tree", commit}, partial_clone_advice(commit))) {
    const std::size_t tab = record.find('\t');
    const std::size_t hash_start = record.rfind(' ', tab) + 1;
    const std::string name = record.substr(tab + 1);
    TreeEntry entry{(folder / path_from_utf8(name)).make_preferred(),
                    record.starts_with("120000") ? Kind::link : Kind::file,
                    record.substr(hash_start, tab - hash_start), objects};
    if (record.starts_with("160000")) {
      std::error_code ignored;
      if (const Git inner = git.in(entry.path);
          std::filesystem::exists(entry.path / ".git", ignored) && has_commit(inner, entry.hash)) {
        checkouts_.push_back({inner, entry.hash});
        add_tree(inner, entry.hash, entry.path);
        continue;
      }
      if (const auto store = store_of_submodule(git, commit, name); store && has_commit(*store, entry.hash)) {
        add_tree(*store, entry.hash, entry.path);
        continue;
      }
      entry.kind = Kind::absent_submodule;
    }
    std::string key = key_of(entry.path);
    entries_.emplace(std::move(key), std::move(entry));
  }
}

std::string RevisionFiles::key_of(const Path& path) const {
  return ignores_case_ ? ascii_lower(path_text(path)) : path_text(path);
}

bool RevisionFiles::is_in_work_tree(const Path& followed) const {
  return key_of(followed / "").starts_with(key_of(root_ / ""));
}

const RevisionFiles::TreeEntry* RevisionFiles::entry_at(const Path& followed) const {
  const auto found = entries_.find(key_of(followed));
  return found == entries_.end() ? nullptr : &found->second;
}

Path RevisionFiles::follow(const Path& path) const {
  constexpr int most_links = 40;  // as Linux has it
  std::error_code ignored;
  const Path whole = std::filesystem::absolute(path, ignored);
  std::deque<Path> parts(whole.begin(), whole.end());
  Path at;
  for (int links = 0; !parts.empty() && links <= most_links;) {
    const Path part = std::move(parts.front());
    parts.pop_front();
    if (part.empty() || part == ".") continue;
    at = part == ".." ? at.parent_path() : at / part;
    const TreeEntry* entry = entry_at(at);
    if (entry != nullptr && entry->kind == Kind::absent_submodule) break;
    Path link;
    if (entry != nullptr && entry->kind == Kind::link) {
      link = path_from_utf8(entry->objects->blob(entry->hash));
    } else if (!is_in_work_tree(at) && std::filesystem::is_symlink(at, ignored)) {
      link = std::filesystem::read_symlink(at, ignored);
    }
    if (link.empty()) continue;
    if (++links <= most_links) at = at.parent_path();
    parts.insert(parts.begin(), link.begin(), link.end());
  }
  return at;
}

bool RevisionFiles::has_stored(const Path& path) const {
  const TreeEntry* entry = entry_at(follow(path));
  return entry != nullptr && entry->kind != Kind::link;  // only a loop of links ends on one
}

bool RevisionFiles::is_outside(const Path& path) const { return !is_in_work_tree(follow(path)); }

File RevisionFiles::open(const Path& path) const {
  const Path followed = follow(path);
  if (!is_in_work_tree(followed)) return disk_files().open(followed);
  const TreeEntry* entry = entry_at(followed);
  if (entry == nullptr || entry->kind == Kind::link) fail(ErrorCode::unreadable, "no such file");
  if (entry->kind == Kind::absent_submodule) {
    fail(ErrorCode::unreadable,
         "git does not have commit {} of the submodule {}; run `git submodule update --init`, then "
         "`git fetch origin {}` in the submodule",
         short_hash(entry->hash), path_text(entry->path.lexically_relative(root_)), entry->hash);
  }
  return entry->objects->file(entry->hash);
}

std::optional<std::vector<Path>> RevisionFiles::paths() const {
  std::vector<Path> all;
  for (const auto& [key, entry] : entries_) {
    if (entry.kind != Kind::absent_submodule) all.push_back(entry.path);
  }
  std::sort(all.begin(), all.end());
  return all;
}

}  // namespace riglint
