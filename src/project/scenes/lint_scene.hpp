// A fault belongs to the innermost scene that has it by itself, which is its home. So whatever is found in an
// instance is held against that instance's own file: what is no worse there is that file's finding, word for
// word, and the rest is the instance's doing. No file's result then depends on which others are linted.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <span>

#include "project/lint_file.hpp"

namespace riglint {

struct Home;

/// What the scenes of one run share. Several threads may use it at once.
class SceneRun {
 public:
  /// `reported` are the files that tell their own faults, by absolute path.
  SceneRun(ConfigFinder configs, std::set<Path> reported);

  [[nodiscard]] std::shared_ptr<const Config> config_for(const Path& file);
  /// An excluded file counts too, since nobody wants to hear of it.
  [[nodiscard]] bool reports(const Path& file);

  /// Homes on the disk are linted once. Null for one that has not been.
  [[nodiscard]] std::shared_ptr<const Home> known_home(const Path& file);
  void keep_home(const Path& file, std::shared_ptr<const Home> home);

 private:
  std::mutex mutex_;
  ConfigFinder configs_;
  std::set<Path> reported_;
  std::map<Path, std::shared_ptr<const Home>> homes_;
};

/// Tells each target of the others. A shard's are told of the whole run's.
void join_scenes(std::span<Target> targets, const ConfigFinder& configs);

/// A file that a scene uses, read from the same version.
Target target_beside(const Target& scene, const Path& file);

/// As `lint_prepared`, with each fault once, and none that its home reports in this run.
FileResult lint_scene(const Rig& rig, const Target& target, const LintOptions& options,
                      const Workers& workers);

/// The same for some clips, with a finding for each copy of a fault.
FileResult lint_copies(const Rig& rig, const Target& target, const LintOptions& options,
                       const LintScope& scope, const Workers& workers);

/// The clips that can show what no other clip, and no home in this run, does. Rising.
std::vector<std::size_t> telling_clips(const Rig& rig, const Target& target, const LintOptions& options,
                                       ThreadPool& pool);

/// Whether a scene that was read has nothing to lint, as one that only animates its UI has not.
bool plays_nothing(const Rig& rig, const Target& target);

}  // namespace riglint
