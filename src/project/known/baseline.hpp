// A baseline is a stored list of known findings. Every file that a release wrote must still be read.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "checks/worsening.hpp"
#include "support/files.hpp"
#include "support/normal_form.hpp"

namespace riglint {

constexpr std::string_view baseline_version_key = "riglint_baseline";
constexpr int baseline_version = 1;

/// A finding that is known, and how bad it was.
struct BaselineEntry {
  std::string file;  // from the baseline's root
  std::string check;
  std::string kind;
  std::optional<std::string> clip;  // none for the rest pose
  std::string cause_type;
  std::string cause_path;
  std::string skin;  // as chosen by a flag or the configuration; empty where none was
  Severity severity = Severity::error;
  double value = 0;
  std::string unit;
  std::string fingerprint;
  int measure_version = latest_measure;  // by which the value was taken
  /// For a borrowed clip, from the root. `clip` is then its name in that file.
  std::string clip_file;
  bool holds_size = true;              // false where `value` cannot be compared with today's; never stored
  std::optional<double> displacement;  // none with no mesh, and in entries from before it was stored
  std::string scene;                   // or skin; only for a finding that `is_known_by_variant`

  /// What the fingerprint is made of, in the order that entries are sorted by. Findings are matched on this,
  /// since outside a repository the hash itself depends on the working folder.
  [[nodiscard]] auto identity() const {
    // After a dash, a fingerprint tells apart clips that share a name.
    const std::string namesake = fingerprint.substr(std::min(fingerprint.find('-'), fingerprint.size()));
    return std::tuple(composed(file), check, kind, cause_type, composed(cause_path),
                      clip ? std::optional(composed(*clip)) : std::nullopt, composed(clip_file), namesake,
                      composed(scene));
  }

  [[nodiscard]] bool is_from_first_release() const { return measure_version == 1; }

  [[nodiscard]] FaultSize size() const { return {severity, magnitude(unit, value), displacement}; }
  /// Whether a finding is more severe than this, or has outgrown the slack where the size is held.
  [[nodiscard]] bool is_exceeded_by(const Finding& finding, const Slack& slack = slack_for_edits) const;
};

/// Throws `InputError`.
std::vector<BaselineEntry> parse_baseline(std::string_view text);
/// Throws `InputError`, which names the file.
std::vector<BaselineEntry> load_baseline(const Path& path);

/// Whether a file opens as a baseline does, be it sound or not.
bool is_baseline_file(const Path& path);

}  // namespace riglint
