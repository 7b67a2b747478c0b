// The data that diff_main.js reads.
#include "report/diff/diff_html.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "playback/playback.hpp"
#include "report/diff/diff_report.hpp"
#include "report/diff/diff_wording.hpp"
#include "report/html/listed_json.hpp"
#include "report/html/page.hpp"
#include "report/html/recording_json.hpp"
#include "report/json.hpp"
#include "report/wording.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

constexpr std::size_t most_names_on_page = 40;

Json page_line_json(const DiffLine& line) { return Json::array({line.label, printable(line.text)}); }

Json onion_skin_json(const Recording& recording, double tolerance, PageImages& images) {
  Json out = recording_json(recording, images);
  Json& plots = out["plots"] = {{"indices", recording.plots.indices}, {"curves", Json::object()}};
  for (const auto& [name, values] : recording.plots.curves) {
    plots["curves"][name].push_back(numbers_json(values, plotted_digits));
    plots["lines"][name].push_back(
        Json::array({json_number(tolerance), "tolerance " + share_text(tolerance)}));
  }
  return out;
}

Json page_clip_json(const FileDiff& file, std::size_t place, double tolerance, PageImages& images) {
  const RigDifference& difference = file.difference;
  const bool is_rest = place == difference.clips.size();
  const ClipDifference& clip = is_rest ? difference.rest_pose : difference.clips[place];
  Json out;
  out["name"] = is_rest ? "Rest pose" : printable(clip.name);
  out["oldName"] = printable(clip.old_name);
  out["isRest"] = is_rest;
  out["status"] = clip_status_name(clip.status);
  out["displacement"] = clip.displacement ? json_number(*clip.displacement) : Json();
  out["message"] = printable(change_text(clip, difference));
  out["fps"] = json_number(clip.shared.fps);
  out["first"] = clip.shared.first;
  out["frames"] = clip.shared.count;
  out["node"] = printable(clip.node);
  out["hasMoved"] = clip.has_moved;
  out["worst"] = telling_frame(clip);
  out["differing"] = ranges_json(clip.frames);
  if (file.playback && file.playback->recordings.contains(place)) {
    out["recording"] = onion_skin_json(file.playback->recordings.at(place), tolerance, images);
  }
  return out;
}

Json page_file_json(const FileDiff& file, double tolerance, PageImages& images) {
  Json out;
  out["path"] = printable(file.path());
  out["title"] = printable(file_title(file));
  out["skin"] = printable(file.skin.empty() ? file.scene : file.skin);
  out["status"] = file_status_name(status_of(file));
  out["error"] = file.error ? Json(printable(file.error->message)) : Json();
  out["byJoints"] = !file.difference.measured_vertices();
  out["clips"] = out["facts"] = Json::array();
  if (file.error) return out;
  for (const std::vector<DiffLine>& lines :
       {findings_lines(file.difference.findings, most_names_on_page), rig_lines(file, most_names_on_page)}) {
    for (const DiffLine& line : lines) out["facts"].push_back(page_line_json(line));
  }
  for (std::size_t place = 0; file.difference.are_related && place <= file.difference.clips.size(); ++place) {
    out["clips"].push_back(page_clip_json(file, place, tolerance, images));
  }
  if (const ClipDifference* largest = largest_change(file.difference)) {
    const std::vector<ClipDifference>& clips = file.difference.clips;
    const bool is_rest = largest == &file.difference.rest_pose;
    out["clips"][is_rest ? clips.size() : static_cast<std::size_t>(largest - clips.data())]["isLargest"] =
        true;
  }
  return out;
}

Json changed_findings_json(const RigDifference& difference) {
  Json out = Json::array();
  for (const Finding& finding : difference.findings.added) {
    out.push_back(compared_finding_json(finding, "new", difference, false));
  }
  for (const WorseFinding& worse : difference.findings.worse) {
    Json& listed = out.emplace_back(compared_finding_json(worse.finding, "worse", difference, false));
    listed["was"] = printable(fmt::format("{} ({})", value_text(worse.finding.unit, worse.old_value),
                                          severity_name(worse.old_severity)));
  }
  for (const Finding& finding : difference.findings.mended) {
    out.push_back(compared_finding_json(finding, "mended", difference, true));
  }
  return out;
}

}  // namespace

Json compared_finding_json(const Finding& finding, std::string_view status, const RigDifference& difference,
                           bool is_of_old_version) {
  Json out = listed_finding_json(finding);
  out["status"] = status;
  const auto clip = std::ranges::find_if(difference.clips, [&](const ClipDifference& each) {
    return finding.clip_index && (is_of_old_version ? each.old_index : each.new_index) == finding.clip_index;
  });
  // The rest pose comes after all clips.
  if (clip != difference.clips.end() || !finding.clip_index) out["change"] = clip - difference.clips.begin();
  return out;
}

Json diff_page_data(const DiffRun& run, PageImages& images) {
  Json out;
  out["version"] = RIGLINT_VERSION;
  out["summary"] = diff_totals_text(run);
  out["tolerance"] = json_number(run.tolerance);
  out["notices"] = array_of(run.notices, printable);
  for (const std::string& problem : problems_of(run)) out["notices"].push_back(printable(problem));
  describe_checks(out);
  out["files"] =
      array_of(run.files, [&](const FileDiff& file) { return page_file_json(file, run.tolerance, images); });
  return out;
}

std::string diff_html_report(const DiffRun& run, const ReportOptions& /*options*/) {
  PageImages images;
  Json data = diff_page_data(run, images);
  for (std::size_t i = 0; i < run.files.size(); ++i) {
    data["files"][i]["outcomes"] = changed_findings_json(run.files[i].difference);
  }
  data["images"] = images.take();
  return filled_page(diff_page, data);
}

}  // namespace riglint
