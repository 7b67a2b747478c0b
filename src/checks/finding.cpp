#include "checks/finding.hpp"

#include <algorithm>
#include <cmath>

namespace riglint {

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
