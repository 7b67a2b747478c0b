#include "formats/native/fields.hpp"

#include <algorithm>
#include <cmath>

#include "support/capacity.hpp"
#include "support/text.hpp"

namespace riglint::native {

void expect_keys(JsonValue object, std::vector<std::string_view> keys) {
  keys.emplace_back("description");
  object.allow_only(keys);
  for (const JsonValue member : object) {
    // Many tools write NaN as null, so it must not pass for a default. A root's parent is the one fair use.
    if (member.is_null() && member.key() != "parent") member.fail("expected a value, found null");
    if (member.key() == "description" || member.key() == "$schema") static_cast<void>(member.string());
  }
}

JsonValue list_of(JsonValue value, std::size_t least, std::string_view noun) {
  if (!value.is_array()) value.fail(fmt::format("expected an array of {}s", noun));
  if (value.size() < least) {
    value.fail(fmt::format("expected at least {}, found {}", counted(least, noun), value.size()));
  }
  return value;
}

std::string read_name(JsonValue value) {
  if (value.string().empty()) value.fail("a name cannot be empty");
  return std::string(value.string());
}

double read_number(JsonValue value, double least, double most) {
  const double number = value.number();
  if (number < least) value.fail(fmt::format("expected {} or more, found {}", least, number));
  if (number > most) value.fail(fmt::format("expected {} or less, found {}", most, number));
  return number;
}

double read_positive(JsonValue value) {
  if (value.number() <= 0) value.fail(fmt::format("expected a number above 0, found {}", value.number()));
  return read_number(value);
}

double read_frame(JsonValue value) {
  constexpr auto farthest = static_cast<double>(capacity::clip_frames.most);
  return read_number(value, -farthest, farthest);
}

int read_whole_frame(JsonValue value) {
  const double frame = read_frame(value);
  if (frame != std::floor(frame)) value.fail(fmt::format("expected a whole frame, found {}", frame));
  return static_cast<int>(frame);
}

double read_fps(JsonValue object, double absent) {
  const auto fps = object.find("fps");
  return fps ? read_number(*fps, 0.001, 1000) : absent;
}

Vec3 read_vector(JsonValue value, int size) {
  static_cast<void>(value.numbers(size));
  Vec3 vector{0.0};
  for (int axis = 0; axis < size; ++axis) vector[axis] = read_number(value[axis]);
  return vector;
}

Vec3 read_point(JsonValue value, int dimensions) {
  if (value.is_array() && dimensions == 2 && value.size() == 3) {
    value.fail("expected 2 numbers, found 3; a 3D rig needs \"dimensions\": 3");
  }
  return read_vector(value, dimensions);
}

Vec3 point_or_origin(JsonValue object, std::string_view key, int dimensions) {
  const auto point = object.find(key);
  return point ? read_point(*point, dimensions) : Vec3{0.0};
}

Vec3 read_scale(JsonValue value, int dimensions) {
  Vec3 scale = value.is_number() ? Vec3{read_number(value)} : read_point(value, dimensions);
  if (dimensions == 2) scale.z = 1;
  return scale;
}

Vec3 read_rotation_deg(JsonValue value, int dimensions) {
  if (value.is_array() != (dimensions == 3)) {
    value.fail(dimensions == 3 ? "in 3D a rotation is three angles in degrees, [x, y, z]"
                               : "in 2D a rotation is one angle in degrees");
  }
  return dimensions == 3 ? read_vector(value, 3) : Vec3{0, 0, read_number(value)};
}

Vec3 read_axis_name(JsonValue value, int dimensions) {
  std::vector<std::string_view> words{"x", "-x", "y", "-y"};
  if (dimensions == 3) words.insert(words.end(), {"z", "-z"});
  const auto word = static_cast<int>(read_word(value, words));
  Vec3 axis{0.0};
  axis[word / 2] = word % 2 == 0 ? 1 : -1;
  return axis;
}

std::size_t read_word(JsonValue value, const std::vector<std::string_view>& words) {
  const auto found = std::ranges::find(words, value.string());
  if (found != words.end()) return static_cast<std::size_t>(found - words.begin());
  std::string choices;
  for (std::size_t i = 0; i < words.size(); ++i) {
    choices += fmt::format("{}\"{}\"", i == 0 ? "" : i + 1 == words.size() ? " or " : ", ", words[i]);
  }
  value.fail(fmt::format("expected {}, found \"{}\"{}", choices, value.string(),
                         did_you_mean(value.string(), words)));
}

}  // namespace riglint::native
