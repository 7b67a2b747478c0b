// Settings come in layers, and a later one replaces only what it sets. So most fields are optional, and
// defaults are filled in last.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "checks/check.hpp"
#include "measure/roles.hpp"

namespace riglint {

struct CheckSettings {
  Limits limits;                     // only those that were set
  std::optional<Severity> severity;  // for all of the check's findings, but its quiet notes
};

/// A node that the game's code squashes.
struct SquashSetting {
  std::string node;
  double amount = 1;
  int line = 0;  // in riglint.toml; 0 for the command line
};

/// From "NODE" or "NODE=AMOUNT". Fails where the amount is no number above 0.
SquashSetting parse_squash(std::string_view text);

/// What decides a severity: the limits and then the picture, or the limits alone.
enum class SeverityBy : std::uint8_t { picture, limits };

/// What `riglint.toml` can say of all rigs at its top level, or of some in a `[[rig]]` table. Unset fields
/// leave an earlier table's values, or the defaults.
struct RigSettings {
  std::optional<std::vector<std::string>> select;
  std::vector<std::string> extend_select;
  std::vector<std::string> ignore;
  std::map<std::string_view, CheckSettings> checks;  // by id
  /// Unset, it is looked for in the project around the rig: see `settings_for`.
  std::optional<Engine> engine;
  std::optional<double> fps;
  std::optional<std::string> skin;
  std::optional<double> floor_height;
  std::optional<Vec3> up;
  std::vector<std::string> loops;  // clip names or globs
  std::vector<std::string> one_shots;
  std::optional<std::vector<std::string>> scenery;
  std::optional<std::vector<std::string>> sockets;
  std::optional<SeverityBy> severity_by;
  std::optional<std::vector<SquashSetting>> squashes;
  std::vector<std::string> clips_from;  // paths or globs, from the configuration's folder

  void overlay(const RigSettings& later);
  [[nodiscard]] Roles roles() const;
};

/// The least severity that fails a run; none for "never".
using FailOn = std::optional<Severity>;

}  // namespace riglint
