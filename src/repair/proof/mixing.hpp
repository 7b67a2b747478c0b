// A game seldom plays a clip alone. It fades from one to another, and cuts in mid-squash. Baked keys mix
// otherwise than the scale that they replace, so those poses are compared too.
#pragma once

#include <optional>

#include "repair/proof/cut_pair.hpp"

namespace riglint {

/// One moment of one of the cutout's clips.
struct ClipMoment {
  std::size_t clip = 0;
  double time_s = 0;
};

/// Half of that moment, and half of each of `count` moments spread over another clip, or of the rest pose.
PoseGaps gaps_in_blend(const CutPair& pair, const ClipMoment& from, std::optional<std::size_t> other,
                       int count);

/// The start of another clip, with all that it does not key left as it was at that moment.
PoseGaps gaps_after_cut(const CutPair& pair, const ClipMoment& from, std::size_t other);

}  // namespace riglint
