#include "playback/sprites.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <tuple>

#include "formats/pictures/image.hpp"

namespace riglint {
namespace {

constexpr std::size_t page_image_bytes = 4'000'000;
constexpr std::size_t largest_svg_bytes = 300'000;
/// The stage is seldom taller than this.
constexpr double longest_cell_px = 512;
constexpr double pixels_per_recording = 1'000'000;
/// Past these a picture weighs too much to have more than its outline.
constexpr std::size_t most_sprites = 300;
constexpr std::size_t most_sprite_vertices = 1000;

constexpr std::array<Vec2, 4> cell_corners{Vec2{0, 0}, Vec2{1, 0}, Vec2{1, 1}, Vec2{0, 1}};

bool is_cell(const Mesh& mesh) { return mesh.sprite_source && mesh.sprite_source->vertex_px.empty(); }

DrawnSprite drawn_sprite(const RigFacts& facts, const Part& part) {
  const Mesh& mesh = facts.rig().meshes[part.mesh];
  const WeldedMesh& welded = facts.surface().meshes[part.mesh];
  DrawnSprite sprite{.tint = part.tint};
  if (!is_cell(mesh)) sprite.triangles = welded.triangles;
  if (!mesh.sprite_source) return sprite;
  const SpriteSource& source = *mesh.sprite_source;
  sprite.path = source.path;
  if (is_cell(mesh)) {
    for (const Vec2& corner : cell_corners) {
      sprite.in_image.push_back(source.first_px + corner * source.size_px);
    }
    return sprite;
  }
  for (const Float4& at : welded.positions) {
    const auto unwelded =
        std::ranges::find(mesh.positions, Vec3f{at[0], at[1], at[2]}) - mesh.positions.begin();
    sprite.in_image.push_back(source.vertex_px[std::min<std::size_t>(unwelded, source.vertex_px.size() - 1)]);
  }
  return sprite;
}

/// Some whole pixels of an image, of which each square of `shrink` by `shrink` becomes one.
struct Cutting {
  std::array<int, 2> first{};
  std::array<int, 2> size{};
  int shrink = 1;
  auto operator<=>(const Cutting&) const = default;

  [[nodiscard]] int shrunk(int axis) const { return (size[axis] + shrink - 1) / shrink; }
};

Cutting cutting_for(const DrawnSprite& sprite, const Vec2& image_px) {
  Vec2 low = image_px;
  Vec2 high{0.0};
  for (const Vec2& point : sprite.in_image) {
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
  const glm::ivec2 first(glm::clamp(glm::floor(low), Vec2{0.0}, glm::ceil(image_px) - 1.0));
  const glm::ivec2 size =
      glm::ivec2(glm::clamp(glm::ceil(high), Vec2(first + 1), glm::ceil(image_px))) - first;
  return {{first.x, first.y}, {size.x, size.y}};
}

/// Colours are weighted by their alpha, since those of clear pixels are anything at all.
std::string png_of(const Pixels& pixels, const Cutting& cutting) {
  std::vector<std::uint8_t> rgba;
  for (int top = 0; top < cutting.size[1]; top += cutting.shrink) {
    for (int left = 0; left < cutting.size[0]; left += cutting.shrink) {
      glm::dvec4 sum{0.0};
      for (int y = top; y < std::min(top + cutting.shrink, cutting.size[1]); ++y) {
        for (int x = left; x < std::min(left + cutting.shrink, cutting.size[0]); ++x) {
          const std::uint8_t* pixel = pixels.at(cutting.first[0] + x, cutting.first[1] + y);
          sum += glm::dvec4{pixel[0], pixel[1], pixel[2], 1} * static_cast<double>(pixel[3]);
        }
      }
      for (int channel = 0; channel < 4; ++channel) {
        const double count = channel == 3 ? 1.0 * cutting.shrink * cutting.shrink : std::max(sum.a, 1.0);
        rgba.push_back(static_cast<std::uint8_t>(std::lround(sum[channel] / count)));
      }
    }
  }
  return encode_png({cutting.shrunk(0), cutting.shrunk(1), rgba});
}

/// What the recordings want of one image, most urgent first.
struct ImageOrder {
  const Files* files;
  Path path;
  std::vector<std::pair<Cutting, DrawnSprite*>> wanted;
};

class ImageOrders {
 public:
  /// Turns each sprite's places in its image into shares of what will be cut from it.
  void add(Recording& recording, const Files* files, const Files* old_files) {
    std::vector<std::pair<Cutting, DrawnSprite*>> wanted;
    std::set<std::pair<std::string_view, Cutting>> counted;
    double pixels = 0;
    for (DrawnSprite& sprite : recording.sprites) {
      if (sprite.path.empty()) continue;
      const Path path = path_from_utf8(sprite.path);
      const Vec2 image_px = image_size_px(*(sprite.is_old_version ? old_files : files), path);
      if (is_vector_image(path)) {
        for (Vec2& point : sprite.in_image) point /= image_px;
        wanted.emplace_back(Cutting{}, &sprite);
        continue;
      }
      Cutting cutting = cutting_for(sprite, image_px);
      cutting.shrink = static_cast<int>(std::ceil(std::ranges::max(cutting.size) / longest_cell_px));
      if (counted.emplace(sprite.path, cutting).second) pixels += cutting.shrunk(0) * cutting.shrunk(1);
      wanted.emplace_back(cutting, &sprite);
    }
    for (auto& [cutting, sprite] : wanted) {
      if (cutting.size[0] > 0) {
        cutting.shrink *= static_cast<int>(std::ceil(std::sqrt(pixels / pixels_per_recording)));
        const Vec2 span_px = Vec2{cutting.shrunk(0), cutting.shrunk(1)} * static_cast<double>(cutting.shrink);
        for (Vec2& point : sprite->in_image) {
          point = (point - Vec2{cutting.first[0], cutting.first[1]}) / span_px;
        }
      }
      const Files* from = sprite->is_old_version ? old_files : files;
      const auto [place, is_new] = places_.try_emplace({from, sprite->path}, all.size());
      if (is_new) all.push_back({from, path_from_utf8(sprite->path)});
      all[place->second].wanted.emplace_back(cutting, sprite);
    }
  }

  std::vector<ImageOrder> all;

 private:
  std::map<std::pair<const Files*, std::string>, std::size_t> places_;
};

void leave_sprites_out(Recording& recording, std::string why) {
  recording.sprites.clear();
  recording.why_no_sprites = std::move(why);
  for (Picture& picture : recording.pictures) picture.sprites = picture.ghost_sprites = {};
}

}  // namespace

SpritePlacer::SpritePlacer(const RigFacts& facts, const Cast& cast, bool is_old_version)
    : facts_(facts), cast_(cast), is_old_version_(is_old_version) {
  const Rig& rig = facts.rig();
  has_images_ = std::ranges::any_of(cast.parts, [&](std::uint32_t part) {
    return rig.meshes[rig.parts[part].mesh].sprite_source.has_value();
  });
}

std::vector<PlacedSprite> SpritePlacer::place(Snapshot& snapshot, const StageView& stage,
                                              Recording& recording) {
  if (!has_images_) return {};
  const Rig& rig = facts_.rig();
  const Pose& pose = snapshot.pose();
  std::vector<std::pair<std::pair<std::uint32_t, std::int32_t>, PlacedSprite>>
      placed;  // by layer, then depth
  const auto add = [&](std::size_t index, std::vector<StagePoint> points) {
    const Part& part = rig.parts[index];
    const auto [known, is_new] = sprite_of_part_.try_emplace(index, recording.sprites.size());
    if (is_new) recording.sprites.emplace_back(drawn_sprite(facts_, part)).is_old_version = is_old_version_;
    double opacity = part.opacity;
    for (const ParameterId id : part.faded_by) opacity *= pose.values.parameters[id];
    const std::pair order(part.layer, points[0][2] / 2 + points[points.size() / 2][2] / 2);
    placed.push_back({order, {known->second, std::clamp(opacity, 0.0, 1.0), std::move(points)}});
  };
  for (const PartList* parts : {&cast_.parts, &cast_.faint_parts}) {
    for (const std::uint32_t index : *parts) {
      const Part& part = rig.parts[index];
      const std::optional<SpriteSource>& source = rig.meshes[part.mesh].sprite_source;
      if (!source || !is_cell(rig.meshes[part.mesh]) || !is_shown(part, pose, Opacity::visible)) continue;
      const Affine world_from_px = pose.drawn(part.node) * part.node_from_mesh * source->mesh_from_px;
      std::vector<StagePoint> points;
      points.reserve(cell_corners.size());
      for (const Vec2& corner : cell_corners) {
        points.push_back(stage.point(world_from_px * Vec3{source->first_px + corner * source->size_px, 0}));
      }
      add(index, std::move(points));
    }
  }
  const PosedMesh& posed = snapshot.mesh(cast_.parts);
  for (const PosedMesh::Piece& piece : posed.pieces()) {
    const std::size_t count = piece.mesh->vertex_count;
    if (is_cell(rig.meshes[piece.part->mesh]) || count == 0) continue;
    if (rig.dimensions == 3 || count > most_sprite_vertices) {
      recording.has_more_than_sprites = true;
      continue;
    }
    std::vector<StagePoint> points(count);
    for (std::size_t v = 0; v < count; ++v) points[v] = stage.point(posed.point(piece, v));
    add(piece.part_index, std::move(points));
  }
  if (placed.size() > most_sprites) {
    recording.why_no_sprites = "there are too many of them";
    return {};
  }
  std::ranges::stable_sort(placed, {}, [](const auto& entry) { return entry.first; });
  std::vector<PlacedSprite> sprites;
  sprites.reserve(placed.size());
  for (auto& entry : placed) sprites.push_back(std::move(entry.second));
  return sprites;
}

std::shared_ptr<const SpriteImage> Album::keep(SpriteImage image) {
  if (const auto known = by_bytes_.find(image.bytes); known != by_bytes_.end()) return known->second;
  spent_bytes_ += image.bytes.size();
  const auto kept = std::make_shared<const SpriteImage>(std::move(image));
  return by_bytes_[kept->bytes] = kept;
}

void Album::illustrate(std::span<Recording* const> recordings, const Files* files, const Files* old_files) {
  ImageOrders orders;
  for (Recording* recording : recordings) {
    if (recording->why_no_sprites.empty()) orders.add(*recording, files, old_files);
  }
  std::map<const DrawnSprite*, std::string> problems;
  for (const ImageOrder& order : orders.all) {
    if (spent_bytes_ >= page_image_bytes) break;
    const auto cut = [&](const Pixels& pixels) {
      std::map<Cutting, std::shared_ptr<const SpriteImage>> made;
      for (const auto& [cutting, sprite] : order.wanted) {
        std::shared_ptr<const SpriteImage>& image = made[cutting];
        if (!image && spent_bytes_ < page_image_bytes) image = keep({"image/png", png_of(pixels, cutting)});
        sprite->image = image;
      }
    };
    try {
      if (!is_vector_image(order.path)) {
        decode_image(*order.files, order.path, cut);
        continue;
      }
      const File file = order.files->open(order.path);
      if (file.size() > largest_svg_bytes) fail(ErrorCode::too_large, "it is too large");
      const std::shared_ptr<const SpriteImage> image = keep({"image/svg+xml", file.read()});
      for (const auto& entry : order.wanted) entry.second->image = image;
    } catch (const InputError& error) {
      for (const auto& entry : order.wanted) {
        problems[entry.second] = fmt::format("{}: {}", path_text(order.path.filename()), error.what());
      }
    }
  }
  for (Recording* recording : recordings) {
    std::string why = recording->why_no_sprites;
    for (const DrawnSprite& sprite : recording->sprites) {
      if (!why.empty() || sprite.path.empty() || sprite.image) continue;
      why = problems.contains(&sprite) ? problems.at(&sprite) : "the page has no room for more images";
    }
    if (!why.empty()) leave_sprites_out(*recording, std::move(why));
  }
}

}  // namespace riglint
