// Phrases that several reports share, so that one fact reads alike in all.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "lint/result.hpp"

namespace riglint {

/// "5-20", or "-5 to 20", where a dash would read as a sign.
std::string range_text(const FrameRange& range);

/// "3, 5-20 and 24".
std::string frames_text(std::span<const FrameRange> frames);

/// "21%", of the height.
std::string share_text(double share);

/// "Land", or for a borrowed clip "Land of clips/land.fbx".
std::string clip_text(const Finding& finding);

/// "Land, frames 5-20", or "rest pose".
std::string when_text(const Finding& finding, bool names_clip_file = true);

/// ", skin elf" or ", scene Level". Empty where there is none.
std::string variant_text(const Finding& finding);

/// The same, but for the skin "default": most rigs have no other, and what is in it is worn under any.
inline std::string told_variant_text(const Finding& finding) {
  return finding.skin == "default" ? "" : variant_text(finding);
}

inline std::string value_text(const Finding& finding) { return value_text(finding.unit, finding.value); }

/// The clip of each finding of one cause but the worst.
std::vector<std::string> other_clips(std::span<const Finding* const> group);

/// One cause on one line: "the scale of Arm skews Hand by 12.5° (Land, and 2 more clips)". Its size adds the
/// frame, and how far it moves the picture.
std::string brief_text(std::span<const Finding* const> group, bool with_size = false);

/// "1 file, 4 clips, 212 frames: 1 error." `aside` follows the count of findings.
std::string totals_text(const RunResult& run, std::string_view aside = "");

/// One for each reason why checks were skipped.
std::vector<std::string> skipped_sentences(const RunResult& run);

/// The totals, and then what was not checked.
std::string summary_text(const RunResult& run, std::string_view aside = "");

/// For a report that is read away from standard error, which is where a shortfall is told.
std::vector<std::string> notices_and_shortfall(const RunResult& run);

/// Whether a file is in its engine's own format. Each of its findings then has a line to edit.
inline bool is_engine_scene(const FileResult& file) { return file.format == engine_name(file.engine.engine); }

/// The file and line to edit.
Location place_of(const FileResult& file, const Finding& finding);
/// "hero.tscn:14".
std::string place_text(const FileResult& file, const Finding& finding);

}  // namespace riglint
