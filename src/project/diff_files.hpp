// A file can be shown in several skins or scenes, and a player may see any. Each is compared, but most
// changes show in all of them, so the usual one is told of, and another only where it has something to add.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "compare/compare_rigs.hpp"
#include "compare/diff_run.hpp"
#include "project/find/find_files.hpp"
#include "project/options.hpp"

namespace riglint {

struct FileVersion {
  Target target;
  std::string label;  // what reports call it: a path, or "HEAD:art/hero.glb"
};

/// One is missing for a file that was added or removed.
struct VersionPair {
  std::optional<FileVersion> before;
  std::optional<FileVersion> after;
};

/// Called while the rigs of a finished comparison are still in memory. A missing version's is null.
using OnCompared = std::function<void(const RigFacts* old_facts, const RigFacts* new_facts, FileDiff& file)>;

enum class ToldVariants : bool { with_news, all };

/// Reads, compares and lints two versions. The first result is for the usual skin or scene. A
/// version that was not named and is no rig counts as missing, and where both are there is no result. Bad
/// input comes back in a result, never as an exception.
std::vector<FileDiff> diff_files(const VersionPair& pair, const LintOptions& options, double tolerance,
                                 ThreadPool& pool, const OnCompared& on_compared = {},
                                 ToldVariants wanted = ToldVariants::with_news);

}  // namespace riglint
