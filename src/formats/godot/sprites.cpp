#include "formats/godot/sprites.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <utility>

#include "formats/godot/values.hpp"
#include "formats/pictures/sprite.hpp"
#include "support/capacity.hpp"

namespace riglint::godot {
namespace {

/// In the order in which saved values are set.
constexpr std::array<std::string_view, 13> look_properties{
    "texture",      "sprite_frames",  "frames",      "animation", "hframes", "vframes", "frame",
    "frame_coords", "region_enabled", "region_rect", "centered",  "flip_h",  "flip_v"};

bool changes_look(const NodeTrack& keyed) {
  return keyed.track->type != WrittenTrack::Type::packed && keyed.track->component.empty() &&
         std::ranges::count(look_properties, keyed.track->property) > 0;
}

bool blends(const WrittenTrack& track) {
  return track.width > 0 && !track.is_discrete() && track.interpolation != Interpolation::step;
}

}  // namespace

Sprites::Rect Sprites::rect_of(std::span<const double> numbers) {
  return numbers.size() == 4 ? Rect{{numbers[0], numbers[1]}, {numbers[2], numbers[3]}} : Rect{};
}

Sprites::Rect Sprites::overlap(const Rect& a, const Rect& b) {
  const Vec2 first = glm::max(a.first, b.first);
  return {first, glm::min(a.first + a.size, b.first + b.size) - first};
}

void Sprites::Look::set(std::string_view property, const FileValue& value, std::span<const double> numbers) {
  const int whole = numbers.empty() ? 0 : whole_number(numbers[0]);
  const bool is_on = numbers.empty() ? value.flag() : numbers[0] >= 0.5;
  if (property == "texture") texture = value;
  if (property == "sprite_frames" || property == "frames") frames = value;
  if (property == "animation" && value.string() != animation) {
    animation = value.string();
    frame = 0;
  }
  if (property == "hframes") columns = std::clamp(whole, 1, 1 << 14);
  if (property == "vframes") rows = std::clamp(whole, 1, 1 << 14);
  // A sheet refuses a frame that it does not have.
  if (property == "frame" && whole >= 0 && (frames || whole < columns * rows)) frame = whole;
  if (property == "frame_coords" && numbers.size() == 2) {
    const int row = whole_number(numbers[1]);
    if (whole >= 0 && whole < columns && row >= 0 && row < rows) frame = row * columns + whole;
  }
  if (property == "region_enabled") has_region = is_on;
  if (property == "region_rect") region = rect_of(numbers);
  if (property == "centered") is_centred = is_on;
  if (property == "flip_h") flips_x = is_on;
  if (property == "flip_v") flips_y = is_on;
}

const std::optional<Sprites::Texture>& Sprites::texture(const FileValue& reference, std::size_t depth) {
  // One that holds itself finds this entry, still empty.
  const auto [found, is_new] = textures_.try_emplace({reference.file, reference.written()});
  if (!is_new || depth > capacity::nesting.most) return found->second;
  const std::optional<Path> path = scene_.loader.path_of(reference);
  const bool is_image = path && !is_text_resource(*path) && extension_of(*path) != ".res";
  return found->second = is_image ? read_image(reference, *path)
                                  : read_resource(scene_.loader.resource(reference), depth);
}

std::optional<Sprites::Texture> Sprites::read_image(const FileValue& reference, const Path& path) try {
  const Vec2 size_px = image_size_px(scene_.loader.source.files, path);
  Vec2 size = size_px;
  if (const std::optional<TextFile> settings = scene_.loader.import_settings(reference, path)) {
    if (extension_of(path) == ".svg") {
      size = glm::round(size * settings->find("params", "svg/scale").number(1));
    }
    const double limit = settings->find("params", "process/size_limit").number();
    if (limit > 0 && limit < std::max(size.x, size.y)) {
      size = glm::floor(size * limit / std::max(size.x, size.y));
    }
  }
  return Texture{
      .image = path_text(path), .size = size, .filled = {.size = size}, .px_per_unit = size_px / size};
} catch (const InputError& error) {
  scene_.loader.report_link(reference, error.what());
  return std::nullopt;
}

std::optional<Sprites::Texture> Sprites::read_resource(const FileSection& resource, std::size_t depth) {
  if (!resource) return std::nullopt;
  const std::string type = resource.type();
  if (type == "CanvasTexture") return texture(resource.find("diffuse_texture"), depth + 1);
  if (type == "AnimatedTexture") return texture(resource.find("frame_0/texture"), depth + 1);
  if (type == "AtlasTexture") {
    std::optional<Texture> cut = texture(resource.find("atlas"), depth + 1);
    if (!cut) return cut;
    Rect region = rect_of(resource.find("region").numbers());
    const Rect margin = rect_of(resource.find("margin").numbers());
    for (const int axis : {0, 1}) {
      if (region.size[axis] == 0) region.size[axis] = cut->size[axis];
    }
    cut->size = region.size + margin.size;
    cut->filled = overlap(cut->filled, region);
    cut->filled.first += margin.first - region.first;
    cut->image_origin += margin.first - region.first;
    return cut;
  }
  Vec2 size = vec2_of(resource.find("size"), Vec2{type == "PlaceholderTexture2D" ? 1.0 : 0.0});
  if (type == "GradientTexture2D") {
    size = {resource.find("width").number(64), resource.find("height").number(64)};
  }
  if (size != Vec2{0.0}) return Texture{.size = size, .filled = {.size = size}};
  scene_.loader.leave_out("textures with no image file", type);
  return std::nullopt;
}

FileValue Sprites::frame_texture(const Look& look) {
  const FileSection resource = scene_.loader.resource(look.frames);
  const auto [known, is_new] = frames_.try_emplace(resource.section);
  if (is_new) {
    const FileValue animations = resource.find("animations");
    for (const Value& animation : animations.items()) {
      std::vector<FileValue>& textures = known->second[animation.find("name").string()];
      for (const Value& frame : animation.find("frames").items()) {
        textures.push_back(animations.with(frame.kind() == Value::Kind::map ? frame.find("texture") : frame));
      }
    }
  }
  const auto found = known->second.find(look.animation);
  if (found == known->second.end() || found->second.empty()) return {};
  return found->second[std::min<std::size_t>(look.frame, found->second.size() - 1)];
}

/// `no_id` where nothing is drawn.
std::uint32_t Sprites::mesh_of(TreeId id, const Look& look) {
  const std::optional<Texture>& sheet = texture(look.frames ? frame_texture(look) : look.texture);
  if (!sheet) return no_id;
  Rect cell = look.has_region ? look.region : Rect{.size = sheet->size};
  if (!look.frames) {
    cell.size /= Vec2{look.columns, look.rows};
    cell.first += cell.size * Vec2{look.frame % look.columns, look.frame / look.columns % look.rows};
  }
  const Rect drawn = overlap(cell, sheet->filled);

  const TreeNode& node = scene_.tree.nodes[id];
  const bool is_solid = node.space == Space::solid;  // where y is up
  const Vec2 offset = scene_.offset_nodes[id] == no_id ? vec2_of(node.find("offset")) : Vec2{0.0};
  const Vec2 centre = offset + (look.is_centred ? 0 : 0.5) * cell.size;
  const Vec2 sign{look.flips_x ? -1 : 1, look.flips_y != is_solid ? -1 : 1};
  const double unit = is_solid ? node.find("pixel_size").number(0.01) : 1;
  const Vec2 step = unit * sign / sheet->px_per_unit;
  const Vec2 origin = unit * (centre + sign * (sheet->image_origin - cell.first - 0.5 * cell.size));
  const SpriteSource source{sheet->image,
                            (drawn.first - sheet->image_origin) * sheet->px_per_unit,
                            drawn.size * sheet->px_per_unit,
                            {scale_columns(Mat3{1.0}, {step, 1}), {origin, 0}}};
  if (!(drawn.size.x > 0 && drawn.size.y > 0) || !is_finite(source.mesh_from_px * Vec3{source.size_px, 0}) ||
      !is_finite(Vec3{source.first_px, 0})) {
    return no_id;
  }
  std::vector<Mesh>& meshes = scene_.rig.meshes;
  const auto [known, is_new] = meshes_.try_emplace({source.path,
                                                    {source.first_px.x, source.first_px.y, source.size_px.x,
                                                     source.size_px.y, step.x, step.y, origin.x, origin.y}},
                                                   static_cast<std::uint32_t>(meshes.size()));
  if (is_new) {
    capacity::require(static_cast<double>(meshes.size()), {500'000, "pictures"}, "its sprites");
    meshes.push_back(sprite_rectangle(source));
    if (source.path.empty()) meshes.back().sprite_source.reset();
  }
  return known->second;
}

/// Plays one clip's tracks in their order, since one may undo another. The curve's values are meshes.
Curve Sprites::keyed_meshes(TreeId id, Look look, std::span<const NodeTrack> tracks) {
  const Animation& animation = *scene_.clips[tracks.front().clip].animation;
  const ResourceFile* file = animation.written.file;
  std::vector<Curve> curves;
  std::vector<double> times_s{0};
  for (const NodeTrack& keyed : tracks) {
    const WrittenTrack& track = *keyed.track;
    curves.push_back(blends(track) ? curve_of(animation, track, track.numbers, track.width)
                                   : key_number_curve(animation, track));
    const bool needs_frames = blends(track) || animation.loop == Animation::Loop::ping_pong;
    const std::vector<double> more_s = needs_frames ? scene_.frames_to_sample_s(animation) : track.times_s;
    times_s.insert(times_s.end(), more_s.begin(), more_s.end());
  }
  std::ranges::sort(times_s);
  times_s.erase(std::unique(times_s.begin(), times_s.end()), times_s.end());

  Curve shown{.interpolation = Interpolation::step};
  std::vector<double> last_keys(tracks.size(), -1);
  for (const double time_s : times_s) {
    for (std::size_t i = 0; i < tracks.size(); ++i) {
      const WrittenTrack& track = *tracks[i].track;
      std::vector<double> numbers(curves[i].width, NAN);
      evaluate(curves[i], time_s, numbers);
      if (std::isnan(numbers[0])) continue;
      if (blends(track)) {
        const bool rounds = track.property != "region_rect" && !file->is_godot3;
        for (double& number : numbers) number = rounds ? std::round(number) : number + 1e-9;
        look.set(track.property, {}, numbers);
      } else if (std::exchange(last_keys[i], numbers[0]) != numbers[0]) {
        const auto key = static_cast<std::size_t>(numbers[0]);
        look.set(track.property, {track.values.empty() ? Value{} : track.values[key], file},
                 std::span(track.numbers).subspan(key * track.width, track.width));
      }
    }
    const double mesh = mesh_of(id, look);
    if (!shown.values.empty() && shown.values.back() == mesh) continue;
    shown.times_s.push_back(time_s);
    shown.values.push_back(mesh);
  }
  return shown;
}

void Sprites::stretch_texture(TreeId polygon, Mesh& mesh) {
  const TreeNode& node = scene_.tree.nodes[polygon];
  const std::optional<Texture>& sheet = texture(node.find("texture"));
  if (!sheet || sheet->image.empty()) return;
  std::vector<Vec3> places = points_of(node.find("uv"), 2);
  if (places.size() != mesh.positions.size()) places.assign(mesh.positions.begin(), mesh.positions.end());
  const Mat3 turn = rotation_from_euler({0, 0, to_degrees(node.find("texture_rotation").number())});
  const Vec2 scale = vec2_of(node.find("texture_scale"), Vec2{1.0});
  const Vec2 offset = vec2_of(node.find("texture_offset"));
  SpriteSource source{sheet->image, (sheet->filled.first - sheet->image_origin) * sheet->px_per_unit,
                      sheet->filled.size * sheet->px_per_unit};
  for (const Vec3& place : places) {
    source.vertex_px.push_back((scale * (Vec2{turn * place} + offset) - sheet->image_origin) *
                               sheet->px_per_unit);
  }
  mesh.sprite_source = std::move(source);
}

void Sprites::add(TreeId id, Part shown) {
  const TreeNode& node = scene_.tree.nodes[id];
  Look saved;
  for (const std::string_view property : look_properties) {
    if (const FileValue value = node.find(property)) saved.set(property, value, value.numbers());
  }
  // A picture's number among the node's own, which does not change with what other nodes show.
  std::vector<std::uint32_t> meshes{mesh_of(id, saved)};
  std::map<double, double> numbers{{meshes[0], 0}};
  std::vector<NodeTrack> tracks;
  std::ranges::copy_if(scene_.tracks_on[id], std::back_inserter(tracks), changes_look);
  Rig& rig = scene_.rig;
  if (!tracks.empty()) {
    shown.shown_by = add_parameter(rig, {.owner = node.name, .name = "frame", .is_weight = false});
  }
  for (auto first = tracks.begin(); first != tracks.end();) {
    const auto end =
        std::find_if(first, tracks.end(), [&](const NodeTrack& t) { return t.clip != first->clip; });
    Curve curve = keyed_meshes(id, saved, {first, end});
    for (double& value : curve.values) {
      const auto [known, is_new] = numbers.try_emplace(value, static_cast<double>(meshes.size()));
      if (is_new) meshes.push_back(static_cast<std::uint32_t>(value));
      value = known->second;
    }
    rig.clips[first->clip].tracks.push_back(
        {Property::parameter, shown.shown_by, 0, std::move(curve), first->track->line()});
    first = end;
  }
  for (std::size_t i = 0; i < meshes.size(); ++i) {
    if (meshes[i] == no_id) continue;
    Part& part = rig.parts.emplace_back(shown);
    part.mesh = meshes[i];
    part.shown_at = static_cast<double>(i);
    if (const std::optional<SpriteSource>& source = rig.meshes[part.mesh].sprite_source) {
      part.image = path_text(path_from_utf8(source->path).filename());
    }
  }
}

}  // namespace riglint::godot
