// A repair is proposed and proved on one scene, but its edits reach every scene that plays the same clip or
// instances the same file. It must be right for each of them: no new fault, and no picture moved except where
// that mends a fault, and then no farther than in the scene that it was made for.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "project/find/find_files.hpp"
#include "project/options.hpp"
#include "repair/version.hpp"
#include "support/thread_pool.hpp"

namespace riglint {

class OtherScenes {
 public:
  /// Those of the project that `scene` is in, whether the run names them or not.
  OtherScenes(const Target& scene, const LintOptions& options, ThreadPool& pool);

  /// A clause for the user, or nothing. `moved` is how far the repair moves this scene, as a share of a
  /// figure's height.
  std::optional<std::string> object_to(const RepairedVersion& before, const RepairedVersion& after,
                                       double moved);

 private:
  const std::vector<Path>& users_of(const Path& file);
  [[nodiscard]] std::optional<std::string> object_in(const Path& user, const RepairedVersion& before,
                                                     const RepairedVersion& after, double moved) const;

  const Target& scene_;
  const LintOptions& options_;
  ThreadPool& pool_;
  std::map<Path, std::vector<Path>> users_;
};

}  // namespace riglint
