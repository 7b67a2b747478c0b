#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <string_view>

#include "rig/clip.hpp"
#include "rig/node.hpp"
#include "support/json.hpp"

/// The kinds of value that recur throughout a Spine export.
namespace riglint::spine {

enum class Version : std::uint8_t { v3_8, v4_0, v4_1, v4_2, v4_3 };

/// Fails, saying what to export, where `skeleton` names a version that we do not read.
Version read_version(JsonValue skeleton);

/// Finds bones, slots, skins or constraints by name.
class Names {
 public:
  explicit Names(std::string_view noun) : noun_(noun) {}

  /// Fails where the name is taken.
  void add(JsonValue name, std::uint32_t id);
  [[nodiscard]] std::optional<std::uint32_t> find(std::string_view name) const;
  /// The one that a string names.
  [[nodiscard]] std::uint32_t named_by(JsonValue name) const { return require(name.string(), name); }
  /// The one that a member's key names.
  [[nodiscard]] std::uint32_t keyed_by(JsonValue member) const { return require(member.key(), member); }

 private:
  [[nodiscard]] std::uint32_t require(std::string_view name, JsonValue place) const;

  std::string_view noun_;
  std::map<std::string_view, std::uint32_t> ids_;
};

/// Which of `choices` the member is, in any case. `absent` where there is no such member.
std::size_t choice(JsonValue object, std::string_view key, std::initializer_list<std::string_view> choices,
                   std::size_t absent = 0);

/// The member of a bone's key that holds one of the `width` numbers that its timeline keys.
std::string_view key_field(Version version, Property property, std::size_t width, std::size_t channel);

Inherit inherit_mode(JsonValue object, std::string_view key);

/// The alpha, from 0 to 1, of a member that holds RRGGBBAA; 1 where it is absent, or holds only RRGGBB.
double alpha_of(JsonValue object, std::string_view key);

/// Spine keeps its numbers in 32 bits. Fails where `number`, read at `place`, does not fit.
float to_float(double number, JsonValue place);

}  // namespace riglint::spine
