// `repair` knows rigs and edits. Here it is given a project's files: how to read, lint and edit them, all in
// memory.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "project/clips/unlinked_clips.hpp"
#include "project/find/find_files.hpp"
#include "project/options.hpp"
#include "project/route_edits.hpp"
#include "repair/outcome.hpp"
#include "repair/version.hpp"
#include "support/thread_pool.hpp"

namespace riglint {

struct FixOptions {
  LintOptions lint;
  bool all = false;                 // also what may be meant
  std::vector<std::string> causes;  // only these: names, paths or globs
  bool writes_in_place = false;
  bool writes_clip_files = false;             // those that the configuration or the command line adds
  std::span<const Target> run;                // all that is being repaired, which may share those files
  UnlinkedClipFinder* clip_finder = nullptr;  // none looks for none
  /// These two are for a file that is repaired with its family. The first is as in `RepairSubject`, or null.
  std::function<std::string(const Finding&)> why_left;
  SkeletonCopies family;
};

/// Called while both versions are in memory; they are the same where nothing was repaired. It may throw
/// `InputError`, which becomes the file's error.
using OnFixed =
    std::function<void(const RepairedVersion& before, const RepairedVersion& after, FileFix& fix)>;

/// Repairs a rig in memory. Nothing for a file that was not named and is no rig. Bad input comes back in the
/// result, never as an exception.
std::optional<FileFix> fix_file(const Target& target, const FixOptions& options, ThreadPool& pool,
                                const OnFixed& on_fixed = {});

}  // namespace riglint
