// What is told of one root cause, below its headline and its place, in the text and in Markdown alike.
#pragma once

#include <string>
#include <vector>

#include "report/entries.hpp"
#include "report/facts.hpp"
#include "report/quote.hpp"
#include "report/report.hpp"

namespace riglint {

/// "Land, frames 4-12". It names the clip's file where that is not the one to edit.
std::string moment_text(const FileResult& file, const Finding& finding);

/// The line under a headline that says which file is meant.
inline Fact arrow_to(std::string place) {
  return {.label = std::string(arrow_label), .tone = Tone::note, .literal = std::move(place)};
}

/// "--> hero.tscn:12:27, Land, frames 4-12". It has a column where the line is quoted.
Fact place_fact(const FileResult& file, const Finding& finding, const Quote& quote = {});

/// The worst finding's facts, the rig that it is played on, and the cause's other clips.
std::vector<Fact> cause_facts(const FileResult& file, const CauseFindings& cause, bool verbose);

/// Lists of the entry's other causes, a line for each.
std::vector<Fact> member_facts(const ReportEntry& entry, bool verbose);

/// One way to mend it, or with `verbose` each, under that label.
std::vector<Fact> hand_facts(const Finding& finding, const std::string& label, bool verbose);

/// The command that repairs it, if any, and what to do by hand.
std::vector<Fact> remedy_facts(const FileResult& file, const ReportEntry& entry,
                               const ReportOptions& options);

/// What a file has that was not simulated, and its notices.
std::vector<std::string> file_notes(const FileResult& file);

}  // namespace riglint
