// The HTML report is a fixed page with the run's data in it as JSON. Its lists are capped, so that a run of
// any size still opens in a browser.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "playback/playback.hpp"
#include "report/entries.hpp"
#include "report/html/listed_json.hpp"
#include "report/html/page.hpp"
#include "report/html/recording_json.hpp"
#include "report/json.hpp"
#include "report/report.hpp"
#include "report/wording.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

constexpr std::size_t most_listed_files = 2000;
constexpr std::size_t most_listed_findings = 5000;
constexpr std::size_t most_listed_clips = 10000;
constexpr std::size_t most_listed_notices = 100;
/// For curves that come with the results, where no clip was recorded. See `weight_of`.
constexpr std::size_t unrecorded_plot_budget = 2'000'000;

Json printable_json(std::span<const std::string> texts) {
  Json out = Json::array();
  for (const std::string& text : texts.first(std::min(texts.size(), most_listed_notices))) {
    out.push_back(printable(text));
  }
  if (texts.size() > out.size()) out.push_back(fmt::format("and {} more", texts.size() - out.size()));
  return out;
}

/// What the page's script reads. It lists the worst of a run that is too large, and says what it left out.
class PageData {
 public:
  explicit PageData(const RunResult& run) : run_(run), files_(worst_files_first(run)) {
    files_.resize(std::min(files_.size(), most_listed_files));
    choose_findings();
  }

  Json json() {
    Json out;
    out["version"] = RIGLINT_VERSION;
    out["summary"] = summary_text(run_);
    out["notices"] = printable_json(all_notices(run_));
    describe_checks(out);
    out["files"] = Json::array();
    for (const std::size_t index : files_) out["files"].push_back(file_json(run_.files[index]));
    out["leftOut"] = left_out();
    out["images"] = images_.take();
    return out;
  }

 private:
  void choose_findings() {
    std::vector<std::pair<int, const Finding*>> ranked;
    for (const std::size_t index : files_) {
      for (const Finding& finding : run_.files[index].findings) {
        ranked.emplace_back(finding.quiet ? -2 : static_cast<int>(finding.severity), &finding);
      }
      for (const Finding& finding : run_.files[index].baselined) ranked.emplace_back(-1, &finding);
      for (const Waived& waived : run_.files[index].waived) ranked.emplace_back(-1, &waived.finding);
    }
    std::ranges::stable_sort(ranked, {}, [](const auto& entry) { return -entry.first; });
    ranked.resize(std::min(ranked.size(), most_listed_findings));
    for (const auto& entry : ranked) findings_.insert(entry.second);
  }

  RecordingIndex recordings_of(const FileResult& file) {
    RecordingIndex index;
    if (file.playback) {
      for (const Recording& recording : file.playback->recordings) {
        index.add(recording, images_);
        if (!recording.pictures.empty()) drawn_.emplace(&file, recording.clip_index);
      }
      return index;
    }
    for (const ClipResult& clip : file.clips) {
      if (clip.curves.empty()) continue;
      if (plot_weight_ > unrecorded_plot_budget) break;
      const Recording recording{clip.index, "", {0, 1, 2}, thinned_plots(clip.curves, clip.frames)};
      plot_weight_ += weight_of(recording);
      index.add(recording, images_);
    }
    return index;
  }

  /// Each cause's findings. Those of one chain, or of one control, are in a row and have one number.
  Json causes_json(const FileResult& file, const RecordingIndex& recordings) {
    Json causes = Json::array();
    std::size_t chain = 0;
    const auto add_cause = [&](const CauseFindings& group, const Json& more) {
      Json cause = Json::array();
      for (const Finding* finding : group) {
        // One that has a control is listed under that.
        const bool is_elsewhere =
            !finding->control.empty() && !more.contains("control") && !more.contains("waived");
        if (is_elsewhere || !findings_.contains(finding)) continue;
        cause.emplace_back(listed_finding_json(*finding, recordings)).update(more);
        if (file.playback && !finding->quiet && !drawn_.contains({&file, finding->clip_index})) ++undrawn_;
      }
      if (!cause.empty()) causes.push_back(std::move(cause));
    };
    for (const std::vector<Finding>* findings : {&file.findings, &file.baselined}) {
      const bool is_baselined = findings == &file.baselined;
      for (const std::vector<CauseFindings>& driven : group_by_control(*findings, true)) {
        const Json more{{"chain", chain++},
                        {"baselined", is_baselined},
                        {"control", printable(driven.front().front()->control)}};
        for (const CauseFindings& group : driven) add_cause(group, more);
      }
      for (const ReportEntry& entry : entries_of(*findings)) {
        Json more{{"chain", chain++}, {"baselined", is_baselined}};
        add_cause(entry.head, more);
        more["follows"] = printable(entry.head.front()->cause);
        for (const CauseFindings& below : entry.below) add_cause(below, more);
      }
    }
    for (const Waived& waived : file.waived) {
      add_cause({&waived.finding}, {{"chain", chain++}, {"waived", printable(waived.reason)}});
    }
    return causes;
  }

  /// A clip with a listed finding is always listed, since the finding plays on its timeline.
  Json clips_json(const FileResult& file, const RecordingIndex& recordings) {
    std::set<std::optional<std::size_t>> needed;
    const auto need = [&](const Finding& finding) {
      if (findings_.contains(&finding)) needed.insert(finding.clip_index);
    };
    std::ranges::for_each(file.findings, need);
    std::ranges::for_each(file.baselined, need);
    std::ranges::for_each(file.waived, need, &Waived::finding);
    const AcceptedStatuses accepted(file);
    Json clips = Json::array();
    for (const ClipResult& clip : file.clips) {
      if (clips_ >= most_listed_clips && !needed.contains(clip.index)) continue;
      clips.push_back(listed_clip_json(clip, accepted, recordings));
      ++clips_;
    }
    return clips;
  }

  Json file_json(const FileResult& file) {
    RecordingIndex recordings = recordings_of(file);
    Json out;
    out["path"] = printable(file.path);
    out["error"] = file.error ? Json(printable(file.error->message)) : Json();
    out["unsimulated"] = printable_json(file.unsimulated);
    out["notices"] = printable_json(file.notices);
    out["recorded"] = file.playback != nullptr;
    out["failure"] = file.playback ? printable(file.playback->failure) : "";
    out["causes"] = causes_json(file, recordings);
    out["clips"] = clips_json(file, recordings);
    out["recordings"] = recordings.take();
    return out;
  }

  [[nodiscard]] std::string left_out() const {
    const Summary summary = summarise(run_);
    std::size_t findings = 0;
    for (const FileResult& file : run_.files) {
      findings += file.findings.size() + file.baselined.size() + file.waived.size();
    }
    std::vector<std::string> parts;
    if (summary.files > files_.size()) parts.push_back(counted(summary.files - files_.size(), "file"));
    if (findings > findings_.size()) parts.push_back(counted(findings - findings_.size(), "finding"));
    if (summary.clips > clips_) parts.push_back(counted(summary.clips - clips_, "clip"));
    if (undrawn_ > 0) parts.push_back("the pictures of " + counted(undrawn_, "finding"));
    if (parts.empty()) return "";
    return fmt::format("This report keeps the worst, and leaves out {}. Lint fewer files to see them.",
                       listed(parts, parts.size()));
  }

  const RunResult& run_;
  std::vector<std::size_t> files_;
  std::set<const Finding*> findings_;
  std::set<std::pair<const FileResult*, std::optional<std::size_t>>> drawn_;
  PageImages images_;
  std::size_t clips_ = 0;
  std::size_t undrawn_ = 0;
  std::size_t plot_weight_ = 0;
};

}  // namespace

std::string html_report(const RunResult& run, const ReportOptions& /*options*/) {
  return filled_page(check_page, PageData(run).json());
}

}  // namespace riglint
