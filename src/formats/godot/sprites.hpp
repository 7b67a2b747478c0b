// A sprite shows one cell of a texture at a time. Each cell that any clip reaches becomes a part of its own,
// and a stepped parameter says which one is there.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "formats/godot/scene.hpp"

namespace riglint::godot {

class Sprites {
 public:
  explicit Sprites(LoadedScene& scene) : scene_(scene) {}

  /// Adds the node's parts, each a copy of `shown` with its own mesh.
  void add(TreeId id, Part shown);

  /// Notes where in its image each vertex of a Polygon2D lies.
  void stretch_texture(TreeId polygon, Mesh& mesh);

 private:
  struct Rect {
    Vec2 first{0.0};
    Vec2 size{0.0};
  };

  /// In its own units, which are pixels but for an image that the importer resizes.
  struct Texture {
    std::string image;  // empty for one that the engine generates
    Vec2 size{0.0};
    Rect filled;  // less an atlas's margin
    Vec2 image_origin{0.0};
    Vec2 px_per_unit{1.0};
  };

  /// The properties that choose and place a cell.
  struct Look {
    FileValue texture;
    FileValue frames;
    std::string animation = "default";
    int frame = 0;
    int columns = 1;
    int rows = 1;
    bool has_region = false;
    Rect region;
    bool is_centred = true;
    bool flips_x = false;
    bool flips_y = false;

    void set(std::string_view property, const FileValue& value, std::span<const double> numbers);
  };

  using Frames = std::map<std::string, std::vector<FileValue>>;  // by animation

  static Rect rect_of(std::span<const double> numbers);
  static Rect overlap(const Rect& a, const Rect& b);

  const std::optional<Texture>& texture(const FileValue& reference, std::size_t depth = 0);
  std::optional<Texture> read_image(const FileValue& reference, const Path& path);
  std::optional<Texture> read_resource(const FileSection& resource, std::size_t depth);
  FileValue frame_texture(const Look& look);
  std::uint32_t mesh_of(TreeId id, const Look& look);
  Curve keyed_meshes(TreeId id, Look look, std::span<const NodeTrack> tracks);

  LoadedScene& scene_;
  std::map<std::pair<const ResourceFile*, std::string_view>, std::optional<Texture>> textures_;
  std::map<const Section*, Frames> frames_;
  std::map<std::pair<std::string, std::vector<double>>, std::uint32_t> meshes_;
};

}  // namespace riglint::godot
