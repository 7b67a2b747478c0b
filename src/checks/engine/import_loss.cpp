// Resampling and the optimiser mostly move a pose a little in time, which nobody sees. So a frame is judged
// by its loss: how far it is from the nearest pose that Godot shows within a frame of it.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "checks/engine/import.hpp"
#include "checks/engine/import_kinds.hpp"
#include "checks/remedy_words.hpp"
#include "checks/warn_and_error.hpp"
#include "simulate/godot/cure.hpp"

namespace riglint {
namespace {

/// A pose is deleted where its loss is this much of the file's larger move to a neighbouring frame.
constexpr double deleted_share_of_move = 0.75;

class LossJudge {
 public:
  LossJudge(const ImportRun& import, const std::set<ImportQuirk>& quirks)
      : import_(import),
        run_(import.run),
        quirks_(quirks),
        lost_share_(import.limits.at("import_lost")),
        in_godot_(run_.rig, run_.clip, {.quirks = quirks, .optimises = true}),
        exact_(quirks.empty() ? std::nullopt
                              : std::optional<ImportedPlayer>(std::in_place, run_.rig, run_.clip,
                                                              ImportSteps{quirks, false, &run_.timeline})),
        meant_(exact_ ? exact_->player() : run_.player),
        gaps_(import.gaps_between(meant_, in_godot_.player())),
        frame_(run_.snapshot()),
        other_(run_.snapshot()) {}

  std::optional<Finding> worst() {
    std::optional<std::size_t> worst = gaps_.worst(warn_limit(import_.limits));
    if (!worst) return std::nullopt;
    Severity gravest = Severity::note;
    for (std::size_t index = 0; index < run_.timeline.size(); ++index) {
      if (!gaps_.is_over(index, std::min(lost_share_, import_.limits.at("import_blurred")))) continue;
      const Severity severity = severity_at(index);
      if (std::pair(severity, share_at(index)) <= std::pair(gravest, share_at(*worst))) continue;
      gravest = severity;
      worst = index;
    }
    return describe(*worst, gravest);
  }

 private:
  double share_at(std::size_t index) { return gaps_.at(index).share_of_height; }

  /// How far `frame_` is from that pose.
  double share_from(const Player& player, double time_s) {
    other_.take(player.pose(std::clamp(time_s, run_.clip->start_s, run_.clip->end_s)));
    return displacement(frame_, other_).value_or(Displacement{}).share_of_height;
  }

  /// Of `frame_`, in quarter frames, the nearest first. It stops once the loss is too small to matter.
  double loss_at(std::size_t index) {
    const double enough = std::min(lost_share_, import_.limits.at("import_blurred"));
    double least = share_at(index);
    for (const int quarters : {1, -1, 2, -2, 3, -3, 4, -4}) {
      if (least < enough) break;
      const double time_s = run_.timeline.time_s(index) + quarters / (4 * run_.timeline.fps());
      least = std::min(least, share_from(in_godot_.player(), time_s));
    }
    return least;
  }

  double optimiser_share_at(std::size_t index) {
    if (!import_.settings.optimises) return 0;
    if (!resampled_) resampled_.emplace(run_.rig, run_.clip, ImportSteps{quirks_});
    frame_.take(in_godot_.player().pose(run_.timeline.time_s(index)));
    return share_from(resampled_->player(), run_.timeline.time_s(index));
  }

  Severity severity_at(std::size_t index) {
    const Timeline& timeline = run_.timeline;
    frame_.take(meant_.pose(timeline.time_s(index)));
    const double loss = loss_at(index);
    if (loss >= lost_share_) {
      const double move =
          std::max(share_from(meant_, timeline.time_s(std::max<std::size_t>(index, 1) - 1)),
                   share_from(meant_, timeline.time_s(std::min(index + 1, timeline.size() - 1))));
      if (loss >= deleted_share_of_move * move) return Severity::error;
    }
    const bool shows =
        loss >= import_.limits.at("import_blurred") || optimiser_share_at(index) >= lost_share_;
    return shows ? Severity::warning : Severity::note;
  }

  Finding describe(std::size_t index, Severity severity) {
    Finding finding = import_.finding_at(import_loss_kind, gaps_, index);
    finding.severity = severity;
    if (severity != Severity::note) finding.limit = lost_share_;
    if (!import_.lists_frames) return finding;
    const bool is_optimised_away = optimiser_share_at(index) >= finding.value / 2;
    const std::string step = is_optimised_away
                                 ? "Godot's optimiser"
                                 : fmt::format("Godot's resampling at {} fps", rounded(import_.settings.fps));
    finding.headline = fmt::format("{} {} {}", step,
                                   severity == Severity::error     ? "deletes the pose of"
                                   : severity == Severity::warning ? "changes the pose of"
                                                                   : "shifts the motion of",
                                   finding.cause);
    if (!is_optimised_away && run_.clip->fps != import_.settings.fps) {
      finding.add(Detail::Kind::reason,
                  fmt::format("the clip was made at {} fps", rounded(run_.clip->fps, 4)));
    }
    return finding;
  }

  const ImportRun& import_;
  const ClipRun& run_;
  const std::set<ImportQuirk>& quirks_;
  double lost_share_;
  ImportedPlayer in_godot_;
  std::optional<ImportedPlayer> exact_;      // with the quirks alone; none where that is the file
  std::optional<ImportedPlayer> resampled_;  // with the optimiser off; made when first needed
  const Player& meant_;
  FrameGaps gaps_;
  Snapshot frame_;
  Snapshot other_;
};

}  // namespace

std::optional<Finding> find_import_loss(const ImportRun& import, const std::set<ImportQuirk>& quirks) {
  return LossJudge(import, quirks).worst();
}

void add_import_cure(const Rig& rig, Finding& finding) {
  const std::uint32_t document = finding.edit_place.document;
  const ImportSettings& settings = *rig.documents[document].import_settings;
  const double fps = exact_import_fps(rig, document);
  if (fps == settings.fps && !settings.optimises) {
    return set_remedies(finding, rig,
                        {{Remedy::Kind::bake_keys, finding.cause}, {Remedy::Kind::waive, finding.cause}});
  }
  if (settings.stored == ImportSettings::Stored::in_file) {
    finding.edit_place = settings.place;
    if (fps == settings.fps) finding.edit_place.line = settings.player_line;
  }
  set_remedies(
      finding, rig,
      {settings_remedy(settings, {fmt::format("animation/fps={:g}", fps), "optimizer/enabled=false"})});
}

}  // namespace riglint
