#pragma once

#include <span>
#include <vector>

namespace riglint::gltf {

/// The key times of one clip's channels, in seconds. Each list is finite and never falls.
using KeyTimes = std::vector<std::span<const double>>;

/// The rate at which each clip of one file was authored. glTF stores none, but keys lie on frames.
std::vector<double> infer_frame_rates(std::span<const KeyTimes> clips);

}  // namespace riglint::gltf
