#include "formats/pictures/sprite.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace riglint {
namespace pictures {
namespace {

constexpr int least_alpha = 128;
/// A digest covers whole tiles of this side, which most sheets are laid out on.
constexpr int tile_px = 16;

std::uint64_t mixed(std::uint64_t digest, std::uint64_t value) {
  digest = (digest ^ value) * 0x9E3779B97F4A7C15U;
  return digest ^ digest >> 29U;
}

/// What is kept of an image: enough to trace any rectangle of it, in about a hundredth of its bytes.
struct Stencil {
  Stencil() = default;
  explicit Stencil(const Pixels& pixels)
      : size(pixels.width, pixels.height), tiles_across((pixels.width + tile_px - 1) / tile_px) {
    tiles.resize(static_cast<std::size_t>(tiles_across) * ((size.y + tile_px - 1) / tile_px));
    for (int y = 0; y < size.y; ++y) {
      for (int x = 0; x < size.x; ++x) {
        const std::uint8_t* pixel = pixels.at(x, y);
        if ((pixel[3] >= least_alpha) != (edges.size() % 2 == 1)) edges.push_back(y * size.x + x);
        if (pixel[3] == 0) continue;  // its colour is never seen
        std::uint64_t value = y * size.x + x;
        for (int channel = 0; channel < 4; ++channel) value = value << 8U | pixel[channel];
        std::uint32_t& tile = tiles[y / tile_px * tiles_across + x / tile_px];
        tile = static_cast<std::uint32_t>(mixed(tile, value));
      }
    }
    edges.shrink_to_fit();
  }

  /// From the first opaque pixel of a row that lies in `from` up to `to`, to just past the last.
  [[nodiscard]] std::optional<glm::ivec2> opaque_span(int y, int from, int to) const {
    const int row = y * size.x;
    const auto first = std::ranges::upper_bound(edges, row + from) - edges.begin();
    const auto end = std::ranges::lower_bound(edges, row + to) - edges.begin();
    if (from >= to || (first == end && first % 2 == 0)) return std::nullopt;
    return glm::ivec2{first % 2 == 1 ? from : edges[first] - row, end % 2 == 1 ? to : edges[end - 1] - row};
  }

  [[nodiscard]] std::uint64_t digest(glm::ivec2 first, glm::ivec2 end) const {
    std::uint64_t digest = 0;
    for (int y = first.y / tile_px; y * tile_px < end.y; ++y) {
      for (int x = first.x / tile_px; x * tile_px < end.x; ++x) {
        digest = mixed(digest, tiles[y * tiles_across + x]);
      }
    }
    for (const int bound : {first.x, first.y, end.x, end.y}) digest = mixed(digest, bound);
    return digest | 1U;
  }

  glm::ivec2 size{0};
  std::vector<int> edges;  // the pixels, counted along the rows, at which clear turns opaque and back
  int tiles_across = 0;
  std::vector<std::uint32_t> tiles;
  std::string problem;  // why there is nothing else
};

const Stencil& stencil_of(const Files& files, const Path& image) {
  return files.memo().get<Stencil>(path_text(absolute_path(image)), [&] {
    Stencil stencil;
    try {
      decode_image(files, image, [&](const Pixels& pixels) { stencil = Stencil(pixels); });
    } catch (const InputError& error) {
      stencil.problem = error.what();
    }
    return stencil;
  });
}

/// For an image that gives no outline, and so is not decoded.
std::uint64_t file_digest(const Files& files, const Path& image) {
  struct FileDigest {
    std::uint64_t value;
  };
  const auto read = [&] { return FileDigest{std::hash<std::string>()(files.open(image).read()) | 1U}; };
  return files.memo().get<FileDigest>(path_text(absolute_path(image)), read).value;
}

/// Adds a point to a chain that only ever turns one way, dropping those that it leaves inside.
void extend_hull(std::vector<Vec2>& chain, const Vec2& point) {
  for (; chain.size() >= 2; chain.pop_back()) {
    const Vec2 last = chain.back() - chain[chain.size() - 2];
    const Vec2 next = point - chain.back();
    if (last.x * next.y - last.y * next.x > 0) break;
  }
  chain.push_back(point);
}

/// The rows are already in order, so the hull is one pass down their right ends and one up their left.
void trace(const Stencil& stencil, SpriteSource& source, Mesh& mesh) {
  const Vec2 low = glm::clamp(source.first_px, Vec2{0.0}, Vec2(stencil.size));
  const Vec2 high = glm::clamp(source.first_px + source.size_px, low, Vec2(stencil.size));
  constexpr double noise_px = 1e-3;
  const glm::ivec2 first(glm::floor(low + noise_px));
  const glm::ivec2 end(glm::ceil(high - noise_px));
  std::vector<Vec2> outline;
  std::vector<Vec2> left_ends;
  for (int y = first.y; y < end.y; ++y) {
    const std::optional<glm::ivec2> span = stencil.opaque_span(y, first.x, end.x);
    if (!span) continue;
    for (const int level : {y, y + 1}) {
      extend_hull(outline, glm::clamp(Vec2{span->y, level}, low, high));
      left_ends.push_back(glm::clamp(Vec2{span->x, level}, low, high));
    }
  }
  std::vector<Vec2> left;
  for (std::size_t i = left_ends.size(); i-- > 0;) extend_hull(left, left_ends[i]);
  outline.insert(outline.end(), left.begin(), left.end());

  source.pixels_digest = stencil.digest(first, end);
  mesh.positions.clear();
  mesh.triangles.clear();
  for (const Vec2& point : outline) mesh.positions.emplace_back(source.mesh_from_px * Vec3{point, 0});
  for (std::uint32_t i = 2; i < outline.size(); ++i) mesh.triangles.push_back({0, i - 1, i});
}

}  // namespace
}  // namespace pictures

Mesh sprite_rectangle(SpriteSource source) {
  Mesh mesh{.triangles = {{0, 1, 2}, {0, 2, 3}}, .is_sprite = true};
  for (const Vec2 corner : {Vec2{0, 0}, Vec2{1, 0}, Vec2{1, 1}, Vec2{0, 1}}) {
    mesh.positions.emplace_back(source.mesh_from_px * Vec3{source.first_px + corner * source.size_px, 0});
  }
  mesh.sprite_source = std::move(source);
  return mesh;
}

void trace_sprites(const Files& files, Rig& rig, const std::vector<bool>& is_chosen_part) {
  for (std::size_t part = 0; part < rig.parts.size(); ++part) {
    Mesh& mesh = rig.meshes[rig.parts[part].mesh];
    if (!is_chosen_part[part] || !mesh.sprite_source) continue;
    SpriteSource& source = *mesh.sprite_source;
    const Path image = path_from_utf8(source.path);
    if (source.pixels_digest != 0) continue;
    if (!source.vertex_px.empty() || is_vector_image(image)) {
      source.pixels_digest = pictures::file_digest(files, image);
      continue;
    }
    const pictures::Stencil& stencil = pictures::stencil_of(files, image);
    if (stencil.problem.empty()) {
      pictures::trace(stencil, source, mesh);
      continue;
    }
    std::string notice = fmt::format("the sprites of \"{}\" count as whole rectangles: {}",
                                     path_text(image.filename()), stencil.problem);
    if (std::ranges::count(rig.notices, notice) == 0) rig.notices.push_back(std::move(notice));
  }
}

}  // namespace riglint
