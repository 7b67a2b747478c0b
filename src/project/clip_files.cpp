#include "project/clip_files.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "formats/load.hpp"
#include "project/prepare.hpp"
#include "project/shown_paths.hpp"
#include "rig/finish.hpp"
#include "simulate/borrow_clips.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

std::vector<Clip> clips_in(const Files& files, const Path& file, Rig& rig) {
  try {
    if (std::optional<std::vector<Clip>> clips = load_clip_file(files, file, rig)) return std::move(*clips);
    Rig donor = load_rig(files, file);
    if (donor.clips.empty()) fail(ErrorCode::malformed, "it has no clips");
    return borrow_clips(rig, std::move(donor), path_text(file));
  } catch (const InputError& error) {
    // Whatever the clip file is, the rig is one, and must not be passed over.
    fail(error.code() == ErrorCode::not_a_rig ? ErrorCode::malformed : error.code(), "clips from {}: {}",
         path_text(file), error.what());
  }
}

std::vector<ClipFile> clip_files_to_read(const Target& target, const LintOptions& options) {
  if (target.clip_files) return *target.clip_files;
  std::vector<ClipFile> files;
  for (const Path& file : clip_files_for(target, options)) files.push_back({file, file});
  return files;
}

}  // namespace

std::vector<Path> clip_files_for(const Target& target, const LintOptions& options) {
  if (!options.clips_from.empty()) return options.clips_from;
  const Config& config = *target.config;
  std::vector<Path> files;
  for (const std::string& pattern : settings_for(target, options).clips_from) {
    const bool is_glob = pattern.find_first_of("*?") != std::string::npos;
    const std::vector<Path> matches = is_glob ? files_matching(*target.files, config.folder, pattern)
                                              : std::vector{config.folder / path_from_utf8(pattern)};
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

ClipSource ClipHomes::source_of(std::optional<std::size_t> clip) const {
  const auto home = clip ? borrowed.find(*clip) : borrowed.end();
  return home == borrowed.end() ? ClipSource() : home->second.source;
}

ClipHomes add_clips(Rig& rig, const Target& target, const LintOptions& options) {
  std::vector<Clip> added;
  ClipHomes homes{.count = options.clips_from.empty() ? rig.clips.size() : 0};
  homes.hides_own = homes.count < rig.clips.size();
  bool any_other_file = false;
  std::set<std::string> taken;
  for (const Clip& own : rig.clips) {
    if (options.clips_from.empty()) taken.insert(own.name);
  }
  for (const auto& [file, read_from] : clip_files_to_read(target, options)) {
    std::vector<Clip> clips = clips_in(*target.files, read_from, rig);
    ClipSource source{path_as_shown(file), repository_path(file, *target.config)};
    const bool is_chosen = std::ranges::count(target.only_clips_of, absolute_path(file)) > 0;
    std::map<std::string, int> namesakes;
    for (Clip& clip : clips) {
      source.name = clip.name;
      source.namesakes_before = namesakes[clip.name]++;
      if (is_chosen) homes.chosen.insert(homes.count);
      homes.borrowed[homes.count++] = {file, source};
      // Mixamo gives the take in every file the same name.
      if (taken.contains(clip.name)) clip.name = name_with_file(source);
    }
    for (Clip& clip : clips) {
      taken.insert(clip.name);
      added.push_back(std::move(clip));
    }
    any_other_file |= absolute_path(file) != absolute_path(target.path);
  }
  if (!options.clips_from.empty()) {
    if (!rig.clips.empty() && any_other_file) {
      rig.notices.push_back(fmt::format("--clips-from takes the place of the file's own {}",
                                        counted(rig.clips.size(), "clip")));
    }
    rig.clips.clear();
  }
  for (Clip& clip : added) {
    clip.line = 0;  // it is a line of another file
    finish_clip(rig, clip, rig.clips.size());
    rig.clips.push_back(std::move(clip));
  }
  return homes;
}

}  // namespace riglint
