// Each way in which an import can differ from its file is measured with the others held equal, so that a
// finding names one cause, and its remedy takes away all that it reports.
#pragma once

#include <optional>

#include "checks/check.hpp"
#include "measure/frame_gaps.hpp"
#include "simulate/godot/import.hpp"

namespace riglint {

/// One clip, or the rest pose, of a file that Godot imports.
struct ImportRun {
  const Excerpt& excerpt;
  const ClipRun& run;  // the excerpt's
  const GapBound& bound;
  const ImportSettings& settings;
  const Limits& limits;
  /// Which frames are at fault takes the longest to find, and only a file's worst clip is asked.
  bool lists_frames = false;

  [[nodiscard]] FrameGaps gaps_between(const Player& a, const Player& b) const;
  /// For the gap on one frame, with its numbers and frames. It has no words or severity yet.
  [[nodiscard]] Finding finding_at(std::string_view kind, FrameGaps& gaps, std::size_t index) const;
};

/// What resampling and the optimiser do to a clip that already has these quirks. It has no remedies yet,
/// since the rate must suit all the file's clips.
std::optional<Finding> find_import_loss(const ImportRun& import, const std::set<ImportQuirk>& quirks);
void add_import_cure(const Rig& rig, Finding& finding);

std::optional<Finding> find_import_quirk(const ImportRun& import, ImportQuirk quirk);

/// Whether any vertex has more weights than Godot keeps.
bool has_surplus_weights(const Rig& rig);
std::optional<Finding> find_dropped_weights(const ImportRun& import);

/// To give these settings to the model, first having Godot write its `.import` if need be.
Remedy settings_remedy(const ImportSettings& settings, std::vector<std::string> values);

}  // namespace riglint
