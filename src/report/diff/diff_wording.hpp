// The words of a diff, which the text, the annotations and the page all use.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "compare/diff_run.hpp"
#include "report/facts.hpp"

namespace riglint {

/// "old.glb → new.glb".
std::string file_title(const FileDiff& file);

/// "moves 21% at Head on frame 3; frames 2-9 differ". It does not name the clip.
std::string change_text(const ClipDifference& clip, const RigDifference& difference);

/// One thing to tell of a file.
struct DiffLine {
  std::string_view label;
  std::string text;
  Tone tone = Tone::plain;
  const ClipDifference* clip = nullptr;  // that changed
  const Finding* finding = nullptr;      // that is new or worse
};

/// Each list is cut short after about `most` entries.
std::vector<DiffLine> clip_lines(const RigDifference& difference, std::size_t most);
/// Nodes, the mesh, and what was not compared.
std::vector<DiffLine> rig_lines(const FileDiff& file, std::size_t most);
std::vector<DiffLine> findings_lines(const FindingDifferences& findings, std::size_t most);

/// All three, in the order in which they are told. Unless `verbose`, they fit a screen.
std::vector<DiffLine> file_lines(const FileDiff& file, bool verbose);

/// Among many, a file that was only saved again is counted and no more.
bool is_worth_telling(const FileDiff& file, const DiffRun& run, bool verbose);

/// "Rigs: 1 changed. Clips: 2 changed, 74 same. Findings: 1 new."
std::string diff_totals_text(const DiffRun& run);

}  // namespace riglint
