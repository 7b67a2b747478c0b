// A slip is a run of frames on which one anchor is too far from home. Its cause is found on its worst frame.
#pragma once

#include "measure/anchors.hpp"

namespace riglint {

/// Of its figure's height: by default, how far a declared contact may move.
constexpr double declared_contact_share = 0.005;

struct Slip {
  Anchor* anchor;
  FrameRange frames;
  std::size_t worst_index;
  Anchor::Gap worst;
};

struct SlipCause {
  ScaleSource source;
  bool is_scale = true;  // else it is a node whose other keys move the anchor
};

/// `frame` is on the slip's worst, and `limit` is its anchor's, as a length.
SlipCause find_slip_cause(const ClipRun& run, Frame& frame, const Slip& slip, double limit);

/// Whether a node's scale reaches any collider of the figure's body.
bool scales_a_collider(const RigFacts& facts, const Figure& figure, ScaleSource source);

/// The share of a figure's area that a source scales, on this frame.
double share_scaled_by(const ClipRun& run, Frame& frame, const Figure& figure, ScaleSource source);

}  // namespace riglint
