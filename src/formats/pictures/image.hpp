// An image file's size comes from its header, which is all that most runs need. Its pixels cost far more, so
// they are decoded on request, lent to the caller, and never kept.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "math/affine.hpp"
#include "support/capacity.hpp"
#include "support/file_source.hpp"

namespace riglint {

constexpr capacity::Limit image_pixels{100'000'000, "pixels"};

/// Red, green, blue and alpha, row by row from the top.
struct Pixels {
  int width = 0;
  int height = 0;
  std::span<const std::uint8_t> rgba;

  [[nodiscard]] const std::uint8_t* at(int x, int y) const {
    return &rgba[4 * (static_cast<std::size_t>(y) * width + x)];
  }
};

/// Whether it is an SVG, which has a size and no pixels.
bool is_vector_image(const Path& image);

/// Read once a run. Fails where the file is missing, damaged, a Git LFS pointer or too large. The name is
/// left to the caller.
Vec2 image_size_px(const Files& files, const Path& image);

/// Fails likewise, and for an SVG.
void decode_image(const Files& files, const Path& image, const std::function<void(const Pixels&)>& use);

std::string encode_png(const Pixels& pixels);

}  // namespace riglint
