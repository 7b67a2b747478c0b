#include "report/facts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "checks/registry.hpp"
#include "support/text.hpp"

namespace riglint {

Tone tone_of(Severity severity) {
  return severity == Severity::error     ? Tone::bad
         : severity == Severity::warning ? Tone::doubtful
                                         : Tone::note;
}

std::string head_label(Severity severity, std::string_view check) {
  return fmt::format("{}[{}]:", severity_name(severity), check);
}

std::vector<Fact> facts_of(const Finding& finding) {
  const auto find = [&](Detail::Kind kind) {
    return std::ranges::find(finding.details, kind, &Detail::kind);
  };
  // A scale is that of the worst frame, so the two share a line.
  const auto scale = find(Detail::Kind::scale);
  const auto frame = find(Detail::Kind::frame);
  const bool share_a_line = scale != finding.details.end() && frame != finding.details.end();
  std::vector<Fact> facts;
  for (const Detail& detail : finding.details) {
    if (share_a_line && &detail == &*scale) continue;
    facts.push_back({std::string(detail_label(detail.kind)) + ":", detail.text});
    if (share_a_line && &detail == &*frame) facts.back().text += ", at a scale of " + scale->text;
  }
  if (!finding.affected.empty() && !kind_of(finding).message_names_affected) {
    facts.push_back({"also on:", listed(finding.affected)});
  }
  return facts;
}

}  // namespace riglint
