#include "project/config/unused_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "project/clips/mixes.hpp"
#include "project/find/shown_paths.hpp"

namespace riglint {

std::vector<std::string> configuration_notices(std::span<const Target> targets) {
  std::map<const Config*, std::vector<std::string>> paths_by_config;
  for (const Target& target : targets) {
    paths_by_config[target.config.get()].push_back(target.config->relative(target.path));
  }
  std::set<std::string> notices;
  for (const auto& pair : paths_by_config) {
    const Config& config = *pair.first;
    for (const std::string& notice : config.notices) {
      notices.insert(path_as_shown(config.path) + ':' + notice);
    }
    const auto is_on_disk = [&](const std::string& pattern) {
      std::error_code ignored;
      return std::filesystem::is_regular_file(config.folder / path_from_utf8(pattern), ignored) ||
             !files_matching(disk_files(), config.folder, pattern, 1).empty();
    };
    const auto check = [&](const auto& tables) {
      std::set<const Entry*> used;
      for (const std::string& path : pair.second) {
        if (used.size() == tables.size()) break;
        for (const Entry* entry : tables.covering(path)) used.insert(entry);
      }
      for (const Entry& entry : tables) {
        if (used.contains(&entry) || std::ranges::any_of(entry.files, is_on_disk)) continue;
        notices.insert(fmt::format("{}: this table matches nothing: no file \"{}\"", place_of(config, entry),
                                   entry.files.front()));
      }
    };
    check(config.rigs);
    check(config.contacts);
    check(config.deformers);
    check(config.mixes);
    check(config.waivers);
  }
  return {notices.begin(), notices.end()};
}

void excuse_shared_entries(RunResult& run, std::span<const Target> targets) {
  std::set<const Config*> configs;
  for (const Target& target : targets) configs.insert(target.config.get());
  std::set<std::string> shared;
  for (const Config* config : configs) {
    const auto note = [&](const Entry& entry) {
      if (!config->is_for_one_file(disk_files(), entry)) shared.insert(place_of(*config, entry));
    };
    std::ranges::for_each(config->contacts, note);
    std::ranges::for_each(config->waivers, note);
    for (const MixEntry& mix : config->mixes) {
      if (config->is_for_one_file(disk_files(), mix)) continue;
      for (std::string& place : places_in(*config, mix)) shared.insert(std::move(place));
    }
  }
  for (FileResult& file : run.files) {
    std::erase_if(file.setting_uses, [&](const SettingUse& use) { return shared.contains(use.place); });
  }
}

}  // namespace riglint
