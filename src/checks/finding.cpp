#include "checks/finding.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace riglint {
namespace {

/// What stands before a detail's text on a line of its own, and round it in the message.
struct DetailWords {
  std::string_view name;
  std::string_view label;
  std::string_view before;
  std::string_view after;
};

/// In the order of `Detail::Kind`.
constexpr auto detail_words = std::to_array<DetailWords>({
    {"scale", "scale", " "},
    {"change", "scale", " goes ", ", and"},
    {"evidence", "evidence", ": "},
    {"frame", "worst", " at "},
    {"frames", "between", ", between "},
    {"share", "share", " (", ")"},
    {"pivot", "pivot", ", about a pivot "},
    {"reason", "because", ", since "},
    {"remark", "note", "; "},
    {"consequence", "so", ", so "},
    {"excuse", "but", ", but "},
    {"most-seen", "best seen", ", and shows most at "},
    {"namesake", "note", " (", ")"},
    {"displacement", "effect", "; "},
    {"mitigation", "but", ", but "},
    {"aside", "note", "; "},
    {"trace", "source", "; "},
    {"baseline", "baseline", "; "},
});
static_assert(detail_words.size() == static_cast<std::size_t>(Detail::Kind::baseline) + 1);

}  // namespace

std::string_view detail_name(Detail::Kind kind) { return detail_words[static_cast<std::size_t>(kind)].name; }

std::string_view detail_label(Detail::Kind kind) {
  return detail_words[static_cast<std::size_t>(kind)].label;
}

std::optional<Detail::Kind> detail_named(std::string_view name) {
  const auto found = std::ranges::find(detail_words, name, &DetailWords::name);
  if (found == detail_words.end()) return std::nullopt;
  return static_cast<Detail::Kind>(found - detail_words.begin());
}

void Finding::add(Detail::Kind detail, std::string text) {
  if (text.empty()) return;
  details.insert(std::ranges::upper_bound(details, detail, {}, &Detail::kind), {detail, std::move(text)});
}

std::string Finding::message() const {
  std::string sentence = headline;
  for (const Detail& detail : details) {
    const DetailWords& words = detail_words[static_cast<std::size_t>(detail.kind)];
    std::size_t at = sentence.size();
    // A scale stands next to the cause that has it, and all else at the end.
    if (detail.kind <= Detail::Kind::change) {
      const std::string owner = cause_text(*this);
      if (const std::size_t found = headline.find(owner); found != std::string::npos) {
        at = found + owner.size();
      }
    }
    sentence.insert(at, std::string(words.before).append(detail.text).append(words.after));
  }
  return sentence;
}

std::string Finding::all_fixes() const {
  std::string text = fix;
  for (const std::string& other : other_fixes) {
    text += other.starts_with("if ") ? ". I" + other.substr(1) : ". Or " + other;
  }
  return text;
}

std::string cause_text(const Finding& finding) {
  const std::string& type = finding.cause_type;
  if (type == "squash") return "the game's squash of " + finding.cause;
  return "the " + (type == "node" ? "scale of" : type == "morph" ? "shape key" : type) + " " + finding.cause;
}

std::string_view severity_name(Severity severity) {
  return severity == Severity::error ? "error" : severity == Severity::warning ? "warning" : "note";
}

std::optional<Severity> severity_named(std::string_view name) {
  for (const Severity severity : {Severity::note, Severity::warning, Severity::error}) {
    if (severity_name(severity) == name) return severity;
  }
  return std::nullopt;
}

double magnitude(std::string_view unit, double value) {
  return std::abs(unit == "ratio" && value > 0 ? std::log(value) : value);
}

std::pair<int, double> rank_of(const Finding& finding) {
  constexpr double displacement_noise = 1e-4;  // which must not decide between a left side and a right
  return {-static_cast<int>(finding.severity),
          -std::round(finding.displacement.value_or(0) / displacement_noise)};
}

void add_frame(std::vector<FrameRange>& ranges, int frame) {
  if (!ranges.empty() && frame <= ranges.back().last + 1) {
    ranges.back().last = frame;
  } else {
    ranges.push_back({frame, frame});
  }
}

void merge_frames(std::vector<FrameRange>& ranges) {
  std::ranges::sort(ranges, {}, &FrameRange::first);
  std::vector<FrameRange> merged;
  for (const FrameRange& range : ranges) {
    if (merged.empty() || range.first > merged.back().last + 1) merged.push_back(range);
    merged.back().last = std::max(merged.back().last, range.last);
  }
  ranges = std::move(merged);
}

}  // namespace riglint
