// A sprite is a rectangle of an image, and the image's `.meta` says which, how large it is in the world, and
// where its pivot lies. The shapes of Unity's 2D package have no file in the project.
#pragma once

#include <optional>

#include "formats/unity/project.hpp"

namespace riglint::unity {

struct Sprite {
  std::string name;
  Mesh mesh;       // about its pivot
  Vec2 size{1.0};  // of its rectangle, in units
  bool has_bones = false;
};

/// Nothing, with a notice, where it cannot be read.
std::optional<Sprite> read_sprite(Project& project, const Reference& reference, std::string_view what);

/// Scales a mesh about its origin, and a sprite's pixels with it.
Mesh scaled_mesh(Mesh mesh, const Vec3& scale);

}  // namespace riglint::unity
