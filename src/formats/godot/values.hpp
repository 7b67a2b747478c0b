// Godot's vectors, matrices and numbered properties, as riglint's own types.
#pragma once

#include <span>
#include <vector>

#include "formats/godot/text.hpp"
#include "rig/node.hpp"

namespace riglint::godot {

Vec2 vec2_of(const Value& value, const Vec2& fallback = Vec2{0.0});
/// A `Vector2` takes its z from the fallback.
Vec3 vec3_of(const Value& value, const Vec3& fallback);
/// Of a packed array of vectors with 2 or 3 numbers each. Empty if any is not finite.
std::vector<Vec3> points_of(const Value& value, std::size_t width);
/// Rounded down, and kept within an `int`.
int whole_number(double number);

/// From a `Transform2D`'s 6 numbers, or a `Transform3D`'s 12. Any other count gives the identity.
Affine affine_of(std::span<const double> numbers);

/// As Godot splits a 3D matrix: the turn is squared up from x, and a mirror negates all three scales.
Transform split_transform(const Affine& matrix);

/// The properties `PREFIX0/KEY`, `PREFIX1/KEY`... as one section for each number, in their order. A
/// section's tag is its number.
std::vector<Section> numbered_groups(const Section& section, std::string_view prefix);

}  // namespace riglint::godot
