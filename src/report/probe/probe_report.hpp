// The reports of `probe`. Each lists the nodes, and ends with the same recommendation.
#pragma once

#include <span>
#include <string>

#include "playback/probe_run.hpp"
#include "report/report.hpp"

namespace riglint {

std::span<const FormatOf<ProbeRun>> all_probe_formats();

/// What to do in the game. The code names no node, so that a file's own text never becomes code.
struct Recommendation {
  std::string text;
  std::string_view language;  // empty where there is no code
  std::string code;
};

Recommendation recommendation_for(const FileProbe& file, const ProbedFigure& figure);

}  // namespace riglint
