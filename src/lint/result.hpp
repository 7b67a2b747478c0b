// What a run found, as plain data. Every report is written from it, and `merge` rebuilds it from JSON
// reports.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "checks/finding.hpp"
#include "lint/settings.hpp"
#include "measure/curves.hpp"

namespace riglint {

/// What a check made of a clip. `failed` means a warning or an error, there or in the rest pose.
enum class Status : std::uint8_t { passed, failed, skipped };

std::string_view status_name(Status status);

/// A value with its unit: "34.7°", "×1.21".
std::string value_text(std::string_view unit, double value);

struct CheckResult {
  std::string check;
  Status status = Status::passed;
  std::string reason;  // why all or part of it did not run
};

struct ClipResult {
  std::string name;
  std::size_t index = 0;  // among the rig's clips
  double fps = 30;
  int first_frame = 0;
  std::size_t frames = 0;
  std::vector<CheckResult> checks;
  /// All of them where they were asked for; else only in a clip with an area finding.
  Curves curves;
  ClipSource source;
  bool overflows = false;  // a pose could not be measured, which each check gives as its reason
};

struct FileError {
  std::string code;
  std::string message;
};

/// A finding that an `[[allow]]` table set aside.
struct Waived {
  Finding finding;
  std::string reason;
};

/// A table of the configuration, or a `--clip` pattern, that could have applied to a file, and whether it
/// did.
struct SettingUse {
  std::string place;      // "riglint.toml:12"
  std::string unused;     // what to say if it applied to no file; empty if it applied to this one
  bool required = false;  // the run has fallen short if it applies to no file
};

/// The engine that a file was linted for.
struct EngineUse {
  Engine engine = Engine::none;
  std::string source;  // the file or the flag that names it
};

struct Playback;

struct FileResult {
  std::string path;  // as the user would type it
  /// From the root of its repository, else from its configuration's folder, else from the working folder.
  std::string repository_path;
  std::string format;
  std::optional<FileError> error;
  FailOn fail_on = Severity::error;
  EngineUse engine;
  std::vector<std::string> unsimulated;
  std::vector<std::string> notices;
  std::vector<ClipResult> clips;
  std::vector<Finding> findings;  // worst first
  std::vector<Waived> waived;
  std::vector<Finding> baselined;  // known, and no worse than they were
  std::vector<SettingUse> setting_uses;
  std::shared_ptr<const Playback> playback;  // null unless `record_playbacks` reached this file
};

/// One of the parts that a run was split into.
struct Shard {
  std::size_t index = 0;  // from 1
  std::size_t count = 0;
  std::string of;  // a digest of the whole run's files and flags
};

/// A file that may hold animation, in a format that riglint does not read.
struct UnreadFile {
  std::string path;
  std::string kind;  // its extension
};

/// One run. It needs no rig to be read, and is the same at any number of threads.
struct RunResult {
  std::vector<FileResult> files;     // by path
  std::vector<std::string> notices;  // sorted
  std::string error_if_empty;        // what is wrong if the whole run has no file; empty where that is a pass
  std::optional<Shard> shard;
  std::vector<UnreadFile> unread;  // by path
};

/// One engine, over a run.
struct EngineTally {
  std::size_t files = 0;
  std::set<std::string> sources;
};

struct Summary {
  std::size_t files = 0;
  std::size_t unreadable = 0;
  std::size_t clips = 0;
  std::size_t frames = 0;
  std::size_t errors = 0;
  std::size_t warnings = 0;
  std::size_t notes = 0;
  std::size_t waived = 0;
  std::size_t baselined = 0;
  std::map<Engine, EngineTally> engines;
  std::map<std::string, std::size_t> unread;  // by kind
};

Summary summarise(const RunResult& run);

/// The run's own notices, and one for each configuration table that applied to no file.
std::vector<std::string> all_notices(const RunResult& run);

/// Why a run that went without error still checked less than it was asked to, or nothing. A shard cannot
/// tell.
std::string shortfall(const RunResult& run);

/// Indices into the run's files: the unreadable, then by their worst finding, then by path.
std::vector<std::size_t> worst_files_first(const RunResult& run);

/// Whether any finding is at or above its file's `fail_on`.
bool has_failing_finding(const RunResult& run);

}  // namespace riglint
