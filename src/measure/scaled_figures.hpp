// A clip's scale reaches only some of a scene. The rest needs no measuring, and cannot be to blame.
#pragma once

#include <span>
#include <vector>

#include "measure/rig_facts.hpp"

namespace riglint {

struct ScaledFigure {
  const Figure* figure;
  std::vector<ScaleSource> sources;  // that may reach it; sorted
  /// Its parts less the rigid ones that no scale reaches, such as a plate under its feet. Empty if that is
  /// all of them, or none.
  PartList scaled_parts;
};

std::vector<ScaledFigure> find_scaled_figures(const RigFacts& facts, std::span<const ScaleSource> sources);

}  // namespace riglint
