// A game draws at its own rate, so a repaired clip is played beside the original on its frames, between them,
// and on both sides of each step. The survey only measures; the proof says what is too far.
#pragma once

#include <optional>

#include "repair/proof/cut_pair.hpp"
#include "support/thread_pool.hpp"

namespace riglint {

/// Of a figure's height: a sudden move from this size up is seen as a pop.
constexpr double least_jump_share = 0.02;

struct Survey {
  PoseGaps gaps;
  double peak_s = 0;  // when the joints differ most
  double peak_share = 0;
  /// A move from one moment to the next that the original did not make, and its scale does not call for.
  Farthest jump;
  /// How much farther a contact is from where it should be, on the frames.
  Farthest lifted;
  bool lifts_declared_contact = false;
  /// The same for one that was where it should be, with the scale and without, and no longer is.
  Farthest unplanted;
  /// The same as `lifted` between two frames, over what it is on those.
  Farthest strayed;
};

enum class Sampling : std::uint8_t {
  frames,  // enough to show that a clip has not changed; it gives only the gaps
  fine,
};

/// `clip` is the cutout's own index; with none, the rest pose.
Survey survey(const CutPair& pair, std::optional<std::size_t> clip, Sampling sampling,
              std::optional<double> fps, ThreadPool& pool);

}  // namespace riglint
