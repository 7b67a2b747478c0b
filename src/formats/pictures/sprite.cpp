#include "formats/pictures/sprite.hpp"

#include <stb/stb_image.h>

#include "support/error.hpp"

namespace riglint {

Vec2 image_size_px(const Files& files, const Path& image) {
  const std::string bytes = files.open(image).read();
  refuse_lfs_pointer(bytes);
  int width = 0;
  int height = 0;
  if (stbi_info_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), static_cast<int>(bytes.size()),
                            &width, &height, nullptr) == 0) {
    fail(ErrorCode::malformed, "it is damaged, or is no image that riglint reads");
  }
  return {width, height};
}

Mesh sprite_rectangle(SpriteSource source) {
  Mesh mesh{.triangles = {{0, 1, 2}, {0, 2, 3}}, .is_sprite = true};
  for (const Vec2 corner : {Vec2{0, 0}, Vec2{1, 0}, Vec2{1, 1}, Vec2{0, 1}}) {
    mesh.positions.emplace_back(source.mesh_from_px * Vec3{source.first_px + corner * source.size_px, 0});
  }
  mesh.sprite_source = std::move(source);
  return mesh;
}

}  // namespace riglint
