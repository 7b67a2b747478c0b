#include "project/clips/linked_clips.hpp"

#include <algorithm>
#include <list>
#include <map>
#include <set>
#include <span>

#include "formats/load.hpp"
#include "project/clips/clip_files.hpp"
#include "project/find/shown_paths.hpp"
#include "support/lazy.hpp"
#include "support/normal_form.hpp"

namespace riglint {
namespace {

/// A rig that takes clips from some of the run's files.
struct Borrower {
  Target target;
  std::vector<Path> clip_files;  // absolute
  Lazy<Rig> loaded;

  [[nodiscard]] const Rig& rig() const {
    return loaded.get([&] {
      try {
        return load_rig(*target.files, target.path);
      } catch (const InputError&) {
        return Rig();  // linting it says why
      }
    });
  }
};

/// For each configuration, its `clips_from` patterns that take in a target.
std::map<const Config*, std::set<std::string>> patterns_in_play(const std::map<Path, Target>& targets) {
  std::set<const Config*> configs;
  for (const auto& [whole, target] : targets) configs.insert(target.config.get());
  std::map<const Config*, std::set<std::string>> found;
  for (const Config* config : configs) {
    std::vector<Entry> patterns;
    for (const RigEntry& entry : config->rigs) {
      for (const std::string& pattern : entry.settings.clips_from) patterns.push_back({.files = {pattern}});
    }
    if (patterns.empty()) continue;
    const Tables<Entry> indexed(std::move(patterns));
    for (const auto& [whole, target] : targets) {
      for (const Entry* entry : indexed.covering(config->relative(whole))) {
        found[config].insert(entry->files[0]);
      }
    }
  }
  return found;
}

std::list<Borrower> find_borrowers(const std::map<Path, Target>& targets, ConfigFinder& configs,
                                   bool looks_around) {
  const auto patterns = patterns_in_play(targets);
  std::list<Borrower> borrowers;
  if (patterns.empty()) return borrowers;
  std::map<Path, Target> candidates = targets;
  if (looks_around) {
    for (const auto& [config, its_patterns] : patterns) {
      for (Target& target : find_files(std::vector{from_working_folder(config->folder)}, configs, false)) {
        const Path whole = absolute_path(target.path);
        candidates.try_emplace(whole, std::move(target));
      }
    }
  }
  for (const auto& [whole, target] : candidates) {
    const auto in_play = patterns.find(target.config.get());
    if (in_play == patterns.end() ||
        std::ranges::none_of(target.config->settings_for(target.config->relative(whole)).clips_from,
                             [&](const std::string& pattern) { return in_play->second.contains(pattern); }) ||
        !is_rig_file(*target.files, target.path)) {
      continue;
    }
    Borrower& borrower = borrowers.emplace_back();
    borrower.target = target;
    try {
      for (const Path& file : clip_files_for(target, {})) borrower.clip_files.push_back(absolute_path(file));
    } catch (const InputError&) {
      continue;  // linting it says what is wrong with its table
    }
  }
  return borrowers;
}

/// Whether a file draws nothing that the rig does not, as when a take is exported with its skin.
bool is_drawn_by(const Rig& file, const Rig& rig) {
  constexpr double same_scale = 1e-3;
  const auto has_part = [&](const Part& part) {
    return std::ranges::any_of(rig.parts, [&](const Part& other) {
      return same_name(other.name, part.name) && other.node_from_mesh.linear == part.node_from_mesh.linear &&
             other.node_from_mesh.translation == part.node_from_mesh.translation &&
             rig.meshes[other.mesh].positions == file.meshes[part.mesh].positions;
    });
  };
  const auto has_node = [&](const Node& node) {
    return std::ranges::any_of(rig.nodes, [&](const Node& other) {
      return same_name(other.name, node.name) &&
             glm::length(other.rest_scale() - node.rest_scale()) <= same_scale;
    });
  };
  return file.parts.empty() ||
         (std::ranges::all_of(file.parts, has_part) && std::ranges::all_of(file.nodes, has_node));
}

/// Whether all that can be found in a clip file is found on these rigs.
bool is_covered_by(const Target& clip_file, std::span<const Borrower* const> rigs, bool borrows_too) {
  try {
    const Rig own = load_rig(*clip_file.files, clip_file.path);
    if (own.parts.empty()) return true;
    return !borrows_too &&
           std::ranges::any_of(rigs, [&](const Borrower* each) { return is_drawn_by(own, each->rig()); });
  } catch (const InputError&) {
    return true;  // it holds only clips, or else their errors name it
  }
}

}  // namespace

void link_clip_files(std::vector<Target>& targets, ConfigFinder& configs, const LintOptions& options,
                     bool adds_rigs, ThreadPool& pool) {
  const auto may_link = [](const Target& target) { return target.config->rigs.size() > 0; };
  if (!options.clips_from.empty() || std::ranges::none_of(targets, may_link)) return;
  std::map<Path, Target> by_path;
  for (const Target& target : targets) by_path.emplace(absolute_path(target.path), target);
  const std::list<Borrower> borrowers = find_borrowers(by_path, configs, adds_rigs);
  std::set<Path> lent;
  std::set<Path> borrowing;
  for (const Borrower& borrower : borrowers) {
    lent.insert(borrower.clip_files.begin(), borrower.clip_files.end());
    borrowing.insert(absolute_path(borrower.target.path));
  }
  std::map<Path, std::vector<const Borrower*>> players;  // by clip file
  for (const Borrower& borrower : borrowers) {
    // A table's `files` may take in its own clip files, which are no meshes for one another.
    if (lent.contains(absolute_path(borrower.target.path)) && borrower.rig().parts.empty()) continue;
    for (const Path& file : borrower.clip_files) {
      if (by_path.contains(file)) players[file].push_back(&borrower);
    }
  }
  const std::vector<std::pair<Path, std::vector<const Borrower*>>> links(players.begin(), players.end());
  std::vector<char> is_covered(links.size());
  pool.for_each(links.size(), [&](std::size_t i) {
    const auto& [file, rigs] = links[i];
    is_covered[i] = is_covered_by(by_path.at(file), rigs, borrowing.contains(file)) ? 1 : 0;
  });
  for (std::size_t i = 0; i < links.size(); ++i) {
    const auto& [file, rigs] = links[i];
    for (const Borrower* borrower : rigs) {
      const auto [at, is_new] = by_path.try_emplace(absolute_path(borrower->target.path), borrower->target);
      Target& rig = at->second;
      if (is_new || !rig.only_clips_of.empty()) rig.only_clips_of.push_back(file);
      if (is_covered[i] != 0) rig.stands_for.push_back(file);
    }
    if (is_covered[i] != 0) by_path.erase(file);
  }
  targets.clear();
  for (auto& [whole, target] : by_path) targets.push_back(std::move(target));
  sort_by_path(targets);
}

}  // namespace riglint
