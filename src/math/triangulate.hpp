// A fan is right only for a convex polygon. Any other is split by clipping ears, with a k-d tree to keep a
// huge one from taking quadratic time.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "math/affine.hpp"

namespace riglint {

using Triangle = std::array<std::uint32_t, 3>;

/// Appends triangles that cover the polygon through `corners`, which index `points`, and nothing outside its
/// outline. It may be concave, wound either way, or not quite flat. A convex one becomes a fan from its first
/// corner. Throws `InputError` for a huge one that is so tangled that it would take minutes.
void triangulate(std::span<const Vec3f> points, std::span<const std::uint32_t> corners,
                 std::vector<Triangle>& out);

}  // namespace riglint
