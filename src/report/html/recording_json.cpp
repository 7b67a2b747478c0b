#include "report/html/recording_json.hpp"

#include <algorithm>
#include <cmath>

#include "checks/registry.hpp"
#include "report/json.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

constexpr std::string_view letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// Places in an image are whole steps of this share of it.
constexpr double image_steps = 1 << 16;

std::string base64_of(std::string_view bytes) {
  std::string text;
  for (std::size_t first = 0; first < bytes.size(); first += 3) {
    const std::string_view three = bytes.substr(first, 3);
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < 3; ++i) {
      bits = bits << 8U | (i < three.size() ? static_cast<std::uint8_t>(three[i]) : 0U);
    }
    for (std::size_t i = 0; i < 4; ++i) text += i <= three.size() ? letters[bits >> (18 - 6 * i) & 63U] : '=';
  }
  return text;
}

/// Five bits to a letter, lowest first, and a sixth that says more follow. The number's lowest bit is its
/// sign.
void pack(std::int64_t number, std::string& out) {
  std::uint64_t bits = number < 0 ? -2 * number + 1 : 2 * number;
  for (; bits >= 32; bits /= 32) out += letters[32 + bits % 32];
  out += letters[bits];
}

/// Each point as its difference from the one before.
template <typename Point>
std::string packed(const std::vector<Point>& points) {
  std::string out;
  Point last{};
  for (const Point& point : points) {
    for (std::size_t i = 0; i < point.size(); ++i) pack(std::int64_t{point[i]} - last[i], out);
    last = point;
  }
  return out;
}

/// A text for each view, with spaces between its rings.
Json outlines_json(const Outlines& outlines) {
  Json::array_t views;
  views.reserve(outlines.size());
  for (const ViewOutline& outline : outlines) {
    std::string text;
    for (const std::vector<ViewPoint>& ring : outline) {
      text.append(text.empty() ? "" : " ").append(packed(ring));
    }
    views.emplace_back(std::move(text));
  }
  return views;
}

/// An object that outgrows its room copies all that it holds.
Json object_with_room(std::size_t members) {
  Json out = Json::object();
  out.get_ref<Json::object_t&>().reserve(members);
  return out;
}

Json mark_json(const Mark& mark) {
  Json out = object_with_room(11);
  out["part"] = outlines_json(mark.part);
  out["reading"] = json_number(mark.reading);
  if (mark.node) out["node"] = packed<StagePoint>({*mark.node});
  if (mark.pivot) out["pivot"] = packed<StagePoint>({*mark.pivot});
  if (mark.second_pose) out["second"] = outlines_json(*mark.second_pose);
  if (!mark.second_part[0].empty()) out["secondPart"] = outlines_json(mark.second_part);
  if (mark.shift) {
    out["shift"] = packed<StagePoint>({mark.shift->in_second_pose, mark.shift->at});
    out["shiftSize"] = json_number(mark.shift->size, plotted_digits);
  }
  if (!mark.axes) return out;
  std::vector<StagePoint> axes;
  for (const Vec3& direction : mark.axes->directions) {
    const glm::ivec3 axis(glm::round(direction * 1000.0));
    axes.push_back({axis.x, axis.y, axis.z});
  }
  out["axes"] = packed(axes);
  out["names"] = std::string{"xyz"[mark.axes->which[0]], "xyz"[mark.axes->which[1]]};
  out["angle"] = json_number(mark.axes->angle_deg);
  return out;
}

Json marked_json(const MarkedFinding& marked) {
  return {{"id", marked.fingerprint},
          {"second", printable(marked.second_pose_label)},
          {"gauge", printable(marked.gauge_label)},
          {"measured", marked.measured_index},
          {"isLimitedThroughout", marked.is_limited_throughout},
          {"floor", or_null(marked.floor)}};
}

Json sprite_json(const DrawnSprite& sprite, PageImages& images) {
  std::vector<ViewPoint> in_image;
  in_image.reserve(sprite.in_image.size());
  for (const Vec2& share : sprite.in_image) {
    const glm::ivec2 steps(glm::round(glm::clamp(share, -1e3, 1e3) * image_steps));
    in_image.push_back({steps.x, steps.y});
  }
  Json out = object_with_room(4);
  if (sprite.image) out["image"] = images.place_of(*sprite.image);
  out["inImage"] = packed(in_image);
  out["triangles"] = packed(sprite.triangles);
  for (int channel = 0; channel < 3; ++channel) {
    out["tint"].push_back(std::lround(255 * std::clamp(sprite.tint[channel], 0.0F, 1.0F)));
  }
  return out;
}

Json placed_json(const PlacedSprite& placed) {
  return Json::array({placed.sprite, json_number(placed.opacity, 2), packed(placed.points)});
}

Json gap_json(const Gap& gap) {
  Json out = object_with_room(5);
  out["name"] = printable(gap.name);
  out["at"] = gap.at;
  out["home"] = gap.home;
  out["offset"] = json_number(gap.offset);
  out["limit"] = json_number(gap.limit, 4);
  return out;
}

Json picture_json(const Picture& picture) {
  Json out = object_with_room(9);
  out["index"] = picture.index;
  out["played"] = outlines_json(picture.played);
  if (picture.ghost) out["ghost"] = outlines_json(*picture.ghost);
  out["joints"] = packed(picture.joints);
  if (!picture.colliders[0].empty()) out["colliders"] = outlines_json(picture.colliders);
  if (!picture.sprites.empty()) out["sprites"] = array_of(picture.sprites, placed_json);
  if (!picture.ghost_sprites.empty()) out["ghostSprites"] = array_of(picture.ghost_sprites, placed_json);
  for (const Gap& gap : picture.gaps) out["gaps"].push_back(gap_json(gap));
  for (const Mark& mark : picture.marks) out["marks"].push_back(mark_json(mark));
  return out;
}

/// The default checks have a row even where they measured nothing, to say so.
Json plots_json(const Recording& recording) {
  const Curves& curves = recording.plots.curves;
  Json out;
  out["indices"] = recording.plots.indices;
  for (const auto& [check, curve] : all_curves()) {
    const std::vector<std::string> keys = keys_of(*curve);
    const bool always_runs = check->group == &default_group && check->idle_because == nullptr;
    if (!always_runs && !curves.contains(keys.front())) continue;
    Json& series = out["curves"][std::string(curve->name)] = Json::array();
    for (const std::size_t view : curve->per_view ? recording.area_views : std::vector<std::size_t>{0}) {
      const auto found = curves.find(keys[view]);
      series.push_back(found == curves.end() ? Json::array() : numbers_json(found->second, plotted_digits));
    }
  }
  out["lines"] = Json::object();
  for (const auto& [name, lines] : recording.limit_lines) {
    for (const LimitLine& line : lines) {
      out["lines"][std::string(name)].push_back(Json::array({json_number(line.value), line.label}));
    }
  }
  return out;
}

}  // namespace

std::size_t PageImages::place_of(const SpriteImage& image) {
  const auto [place, is_new] = places_.try_emplace(&image, urls_.size());
  if (is_new) urls_.push_back(fmt::format("data:{};base64,{}", image.media_type, base64_of(image.bytes)));
  return place->second;
}

Json recording_json(const Recording& recording, PageImages& images) {
  Json out = object_with_room(11);
  out["floor"] = or_null(recording.floor);
  out["isScene"] = recording.is_scene;
  out["sprites"] =
      array_of(recording.sprites, [&](const DrawnSprite& sprite) { return sprite_json(sprite, images); });
  out["hasMeshes"] = recording.has_more_than_sprites;
  out["whyNoSprites"] = printable(recording.why_no_sprites);
  out["hasEveryPlot"] = recording.has_every_plot;
  out["plots"] = plots_json(recording);
  for (const std::size_t view : recording.area_views) out["planes"].push_back(view_names[view]);
  out["parents"] = recording.joint_parents;
  out["marked"] = array_of(recording.marked, marked_json);
  out["pictures"] = array_of(recording.pictures, picture_json);
  return out;
}

}  // namespace riglint
