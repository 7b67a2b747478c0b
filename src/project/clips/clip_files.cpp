#include "project/clips/clip_files.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "formats/load.hpp"
#include "project/find/shown_paths.hpp"
#include "project/prepare.hpp"
#include "rig/finish.hpp"
#include "simulate/borrow_clips.hpp"
#include "support/error.hpp"
#include "support/normal_form.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// `misfit` is told why, where the clips are not for this scene. They then keep their places, with no keys.
ClipsOnly clips_in(const Files& files, const Path& file, Rig& rig, std::string& misfit) {
  try {
    if (std::optional<ClipsOnly> clips = load_clip_file(files, file, rig)) return std::move(*clips);
    Rig donor = load_rig(files, file);
    if (donor.clips.empty()) fail(ErrorCode::malformed, "it has no clips");
    const Origin origin = donor.origin();
    std::vector<Clip> unkeyed;
    unkeyed.reserve(donor.clips.size());
    for (const ClipHeader& clip : donor.clips) unkeyed.push_back({clip});
    try {
      return {borrow_clips(rig, std::move(donor), path_text(file)), origin};
    } catch (const InputError& error) {
      if (!is_one_of_scenes(rig)) throw;
      misfit = valid_utf8(error.what());
      return {std::move(unkeyed), origin};
    }
  } catch (const InputError& error) {
    // Whatever the clip file is, the rig is one, and must not be passed over.
    fail(error.code() == ErrorCode::not_a_rig ? ErrorCode::malformed : error.code(), "clips from {}: {}",
         path_text(file), error.what());
  }
}

}  // namespace

std::vector<Path> clip_files_for(const Target& target, const LintOptions& options) {
  if (!options.clips_from.empty()) return options.clips_from;
  const Config& config = *target.config;
  std::vector<Path> files;
  for (const std::string& pattern : settings_for(target, options).clips_from) {
    const bool is_glob = pattern.find_first_of("*?") != std::string::npos;
    const std::vector<Path> matches = is_glob
                                          ? files_matching(*target.files, config.folder, pattern)
                                          : std::vector{as_on_disk(config.folder / path_from_utf8(pattern))};
    if (matches.empty()) {
      fail(ErrorCode::config, "{}: clips_from \"{}\" matches no file", path_text(config.path), pattern);
    }
    for (const Path& match : matches) {
      const Path shown = from_working_folder(match);
      const bool is_self = absolute_path(match) == absolute_path(target.path);
      if (!is_self && std::ranges::find(files, shown) == files.end()) files.push_back(shown);
    }
  }
  return files;
}

std::vector<ClipFile> clip_files_to_read(const Target& target, const LintOptions& options) {
  if (target.clip_files) return *target.clip_files;
  std::vector<ClipFile> files;
  for (const Path& file : clip_files_for(target, options)) files.push_back({file, file});
  return files;
}

std::vector<SettingUse> add_clips(Rig& rig, const Target& target, const LintOptions& options) {
  std::vector<SettingUse> uses;
  std::vector<Clip> added;
  bool any_other_file = false;
  std::set<std::string> taken;
  for (const Clip& own : rig.clips) {
    if (options.clips_from.empty()) taken.insert(own.name);
  }
  for (const auto& [file, read_from] : clip_files_to_read(target, options)) {
    std::string misfit;
    auto [clips, origin] = clips_in(*target.files, read_from, rig, misfit);
    if (is_one_of_scenes(rig)) {
      uses.push_back(
          {fmt::format("{}: clips from {}", path_as_shown(target.path), path_as_shown(file)), misfit, true});
    }
    const std::uint32_t document = add_document(rig, {path_text(file), origin, Document::Role::linked});
    for (std::uint32_t index = 0; index < clips.size(); ++index) {
      Clip& clip = clips[index];
      // A line is no use if it is of yet another file, which that one lists.
      clip.place = {document, index, clip.place.document == 0 ? clip.place.line : 0};
      // Mixamo gives the take in every file the same name.
      if (!taken.contains(clip.name)) continue;
      clip.written_name = clip.name;
      clip.name = name_with_file({.file = path_as_shown(file), .name = clip.name});
    }
    for (Clip& clip : clips) {
      taken.insert(clip.name);
      added.push_back(std::move(clip));
    }
    any_other_file |= absolute_path(file) != absolute_path(target.path);
  }
  if (!options.clips_from.empty() && !rig.clips.empty()) {
    if (any_other_file) {
      rig.notices.push_back(fmt::format("--clips-from takes the place of the file's own {}",
                                        counted(rig.clips.size(), "clip")));
    }
    rig.documents.front().has_unread_clips = true;
    rig.clips.clear();
  }
  for (Clip& clip : added) {
    finish_clip(rig, clip, rig.clips.size());
    rig.clips.push_back(std::move(clip));
  }
  return uses;
}

std::vector<ClipSource> clip_sources(const Rig& rig, const Config& config) {
  std::vector<ClipSource> files(rig.documents.size());
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (rig.documents[i].role != Document::Role::linked) continue;
    const Path file = path_from_utf8(rig.documents[i].path);
    files[i] = {path_as_shown(file), repository_path(file, config)};
  }
  std::vector<ClipSource> sources;
  std::map<std::pair<std::uint32_t, std::string_view>, int> namesakes;
  for (const Clip& clip : rig.clips) {
    ClipSource& source = sources.emplace_back(files[clip.place.document]);
    if (source.file.empty()) continue;
    source.name = clip.name_in_file();
    source.namesakes_before = namesakes[{clip.place.document, clip.name_in_file()}]++;
  }
  return sources;
}

}  // namespace riglint
