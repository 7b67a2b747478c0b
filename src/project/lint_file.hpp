// `lint` knows only a rig and its settings. Here its result gains all that the project adds: paths,
// fingerprints, waivers and what `fix` could do. `check`, `diff` and `fix` all come through this one entry.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "formats/load.hpp"
#include "lint/lint_rig.hpp"
#include "project/find/find_files.hpp"
#include "project/options.hpp"

namespace riglint {

/// Nothing for a file that was not named and is no rig. Bad input comes back in the result, never as an
/// exception.
std::optional<FileResult> lint_file(const Target& target, const LintOptions& options, const Workers& workers);

/// For a caller that goes through clips or variants by itself.
struct LintScope {
  std::optional<std::vector<std::size_t>> clips;  // rising; in place of those that the options choose
  bool stands_for_all = false;                    // the other clips could show nothing more
  bool is_one_variant = false;
  RigLoader load;  // for the other variants, where the file is open already
};

/// The same for a rig as `prepare_rig` gives it. Throws `InputError`.
FileResult lint_prepared(const Rig& rig, const Target& target, const LintOptions& options,
                         const LintScope& scope, const Workers& workers);

FileError file_error(ErrorCode code, std::string_view message);

/// What became of a `--clip` pattern in a file with these clips.
SettingUse clip_pattern_use(const std::string& pattern, bool matches,
                            std::span<const std::string_view> clips);

}  // namespace riglint
