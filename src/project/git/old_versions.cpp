#include "project/git/old_versions.hpp"

#include <algorithm>

#include "formats/load.hpp"
#include "project/clips/borrowed_mesh.hpp"
#include "project/clips/clip_files.hpp"
#include "project/find/dependencies.hpp"
#include "project/find/shown_paths.hpp"
#include "project/prepare.hpp"
#include "support/error.hpp"

namespace riglint {
namespace {

std::optional<File> if_readable(const Files& files, const Path& path) try {
  return files.open(path);
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace

const RevisionFiles& OldVersions::Repository::files() const {
  return files_.get([&] { return RevisionFiles(git, commit); });
}

const Renames& OldVersions::Repository::renames() const {
  return renames_.get([&] { return find_renames(files()); });
}

const Files& OldVersions::Repository::deleted() const {
  return deleted_.get([&] {
    MemoryFiles names;
    for (const Path& path : renames().deleted) names.add(path, "");
    return names;
  });
}

std::optional<Path> OldVersions::Repository::old_path(const Path& path) const {
  if (files().has_stored(path)) return path;
  const Path real = real_path(path);
  if (files().has_stored(real)) return from_working_folder(real);
  const auto renamed = renames().old_by_new.find(real);
  if (renamed == renames().old_by_new.end()) return std::nullopt;
  return from_working_folder(renamed->second);
}

OldVersions::OldVersions(std::span<const Path> paths, const std::string& flag, std::string ref) {
  for (const Path& work_tree : work_trees_of(paths, flag, ref)) {
    repositories_.emplace_front(Git(work_tree, flag), ref);
  }
  name_ = !repositories_.empty() && ref.size() == repositories_.front().commit.size() &&
                  ref.find_first_not_of("0123456789abcdef") == std::string::npos
              ? short_hash(ref)
              : std::move(ref);
}

std::string OldVersions::commits() const {
  std::string all;
  for (const Repository& repository : repositories_) all += repository.commit;
  return all;
}

const OldVersions::Repository* OldVersions::repository_of(const Path& path) const {
  for (const Path& whole : {real_path(path), absolute_path(path)}) {
    for (const Repository& repository : repositories_) {
      if (is_within(whole, repository.git.folder())) return &repository;
    }
  }
  return nullptr;
}

std::vector<ClipFile> OldVersions::old_clip_files(const Repository& repository, const Target& target,
                                                  const LintOptions& options, bool& came_or_went) {
  std::vector<Path> today;
  try {
    today = clip_files_for(target, options);
  } catch (const InputError&) {
    came_or_went = true;  // a pattern has lost its last file, which linting today's rig will report
  }
  std::vector<ClipFile> old;
  for (const Path& file : today) {
    const std::optional<Path> stored = repository.files().is_outside(file) ? file : repository.old_path(file);
    if (stored) old.push_back({file, *stored});
    came_or_went |= !stored;
  }
  if (!options.clips_from.empty()) return old;
  for (const std::string& pattern : settings_for(target, options).clips_from) {
    if (pattern.find_first_of("*?") == std::string::npos) continue;
    for (const Path& match :
         files_matching(repository.deleted(), real_path(target.config->folder), pattern)) {
      const Path file = from_working_folder(match);
      if (match == real_path(target.path) || std::ranges::count(old, file, &ClipFile::path) > 0) continue;
      // In its place by name, which decides which of two clips of one name keeps it.
      old.insert(std::ranges::find_if(old, [&](const ClipFile& other) { return file < other.path; }),
                 {file, file});
      came_or_went = true;
    }
  }
  return old;
}

void OldVersions::compare(const RevisionFiles& files, const Target& today, const LintOptions& options,
                          OldVersion& version) const {
  const std::set<Path> old_files = dependencies_of(version.target, options);
  version.differs |= old_files != dependencies_of(today, options);
  // Every old file is opened, so that a missing object never passes for a broken rig.
  for (const Path& file : old_files) {
    std::optional<File> stored;
    try {
      stored = files.open(file);
    } catch (const InputError& error) {
      if (!version.missing && files.has_stored(file)) {
        version.missing.emplace(
            error.code(),
            fmt::format("{} at {}: {}", path_text(from_working_folder(file)), name_, error.what()));
        version.differs = true;
      }
    }
    if (version.differs) continue;
    const std::optional<File> current = if_readable(disk_files(), file);
    version.differs = stored && current ? !have_same_bytes(*stored, *current) : stored || current;
  }
}

std::optional<OldVersion> OldVersions::of(const Target& target, const LintOptions& options) const {
  const Repository* repository = repository_of(target.path);
  const std::optional<Path> stored = repository != nullptr ? repository->old_path(target.path) : std::nullopt;
  if (!stored) return std::nullopt;
  const RevisionFiles& files = repository->files();
  OldVersion old{target};
  old.target.clip_files = old_clip_files(*repository, target, options, old.differs);
  FoundMesh mesh = mesh_for(target, options);
  const std::optional<Path> old_mesh = mesh.path.empty() ? std::nullopt : repository->old_path(mesh.path);
  mesh.read_from = old_mesh.value_or(Path());
  old.target.mesh = old_mesh ? mesh : FoundMesh();
  old.target.named = true;
  old.target.read_from = old.target.old_path = stored;
  old.target.read_through(files);
  compare(files, target, options, old);
  return old;
}

std::set<Path> OldVersions::links_of(const Path& file) const {
  std::set<Path> links;
  const Repository* repository = repository_of(file);
  if (const std::optional<Path> stored = repository != nullptr ? repository->old_path(file) : std::nullopt) {
    add_with_links(repository->files(), *stored, links);
  }
  return links;
}

std::vector<Path> OldVersions::changed_files() const {
  std::vector<Path> changed;
  for (const Repository& repository : repositories_) {
    std::ranges::move(differing_since(repository.git, repository.commit), std::back_inserter(changed));
  }
  return changed;
}

std::vector<Git> OldVersions::work_trees() const {
  std::vector<Git> all;
  for (const Repository& repository : repositories_) all.push_back(repository.git);
  return all;
}

std::vector<Path> OldVersions::deleted_under(const Path& path) const {
  const Repository* repository = repository_of(path);
  if (repository == nullptr) return {};
  const Path real = real_path(path);
  if (repository->renames().deleted.contains(real)) return {path};
  std::vector<Path> files = files_matching(repository->deleted(), real, "*");
  for (Path& file : files) file = (path / file.lexically_relative(real)).lexically_normal();
  return files;
}

bool OldVersions::was_rig(const Path& file) const {
  const Repository* repository = repository_of(file);
  return repository != nullptr && repository->files().has_stored(file) &&
         (may_be_rig(file) || if_readable(repository->files(), file)) &&
         is_rig_file(repository->files(), file);
}

}  // namespace riglint
