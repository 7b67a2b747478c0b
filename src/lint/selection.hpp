// Turns settings into what will run on one rig: which clips, which checks, and with which limits.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checks/check.hpp"
#include "lint/settings.hpp"
#include "rig/rig.hpp"

namespace riglint {

/// Those that any of the patterns picks, as for `find_clips`, in order. With no pattern, all.
std::vector<std::size_t> chosen_clips(const Rig& rig, const std::vector<std::string>& patterns = {});

struct ActiveCheck {
  const Check* check;
  Limits limits;
  std::optional<Severity> severity;
  SeverityBy severity_by = SeverityBy::picture;
};

/// Each limit is the settings', else the rig's origin's, else the check's own.
ActiveCheck activate(const Check& check, const Rig& rig, const RigSettings& settings);

/// The selected checks, less those that are idle: see `Check::idle_because`.
std::vector<ActiveCheck> active_checks(const Rig& rig, const RigSettings& settings);

/// The checks whose curves reports give: the default ones, selected or not, and any other that is selected.
std::vector<ActiveCheck> plotted_checks(const Rig& rig, RigSettings settings);

}  // namespace riglint
