#include "formats/spine/fields.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "support/text.hpp"

namespace riglint::spine {

Version read_version(JsonValue skeleton) {
  constexpr std::array<std::string_view, 5> known{"3.8", "4.0", "4.1", "4.2", "4.3"};
  constexpr std::string_view advice =
      "riglint reads exports of Spine 3.8 to 4.3: open the project in one of those, and choose Export > JSON";
  const std::optional<JsonValue> field = skeleton.find("spine");
  if (!field || !field->is_string()) {
    fail(ErrorCode::unsupported, "a Spine export that gives no version; {}", advice);
  }
  const std::string_view text = field->string();
  const std::string_view major_minor =
      text.substr(0, text.find_first_not_of("0123456789", text.find('.') + 1));
  for (std::size_t i = 0; i < known.size(); ++i) {
    if (major_minor == known[i]) return static_cast<Version>(i);
  }
  fail(ErrorCode::unsupported, "an export of Spine {}; {}", text, advice);
}

void Names::add(JsonValue name, std::uint32_t id) {
  if (!ids_.emplace(name.string(), id).second) {
    name.fail(fmt::format("a second {} named \"{}\"", noun_, name.string()));
  }
}

std::optional<std::uint32_t> Names::find(std::string_view name) const {
  const auto found = ids_.find(name);
  return found == ids_.end() ? std::nullopt : std::optional(found->second);
}

std::uint32_t Names::require(std::string_view name, JsonValue place) const {
  if (const auto id = find(name)) return *id;
  std::vector<std::string_view> known;
  known.reserve(ids_.size());
  for (const auto& entry : ids_) known.push_back(entry.first);
  place.fail(fmt::format("no {} named \"{}\"{}", noun_, name, did_you_mean(name, known)));
}

std::size_t choice(JsonValue object, std::string_view key, std::initializer_list<std::string_view> choices,
                   std::size_t absent) {
  const std::optional<JsonValue> member = object.find(key);
  if (!member) return absent;
  const std::string word = ascii_lower(member->string());
  for (std::size_t i = 0; i < choices.size(); ++i) {
    if (ascii_lower(choices.begin()[i]) == word) return i;
  }
  const std::vector<std::string> words(choices.begin(), choices.end());
  member->fail(fmt::format("expected one of {}; found \"{}\"", join(words, ", "), member->string()));
}

std::string_view key_field(Version version, Property property, std::size_t width, std::size_t channel) {
  if (property == Property::euler_deg && version == Version::v3_8) return "angle";
  return width == 1 ? "value" : channel == 0 ? "x" : "y";
}

Inherit inherit_mode(JsonValue object, std::string_view key) {
  constexpr std::array modes{Inherit::full, Inherit::translation_only, Inherit::no_rotation, Inherit::heading,
                             Inherit::heading_unmirrored};
  return modes[choice(
      object, key,
      {"normal", "onlyTranslation", "noRotationOrReflection", "noScale", "noScaleOrReflection"})];
}

double alpha_of(JsonValue object, std::string_view key) {
  const std::optional<JsonValue> member = object.find(key);
  if (!member) return 1;
  std::string_view hex = member->string();
  if (hex.starts_with('#')) hex.remove_prefix(1);
  std::uint32_t colour = 0;
  const char* end = hex.data() + hex.size();
  if ((hex.size() != 6 && hex.size() != 8) || std::from_chars(hex.data(), end, colour, 16).ptr != end) {
    member->fail(fmt::format("expected a colour as RRGGBBAA, found \"{}\"", member->string()));
  }
  return hex.size() == 6 ? 1 : (colour & 0xFFU) / 255.0;
}

float to_float(double number, JsonValue place) {
  if (!(std::abs(number) <= std::numeric_limits<float>::max())) {
    place.fail(fmt::format("{} is too large", number));
  }
  return static_cast<float>(number);
}

}  // namespace riglint::spine
