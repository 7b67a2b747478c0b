#include "cli/baseline_file.hpp"

#include "cli/terminal.hpp"
#include "formats/foreign.hpp"
#include "project/known/migrate_baseline.hpp"
#include "report/baseline_json.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "support/write_files.hpp"

namespace riglint {
namespace {

/// The entries of a baseline that is about to be replaced.
std::vector<BaselineEntry> entries_to_update(const Path& path) {
  std::error_code ignored;
  const bool is_new =
      !std::filesystem::exists(path, ignored) ||
      (std::filesystem::is_regular_file(path, ignored) && std::filesystem::is_empty(path, ignored));
  if (has_rig_extension(path) || !(is_new || is_baseline_file(path))) {
    fail(ErrorCode::usage,
         "{}: not a baseline, so riglint will not write over it; give a name of its own, as in "
         "--write-baseline riglint-baseline.json",
         path_text(path));
  }
  return is_new ? std::vector<BaselineEntry>() : load_baseline(path);
}

std::vector<BaselineEntry> write_baseline(const Path& path, const RunResult& run,
                                          const BaselineScope& scope) {
  const WriteLock lock(path);  // shards that run side by side take turns
  BaselineUpdate update =
      update_baseline(run, migrate_baseline(entries_to_update(path), run, scope).entries, scope);
  write_file(path, baseline_json(update.entries));
  print_diagnostic(fmt::format(
      "{} holds {}: {} added, {} changed, {} removed{}", path_text(path),
      counted(update.entries.size(), "finding"), update.added, update.changed, update.removed,
      update.unseen > 0 ? fmt::format(", {} kept that this run did not look at", update.unseen) : ""));
  return std::move(update.entries);
}

}  // namespace

Baselines::Baselines(const CheckArguments& arguments, const Outputs& outputs, std::span<const Path> art,
                     std::span<const Target> targets)
    : writes_(arguments.write_baseline.has_value()) {
  const auto open = [&](const Path& path) {
    if (path.empty() || by_path_.contains(path)) return;
    outputs.keep_off(path);
    by_path_[path] = {baseline_root(path, art), writes_ ? entries_to_update(path) : load_baseline(path)};
  };
  if (const std::optional<std::string>& name = writes_ ? arguments.write_baseline : arguments.baseline) {
    if (*name == "-") fail(ErrorCode::usage, "a baseline must be a file");
    named_ = paths_from({*name}).front();
  }
  open(named_);
  for (const Target& target : targets) open(path_for(target));
}

const Path& Baselines::path_for(const Target& target) const {
  return named_.empty() ? target.config->baseline : named_;
}

std::vector<BaselineEntry> Baselines::entries_of(const Target& target) const {
  std::vector<BaselineEntry> its_own;
  const auto found = by_path_.find(path_for(target));
  if (found == by_path_.end()) return its_own;
  const std::string file = path_from_root(target.path, found->second.root);
  for (const BaselineEntry& entry : found->second.entries) {
    if (entry.file == file) its_own.push_back(entry);
  }
  return its_own;
}

void Baselines::apply(RunResult& run, std::span<const Target> targets, const LintOptions& options) {
  for (auto& [path, baseline] : by_path_) {
    std::vector<Target> its_own;
    for (const Target& target : targets) {
      if (path_for(target) == path) its_own.push_back(target);
    }
    const BaselineScope scope{baseline.root, its_own, options};
    if (writes_ && shortfall(run).empty()) baseline.entries = write_baseline(path, run, scope);
    MigratedBaseline known = migrate_baseline(baseline.entries, run, scope);
    for (auto& [file, notice] : known.notices) run.files[file].notices.push_back(std::move(notice));
    apply_baseline(run, known.entries, scope);
  }
}

}  // namespace riglint
