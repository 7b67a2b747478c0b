// What every kind of recording needs to make its pictures.
#pragma once

#include <cstddef>
#include <set>
#include <utility>
#include <vector>

#include "measure/snapshot.hpp"
#include "playback/stage_view.hpp"

namespace riglint {

Outlines outlines_of(const PosedMesh& posed, const StageView& stage, Silhouette& silhouette);

/// The first and last of some frames in a row, as indices.
using IndexRange = std::pair<std::size_t, std::size_t>;

/// All frames, if there is `room`. Else those in `wanted`, then as many of the `named` as fit, the short
/// ranges whole, and then an even spread.
std::set<std::size_t> frames_to_draw(std::size_t frames, std::set<std::size_t> wanted,
                                     std::vector<IndexRange> named, std::size_t room);

}  // namespace riglint
