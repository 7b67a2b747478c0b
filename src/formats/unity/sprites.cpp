#include "formats/unity/sprites.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "formats/pictures/sprite.hpp"
#include "formats/primitives.hpp"
#include "formats/unity/asset.hpp"
#include "formats/unity/models.hpp"

namespace riglint::unity {
namespace {

struct SheetEntry {
  std::string name;
  Vec2 first_px{0.0};  // from the lower left
  Vec2 size_px{0.0};
  Vec2 pivot{0.5};  // as a share of the size
  bool has_bones = false;
};

/// The stored pivot is often stale, and counts only for the alignment Custom.
Vec2 sprite_pivot(const Yaml& alignment, const Yaml& stored) {
  static const std::array<Vec2, 9> named{
      {{0.5, 0.5}, {0, 1}, {0.5, 1}, {1, 1}, {0, 0.5}, {1, 0.5}, {0, 0}, {0.5, 0}, {1, 0}}};
  const auto index = static_cast<std::size_t>(alignment.integer());
  return index < named.size() ? named[index] : Vec2{stored["x"].number(0.5), stored["y"].number(0.5)};
}

/// What an image's `.meta` says.
struct Sheet {
  explicit Sheet(const std::string& meta) {
    const YamlTree tree(meta);
    const Yaml importer = tree.root()["TextureImporter"];
    if (!importer) fail(ErrorCode::unsupported, "only the sprites of plain textures are read");
    pixels_per_unit = importer["spritePixelsToUnits"].number(100);
    if (!(pixels_per_unit > 1e-9)) fail(ErrorCode::malformed, "its Pixels Per Unit is not above 0");
    if (importer["spriteMode"].integer() != 2) {
      whole = {.pivot = sprite_pivot(importer["alignment"], importer["spritePivot"]),
               .has_bones = static_cast<bool>(importer["spriteSheet"]["bones"].item(0))};
      return;
    }
    std::map<std::string, SheetEntry> by_name;
    for (const Yaml& item : importer["spriteSheet"]["sprites"].items()) {
      const Yaml rect = item["rect"];
      const SheetEntry entry{item["name"].text(),
                             {rect["x"].number(), rect["y"].number()},
                             {rect["width"].number(), rect["height"].number()},
                             sprite_pivot(item["alignment"], item["pivot"]),
                             static_cast<bool>(item["bones"].item(0))};
      by_name.emplace(entry.name, entry);
      entries.emplace(item["internalID"].integer(), entry);
    }
    const auto add = [&](FileId id, const std::string& name) {
      if (const auto named = by_name.find(name); named != by_name.end()) entries.emplace(id, named->second);
    };
    for (const Yaml& item : importer["spriteSheet"]["nameFileIdTable"].items()) {
      add(item.integer(), item.key());
    }
    for (const ListedId& listed : listed_ids(importer)) {
      if (listed.class_id == class_id::sprite) add(listed.id, listed.name);
    }
  }

  double pixels_per_unit = 100;
  std::optional<SheetEntry> whole;  // but for its size, which only the image has
  std::map<FileId, SheetEntry> entries;
};

struct ImageSize {
  Vec2 px;
};

std::optional<Sprite> package_sprite(const std::string& guid) {
  std::optional<Sprite> sprite;
  if (guid == "311925a002f4447b3a28927169b83ea6") sprite = {"Square", unit_square()};
  if (guid == "a86470a33a6bf42c4b3595704624658b") sprite = {"Circle", unit_disc()};
  if (guid == "207ee8102dd4143d288186ef0be518ee") {
    sprite = {"Capsule", unit_disc(), {1, 2}};
    for (Vec3f& position : sprite->mesh.positions) position.y += position.y > -1e-6F ? 1.0F : -1.0F;
  }
  if (sprite) {
    sprite->mesh = scaled_mesh(std::move(sprite->mesh), Vec3{0.5});
    sprite->mesh.is_sprite = sprite->name != "Circle";
  }
  return sprite;
}

}  // namespace

Mesh scaled_mesh(Mesh mesh, const Vec3& scale) {
  for (Vec3f& position : mesh.positions) position *= Vec3f(scale);
  if (mesh.sprite_source) {
    mesh.sprite_source->mesh_from_px =
        Affine{scale_columns(Mat3{1.0}, scale)} * mesh.sprite_source->mesh_from_px;
  }
  return mesh;
}

std::optional<Sprite> read_sprite(Project& project, const Reference& reference, std::string_view what) {
  if (std::optional<Sprite> sprite = package_sprite(reference.guid)) return sprite;
  if (reference.guid.empty() || reference.guid.starts_with("0000000000000000")) {
    project.notice(fmt::format("{} is left out: it has no image in the project", what));
    return std::nullopt;
  }
  const Path* path = project.find(reference.guid, what);
  const Sheet* sheet = nullptr;
  SheetEntry entry;
  const auto read_entry = [&] {
    sheet = &project.shared<Sheet>(*path, [&] { return Sheet(read_text(project.files(), meta_of(*path))); });
    if (!sheet->whole && !sheet->entries.contains(reference.id)) {
      fail(ErrorCode::malformed, "its sheet has no sprite with the fileID {}", reference.id);
    }
    entry = sheet->whole ? *sheet->whole : sheet->entries.at(reference.id);
    if (!is_finite(Vec3{entry.first_px + entry.size_px + entry.pivot, 0})) {
      fail(ErrorCode::malformed, "a sprite's rectangle or pivot is not finite");
    }
  };
  if (path == nullptr || !project.attempt(*path, "a sprite is left out", read_entry)) return std::nullopt;

  Vec2 image_px{0.0};
  const bool has_image = project.attempt(
      *path, sheet->whole ? "its sprite is left out" : "its sprites count as rectangles", [&] {
        image_px =
            project.shared<ImageSize>(*path, [&] { return ImageSize{image_size_px(project.files(), *path)}; })
                .px;
      });
  if (sheet->whole) {
    if (!has_image) return std::nullopt;
    entry.name = path_text(path->stem());
    entry.size_px = image_px;
  }
  const double unit = 1 / sheet->pixels_per_unit;
  const Vec2 pivot_px = entry.first_px + entry.pivot * entry.size_px;
  Mesh mesh =
      sprite_rectangle({.path = project.opened_as(*path),
                        .first_px = {entry.first_px.x, image_px.y - entry.first_px.y - entry.size_px.y},
                        .size_px = entry.size_px,
                        .mesh_from_px = {scale_columns(Mat3{1.0}, {unit, -unit, 1}),
                                         Vec3{-pivot_px.x, image_px.y - pivot_px.y, 0} * unit}});
  if (!has_image) mesh.sprite_source.reset();
  return Sprite{entry.name, std::move(mesh), entry.size_px * unit, entry.has_bones};
}

}  // namespace riglint::unity
