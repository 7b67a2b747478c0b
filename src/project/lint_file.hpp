#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "lint/lint_rig.hpp"
#include "lint/result.hpp"
#include "project/clip_files.hpp"
#include "project/find_files.hpp"
#include "project/options.hpp"

namespace riglint {

/// Bad input, as a result holds it.
FileError file_error(ErrorCode code, std::string_view message);

/// Nothing for a file that was not named and is no rig. Bad input comes back in the result, never as an
/// exception.
std::optional<FileResult> lint_file(const Target& target, const LintOptions& options, const Workers& workers);

/// The same for a rig that is already prepared, less that step's `entry_uses`. Throws `InputError`.
FileResult lint_prepared(const Rig& rig, const ClipHomes& homes, const Target& target,
                         const LintOptions& options, const Workers& workers);

/// Lints a target's rig once it is prepared: gives `file` its clips and findings, with fingerprints and
/// waivers. Throws `InputError`.
void add_findings(const Rig& rig, const ClipHomes& homes, const Target& target, const LintOptions& options,
                  const Workers& workers, const RigInSkin& in_skin, FileResult& file);

/// What one `--clip` made of a file that has these clips.
EntryUse clip_pattern_use(const std::string& pattern, bool matches, std::span<const std::string_view> clips);

}  // namespace riglint
