#include "report/entry_facts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "report/wording.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// Quoted where a shell would read it otherwise. Double quotes do for Windows too, so they are preferred.
std::string command_word(std::string_view word) {
  const auto has_only = [&](std::string_view marks) {
    return std::ranges::all_of(word, [&](char c) {
      const auto byte = static_cast<unsigned char>(c);
      return byte >= 0x80 || std::isalnum(byte) != 0 || marks.find(c) != std::string_view::npos;
    });
  };
  if (!word.empty() && has_only("_-./,:@=+")) return std::string(word);
  return has_only("_-./,:@=+ ()[]&#'") ? fmt::format("\"{}\"", word) : shell_word(word);
}

Fact command_fact(const FileResult& file, const Finding& finding, const ReportOptions& options) {
  constexpr std::size_t longest_flags = 60;
  std::string flags;
  for (const std::string& word : options.fix_flags) flags += ' ' + command_word(word);
  const bool are_shown = flags.size() <= longest_flags;
  const std::string& path = finding.home.file.empty() ? file.path : finding.home.file;
  return {.label = "fix:",
          .text = are_shown ? "" : ", with this run's other flags",
          .tone = Tone::good,
          .literal = fmt::format(
              "riglint fix {}{}{} --in-place", command_word(path.starts_with('-') ? "./" + path : path),
              are_shown ? flags : "",
              finding.fixable == Fixable::with_all ? " --all --cause " + command_word(finding.cause) : "")};
}

void add_members(const std::vector<const CauseFindings*>& members, const Finding& head, bool verbose,
                 std::vector<Fact>& facts) {
  constexpr std::size_t most_listed = 4;
  const std::size_t count = verbose || members.size() <= most_listed + 1 ? members.size() : most_listed;
  for (const CauseFindings* member : std::span(members).first(count)) {
    const Finding& worst = *member->front();
    const std::string label = worst.check == head.check ? fmt::format("{}:", severity_name(worst.severity))
                                                        : head_label(worst.severity, worst.check);
    facts.push_back({"", label + ' ' + brief_text(*member)});
  }
  if (count < members.size()) {
    facts.push_back({"", fmt::format("and {} more, which --verbose shows", members.size() - count)});
  }
}

}  // namespace

std::string moment_text(const FileResult& file, const Finding& finding) {
  return when_text(finding, finding.clip_source.file != place_of(file, finding).file) +
         told_variant_text(finding);
}

Fact place_fact(const FileResult& file, const Finding& finding, const Quote& quote) {
  Fact fact =
      arrow_to(place_text(file, finding) + (quote.lines.empty() ? "" : fmt::format(":{}", quote.column)));
  fact.text = ", " + moment_text(file, finding);
  return fact;
}

std::vector<Fact> cause_facts(const FileResult& file, const CauseFindings& cause, bool verbose) {
  const Finding& worst = *cause.front();
  std::vector<Fact> facts = facts_of(worst);
  if (place_of(file, worst).file != file.path) {
    facts.insert(facts.begin(), {.label = "rig:", .literal = file.path});
  }
  if (!worst.control.empty() && worst.control != worst.cause) facts.push_back({"control:", worst.control});
  const std::vector<std::string> others = other_clips(cause);
  if (!others.empty()) facts.push_back({"also in:", listed(others, verbose ? others.size() : 3)});
  return facts;
}

std::vector<Fact> member_facts(const ReportEntry& entry, bool verbose) {
  const Finding& head = *entry.head.front();
  std::vector<const CauseFindings*> own;
  std::vector<const CauseFindings*> below;
  std::vector<const CauseFindings*> beside;
  for (const CauseFindings& member : entry.below) {
    const std::string& path = member.front()->cause_path;
    const bool is_own = !head.control.empty() || path == head.cause_path;
    (is_own ? own : path.starts_with(head.cause_path + '/') ? below : beside).push_back(&member);
  }
  std::vector<Fact> facts;
  const auto add = [&](const std::vector<const CauseFindings*>& members, const char* label,
                       std::string text) {
    if (members.empty()) return;
    facts.push_back({label, std::move(text)});
    add_members(members, head, verbose, facts);
  };
  const std::string alone = entry.severity > head.severity
                                ? fmt::format("alone it is a {}, but ", severity_name(head.severity))
                                : "";
  add(own, "with it:",
      fmt::format("{} from {}", counted(own.size(), "more fault"),
                  head.control.empty() ? head.cause : head.control));
  add(below, "chain:",
      fmt::format("{}{} below; mend it first, and lint again", alone,
                  counted(below.size(), "more cause") + (below.size() == 1 ? " lies" : " lie")));
  add(beside, "likewise:", counted(beside.size(), "more cause") + ", which the same edit mends");
  return facts;
}

std::vector<Fact> hand_facts(const Finding& finding, const std::string& label, bool verbose) {
  std::vector<Fact> facts{{label, finding.fix, Tone::good}};
  // A waiver is no help to one who did not mean it.
  const bool starts_with_waiver =
      !finding.remedies.empty() && finding.remedies.front().kind == Remedy::Kind::waive;
  for (const std::string& other : finding.other_fixes) {
    if (verbose || (starts_with_waiver && facts.size() == 1)) facts.push_back({"or:", other, Tone::good});
  }
  return facts;
}

std::vector<Fact> remedy_facts(const FileResult& file, const ReportEntry& entry,
                               const ReportOptions& options) {
  const Finding& head = *entry.head.front();
  const Finding* repaired = &head;
  for (const CauseFindings& member : entry.below) {
    if (member.front()->fixable > repaired->fixable) repaired = member.front();
  }
  const bool has_command = repaired->fixable != Fixable::no;
  std::vector<Fact> facts = hand_facts(head, has_command ? "by hand:" : "fix:", options.verbose);
  if (has_command) facts.insert(facts.begin(), command_fact(file, *repaired, options));
  // What the same cause does wrong in another way may need another remedy.
  std::set<std::string_view> told{head.fix};
  for (const CauseFindings& member : entry.below) {
    const Finding& other = *member.front();
    const bool is_same_cause = other.cause_path == head.cause_path || other.cause == other.control;
    if (is_same_cause && !options.verbose && told.insert(other.fix).second) {
      facts.push_back({"also:", fmt::format("for {}, {}", other.check, other.fix), Tone::good});
    }
  }
  return facts;
}

std::vector<std::string> file_notes(const FileResult& file) {
  std::vector<std::string> notes = file.notices;
  if (!file.unsimulated.empty()) {
    notes.insert(notes.begin(), "not simulated: " + join(file.unsimulated, "; "));
  }
  return notes;
}

}  // namespace riglint
