// What `fix` did to each file, for people: its repairs, what it declined and why, and what it wrote. The text
// and the Markdown lay out the same items.
#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "report/entry_facts.hpp"
#include "report/fix/fix_report.hpp"
#include "report/markdown.hpp"
#include "report/text_lines.hpp"
#include "report/wording.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

struct FixItem {
  Fact head;
  std::vector<Fact> facts;
};

FixItem repair_item(const RepairLog& log, std::size_t index, bool verbose) {
  const Repair& repair = log.repairs[index];
  FixItem item{{"repaired:", repair.summary, Tone::good}};
  std::size_t count = 0;
  for (const FindingOutcome& outcome : log.outcomes) {
    if (outcome.repair != index || (++count > 1 && !verbose)) continue;
    const Finding* finding = &outcome.finding;
    item.facts.push_back(
        {"was:", head_label(finding->severity, finding->check) + ' ' + brief_text({&finding, 1})});
  }
  if (count > 1 && !verbose) item.facts.back().text += fmt::format(", and {} more", count - 1);
  for (const MadeEdit& edit : repair.edits) {
    if (verbose) item.facts.push_back({"edit:", edit.text});
  }
  item.facts.push_back({"moved:", movement_text(repair.moved)});
  if (!repair.attachments.empty()) {
    item.facts.push_back({"props:", attachments_text(repair, verbose), Tone::doubtful});
  }
  return item;
}

/// One for each cause, whatever its clips, where the reason is the same.
void add_declined_items(const FileFix& file, bool verbose, std::vector<FixItem>& items) {
  std::vector<std::pair<std::string_view, std::vector<Finding>>> by_reason;
  std::map<std::string_view, std::size_t> places;
  for (const FindingOutcome& outcome : file.log.outcomes) {
    if (outcome.repair || (!is_fault(outcome.finding) && !verbose)) continue;
    const auto [place, is_new] = places.try_emplace(outcome.reason, by_reason.size());
    if (is_new) by_reason.emplace_back(outcome.reason, std::vector<Finding>());
    by_reason[place->second].second.push_back(outcome.finding);
  }
  for (const auto& [reason, findings] : by_reason) {
    if (reason == cause_not_named && !verbose) {
      items.push_back({{"declined:", counted(findings.size(), "finding") + ", which --cause leaves out"}});
      continue;
    }
    for (const CauseFindings& cause : group_by_cause(findings)) {
      const Finding& worst = *cause.front();
      FixItem item{{"declined:", head_label(worst.severity, worst.check) + ' ' + worst.headline,
                    tone_of(worst.severity)},
                   cause_facts(file.result, cause, verbose)};
      item.facts.insert(item.facts.begin(), place_fact(file.result, worst));
      item.facts.push_back({"why not:", std::string(reason)});
      std::ranges::move(hand_facts(worst, "by hand:", verbose), std::back_inserter(item.facts));
      items.push_back(std::move(item));
    }
  }
}

std::vector<FixItem> items_of(const FileFix& file, bool verbose, bool with_error) {
  const FileResult& result = file.result;
  std::vector<FixItem> items;
  if (result.error && with_error) {
    items.push_back({{head_label(Severity::error, result.error->code), result.error->message, Tone::bad}});
  }
  for (std::size_t i = 0; i < file.log.repairs.size(); ++i) {
    items.push_back(repair_item(file.log, i, verbose));
  }
  add_declined_items(file, verbose, items);
  if (file.log.repairs.size() > 1) items.push_back({{"moved in all:", movement_text(file.log.moved)}});
  for (const std::string& note : file_notes(result)) items.push_back({{"note:", note, Tone::note}});
  if (!file.written.empty()) {
    items.push_back(
        {{"wrote:", listed(file.written, 6) + (!file.log.repairs.empty()    ? ""
                                               : file.output == result.path ? ", to match the others"
                                                                            : ", with no repair")}});
  }
  return items;
}

std::string fix_summary_text(const FixRun& run) {
  std::vector<std::string> sentences = skipped_sentences(run.checked);
  sentences.insert(sentences.begin(), fix_totals_text(run));
  return join(sentences, "\n");
}

}  // namespace

std::string fix_text_report(const FixRun& run, const ReportOptions& options) {
  TextLines lines(options);
  for (const FileFix& file : run.files) {
    const std::vector<FixItem> items = items_of(file, options.verbose, options.file_errors);
    if (items.empty()) continue;
    lines.heading(0, path_to_start_a_line(file.result.path), Tone::title, "");
    for (const FixItem& item : items) {
      lines.heading(2, item.head.label, item.head.tone, item.head.text);
      for (const Fact& fact : item.facts) lines.fact(fact, 2);
    }
    lines.blank();
  }
  for (const std::string& notice : all_notices(run.checked)) lines.heading(0, "note:", Tone::note, notice);
  lines.sentences(fix_summary_text(run));
  return lines.text();
}

std::string fix_markdown_report(const FixRun& run, const ReportOptions& options) {
  markdown::Room room(options);
  std::string out =
      markdown::opening("riglint fix", fix_summary_text(run), notices_and_shortfall(run.checked), room);
  for (const FileFix& file : run.files) {
    std::string title = fmt::format("\n### {}\n", markdown::code(file.result.path));
    for (const FixItem& item : items_of(file, options.verbose, true)) {
      const std::string part = fmt::format("{}\n**{}** {}\n{}{}", std::exchange(title, ""), item.head.label,
                                           markdown::words(item.head.text), item.facts.empty() ? "" : "\n",
                                           markdown::list_of(item.facts));
      if (room.takes(part.size())) out += part;
    }
  }
  return out + room.left_out("item");
}

}  // namespace riglint
