// What `riglint fix` did, as its reports read it.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compare/diff_run.hpp"
#include "lint/result.hpp"

namespace riglint {

/// The farthest that any vertex moved.
struct Movement {
  double share_of_height = 0;
  std::optional<std::string> clip;  // none for the rest pose
  int frame = 0;
  std::string node;
};

/// How far something that the game hangs on a node would move.
struct AttachmentMove {
  std::string node;
  double share_of_height = 0;
};

struct MadeEdit {
  std::string text;
  std::optional<std::size_t> clip_index;  // none for an edit to the rig itself
};

/// Edits that passed the proof together.
struct Repair {
  std::string summary;
  std::vector<MadeEdit> edits;
  Movement moved;
  std::vector<AttachmentMove> attachments;  // farthest first
};

/// The reason for a finding that the user left out.
constexpr std::string_view cause_not_named = "--cause does not name its cause";

struct FindingOutcome {
  Finding finding;
  std::optional<std::size_t> repair;  // into `repairs`; none where it was declined
  std::string reason;                 // why it was declined
};

struct RepairLog {
  std::vector<Repair> repairs;           // in the order of their making
  std::vector<FindingOutcome> outcomes;  // the repaired, and then the declined, worst first
  Movement moved;                        // by all of them together
  std::vector<std::string> notices;
};

struct FileFix {
  RepairLog log;
  /// What `check` says of the result, under the input's name; or why there is no result.
  FileResult result;
  bool is_rewritable = true;          // false for a file that no editor takes
  std::optional<std::string> output;  // none in a dry run
  std::vector<std::string> written;
  FileDiff diff;  // the input against the result
};

struct FixRun {
  bool is_dry = false;
  std::vector<FileFix> files;
  RunResult checked;  // what `check` would report of the results
};

}  // namespace riglint
