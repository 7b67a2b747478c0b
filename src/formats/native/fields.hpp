#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "math/affine.hpp"
#include "support/json.hpp"

/// The kinds of value that recur in the format. Each reader fails with the value's place.
namespace riglint::native {

/// Leaves room to add two numbers within a float, which is how vertices are kept.
constexpr double largest_number = 1e30;

/// Fails on a null, and on any key but these and "description".
void expect_keys(JsonValue object, std::vector<std::string_view> keys);

/// `value` itself, which must be an array of `least` or more of `noun`.
JsonValue list_of(JsonValue value, std::size_t least, std::string_view noun);

/// A string that is not empty.
std::string read_name(JsonValue value);
double read_number(JsonValue value, double least = -largest_number, double most = largest_number);
double read_positive(JsonValue value);
double read_frame(JsonValue value);
int read_whole_frame(JsonValue value);
/// The "fps" of a file or a clip.
double read_fps(JsonValue object, double absent);

/// Exactly `size` numbers; the other components are 0.
Vec3 read_vector(JsonValue value, int size);
/// A vector with one number for each of the rig's dimensions.
Vec3 read_point(JsonValue value, int dimensions);
/// The point at `key`, or the origin.
Vec3 point_or_origin(JsonValue object, std::string_view key, int dimensions);
/// A point, or one number for every axis. In 2D, z is 1.
Vec3 read_scale(JsonValue value, int dimensions);
/// Euler angles: in 2D one number, which turns about z.
Vec3 read_rotation_deg(JsonValue value, int dimensions);
/// "x", "-y" and so on, as a unit vector.
Vec3 read_axis_name(JsonValue value, int dimensions);

/// The position of the string `value` among `words`.
std::size_t read_word(JsonValue value, const std::vector<std::string_view>& words);

template <typename Meaning, std::size_t Count>
using Choices = std::array<std::pair<std::string_view, Meaning>, Count>;

template <typename Meaning, std::size_t Count>
Meaning read_choice(JsonValue value, const Choices<Meaning, Count>& choices) {
  std::vector<std::string_view> words;
  words.reserve(Count);
  for (const auto& choice : choices) words.push_back(choice.first);
  return choices[read_word(value, words)].second;
}

}  // namespace riglint::native
