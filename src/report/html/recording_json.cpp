#include "report/html/recording_json.hpp"

#include "checks/registry.hpp"
#include "report/json.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// Five bits to a letter, lowest first, and a sixth that says more follow. The number's lowest bit is its
/// sign.
void pack(std::int64_t number, std::string& out) {
  constexpr std::string_view letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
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
  Json out = object_with_room(8);
  out["part"] = outlines_json(mark.part);
  out["reading"] = json_number(mark.reading);
  if (mark.node) out["node"] = packed<StagePoint>({*mark.node});
  if (mark.pivot) out["pivot"] = packed<StagePoint>({*mark.pivot});
  if (mark.second_pose) out["second"] = outlines_json(*mark.second_pose);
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
          {"measured", marked.measured_index}};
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
  Json out = object_with_room(6);
  out["index"] = picture.index;
  out["played"] = outlines_json(picture.played);
  if (picture.ghost) out["ghost"] = outlines_json(*picture.ghost);
  out["joints"] = packed(picture.joints);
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

Json recording_json(const Recording& recording) {
  Json out = object_with_room(6);
  out["hasEveryPlot"] = recording.has_every_plot;
  out["plots"] = plots_json(recording);
  for (const std::size_t view : recording.area_views) out["planes"].push_back(view_names[view]);
  out["parents"] = recording.joint_parents;
  out["marked"] = array_of(recording.marked, marked_json);
  out["pictures"] = array_of(recording.pictures, picture_json);
  return out;
}

}  // namespace riglint
