// Each command is a function of a plain struct of its arguments, so that none depends on the parser.
#pragma once

#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "project/find/find_files.hpp"
#include "project/options.hpp"

namespace riglint {

enum ExitStatus : int { exit_passed = 0, exit_findings = 1, exit_could_not_lint = 2 };

/// The flags that say how a rig is read, which every command on rigs has.
struct RigArguments {
  std::optional<std::string> config;
  bool no_config = false;
  std::vector<std::string> clips_from;
  std::optional<std::string> skin;
  std::optional<double> fps;
  std::optional<std::string> engine;

  [[nodiscard]] ConfigFinder config_finder() const;
  [[nodiscard]] LintOptions lint_options() const;
  [[nodiscard]] Target target_of(const std::string& file) const;
  /// One rig, as `check` would have it but for the choice of skin. Errors name the file.
  [[nodiscard]] Rig load(const std::string& file, bool fullest_skin) const;
};

/// The flags that say which reports are written.
struct OutputArguments {
  std::string format = "text";
  std::optional<std::string> output;
  std::vector<std::string> reports;  // FORMAT=FILE
  std::string color = "auto";
  bool verbose = false;
  bool curves = false;
  std::optional<std::string> fail_on;
};

/// The flags that choose clips and checks.
struct ChoiceArguments {
  std::vector<std::string> clips;
  std::vector<std::string> select;
  std::vector<std::string> extend_select;
  std::vector<std::string> ignore;

  /// Fails on an unknown check.
  void apply_to(LintOptions& options) const;
};

struct CheckArguments {
  std::vector<std::string> paths;
  RigArguments rig;
  OutputArguments output;
  ChoiceArguments choice;
  std::vector<std::string> squashes;  // NODE[=AMOUNT]
  bool skip_non_rigs = false;
  unsigned jobs = std::thread::hardware_concurrency();
  std::optional<std::string> baseline;
  std::optional<std::string> baseline_ref;
  std::optional<std::string> write_baseline;
  std::optional<std::string> as;
  std::optional<std::string> changed;
  std::optional<std::string> files_from;
  std::optional<std::string> shard;
  bool list_scenes = false;  // these two are riglint-blend's: see scenes.hpp
  std::optional<std::string> exports;
};

struct MergeArguments {
  std::vector<std::string> reports;
  OutputArguments output;
};

struct SampleArguments {
  std::string file;
  RigArguments rig;
  std::optional<std::string> clip;
  std::optional<double> time_s;
  std::optional<double> frame;
};

struct InitArguments {
  std::vector<std::string> paths;
  bool force = false;
  bool print = false;
};

// Each throws `InputError` where it cannot go on.
ExitStatus run_check(const CheckArguments& arguments);
ExitStatus run_merge(const MergeArguments& arguments);
ExitStatus run_sample(const SampleArguments& arguments);
ExitStatus run_inspect(const std::string& file, const RigArguments& arguments);
ExitStatus run_explain(const std::string& id, const std::string& program);
ExitStatus run_init(const InitArguments& arguments);

std::vector<Path> paths_from(const std::vector<std::string>& arguments);

}  // namespace riglint
