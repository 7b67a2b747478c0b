#include "report/html/recording_json.hpp"

#include "checks/registry.hpp"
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
  Json views = Json::array();
  for (const ViewOutline& outline : outlines) {
    std::string text;
    for (const std::vector<ViewPoint>& ring : outline) text += (text.empty() ? "" : " ") + packed(ring);
    views.push_back(std::move(text));
  }
  return views;
}

Json plotted_json(std::span<const double> values, int digits = 4) {
  Json out = Json::array();
  for (const double value : values) out.push_back(json_number(value, digits));
  return out;
}

Json mark_json(const Mark& mark) {
  Json out;
  out["part"] = outlines_json(mark.part);
  if (mark.node) out["node"] = *mark.node;
  if (mark.pivot) out["pivot"] = *mark.pivot;
  if (mark.second_pose) {
    out["second"] = outlines_json(*mark.second_pose);
    out["apart"] = json_number(mark.apart_share, 4);
  }
  if (!mark.axes) return out;
  for (std::size_t i = 0; i < 2; ++i) {
    const Vec3 axis = glm::round(mark.axes->directions[i] * 1000.0);
    out["axes"].push_back(plotted_json(std::array{axis.x, axis.y, axis.z}));
  }
  out["names"] = std::string{"xyz"[mark.axes->which[0]], "xyz"[mark.axes->which[1]]};
  out["angle"] = json_number(mark.axes->angle_deg, 8);
  return out;
}

Json gap_json(const Gap& gap) {
  Json out;
  out["name"] = printable(gap.name);
  out["at"] = gap.at;
  out["home"] = gap.home;
  out["offset"] = json_number(gap.offset, 4);
  out["limit"] = json_number(gap.limit, 4);
  return out;
}

Json picture_json(const Picture& picture) {
  Json out;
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
      series.push_back(found == curves.end() ? Json::array() : plotted_json(found->second));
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
  Json out;
  out["plots"] = plots_json(recording);
  for (const std::size_t view : recording.area_views) out["planes"].push_back(view_names[view]);
  out["parents"] = recording.joint_parents;
  out["marked"] = recording.marked;
  for (const std::string& label : recording.second_pose_labels) out["seconds"].push_back(printable(label));
  out["pictures"] = Json::array();
  for (const Picture& picture : recording.pictures) out["pictures"].push_back(picture_json(picture));
  return out;
}

}  // namespace riglint
