// Godot keeps no curves. It reads a clip's values at some times and joins them with straight lines, and it
// picks those times in one way for glTF and in another for FBX.
#pragma once

#include <vector>

#include "rig/clip.hpp"

namespace riglint::importer {

/// For glTF: evenly from the span's start, and then at its end, wherever the keys are.
std::vector<double> even_times_s(const TimeSpan& span, double fps);

/// For FBX: appends the curve's own keys, and each frame between two that no straight line joins. With
/// `is_bent`, none is straight, since the value that is read is no linear function of the curve's.
void add_baked_times(const Curve& curve, bool is_bent, double fps, std::vector<double>& times_s);

}  // namespace riglint::importer
