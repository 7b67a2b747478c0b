#include "formats/godot/values.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

namespace riglint::godot {

Vec2 vec2_of(const Value& value, const Vec2& fallback) { return vec3_of(value, {fallback, 0}); }

Vec3 vec3_of(const Value& value, const Vec3& fallback) {
  const std::vector<double> v = value.numbers();
  return v.size() == 2 || v.size() == 3 ? Vec3{v[0], v[1], v.size() == 3 ? v[2] : fallback.z} : fallback;
}

std::vector<Vec3> points_of(const Value& value, std::size_t width) {
  const std::vector<double> v = value.numbers();
  std::vector<Vec3> points;
  for (std::size_t i = 0; i + width <= v.size(); i += width) {
    if (!is_finite(points.emplace_back(v[i], v[i + 1], width == 3 ? v[i + 2] : 0))) return {};
  }
  return points;
}

int whole_number(double number) {
  return std::isnan(number) ? 0 : static_cast<int>(std::floor(std::clamp(number, -1e9, 1e9)));
}

Affine affine_of(std::span<const double> numbers) {
  const auto& v = numbers;
  if (v.size() == 6) return {{{v[0], v[1], 0}, {v[2], v[3], 0}, {0, 0, 1}}, {v[4], v[5], 0}};
  if (v.size() != 12) return {};
  return {{{v[0], v[3], v[6]}, {v[1], v[4], v[7]}, {v[2], v[5], v[8]}}, {v[9], v[10], v[11]}};
}

Transform split_transform(const Affine& matrix) {
  const Mat3& m = matrix.linear;
  const double sign = glm::determinant(m) < 0 ? -1 : 1;
  const Vec3 x = glm::normalize(sign * m[0]);
  const Vec3 y = glm::normalize(sign * (m[1] - x * glm::dot(x, m[1])));
  Transform split{.translation = matrix.translation, .scale = sign * column_lengths(m)};
  if (is_finite(x + y)) split.rotation = quat_from_rotation({x, y, glm::cross(x, y)});
  return split;
}

std::vector<Section> numbered_groups(const Section& section, std::string_view prefix) {
  std::map<unsigned, Section> by_number;
  for (const Entry& entry : section.properties) {
    if (!entry.key.starts_with(prefix)) continue;
    unsigned number = 0;
    const char* end = entry.key.data() + entry.key.size();
    const auto [slash, error] = std::from_chars(entry.key.data() + prefix.size(), end, number);
    if (error != std::errc{} || slash == end || *slash != '/') continue;
    const auto [found, is_new] = by_number.try_emplace(number);
    Section& group = found->second;
    if (is_new) group = {.tag = std::to_string(number), .line = entry.value.line(), .first = entry.first};
    group.properties.push_back({{slash + 1, end}, entry.first, entry.value});
    group.end = entry.value.end();
  }
  std::vector<Section> groups;
  groups.reserve(by_number.size());
  for (auto& [number, group] : by_number) groups.push_back(std::move(group));
  return groups;
}

}  // namespace riglint::godot
