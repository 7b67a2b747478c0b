// All that the reports of `probe` are made from.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lint/probed.hpp"
#include "lint/result.hpp"
#include "playback/playback.hpp"

namespace riglint {

/// One node's figure from the front, at each of `ProbeRun::drawn_amounts`.
struct ProbePictures {
  std::vector<ViewOutline> at_rest;
  std::vector<ViewOutline> most_skewed;  // on the frame where skew shows most; empty for none
  StagePoint pivot{};                    // at rest
  std::int32_t feet_level = 0;           // at rest, unsquashed
};

struct FileProbe {
  std::string path;
  std::optional<FileError> error;
  EngineUse engine;
  std::string runtime;  // see `Origin::runtime`
  int dimensions = 3;
  bool has_games_space = true;  // its lengths and axes are those that the game's code will use
  std::vector<ProbedFigure> figures;
  std::vector<std::vector<ProbePictures>> pictures;  // by figure and node; empty unless they were asked for
  std::vector<std::string> notices;
};

struct ProbeRun {
  double amount = 1;
  std::vector<double> drawn_amounts;  // rising, with 1 and `amount` among them
  std::vector<FileProbe> files;
};

}  // namespace riglint
