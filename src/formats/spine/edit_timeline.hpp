#pragma once

#include <string>

#include "formats/json_patch.hpp"
#include "formats/spine/fields.hpp"
#include "formats/wanted_keys.hpp"

namespace riglint::spine {

/// Which kind of translate, rotate or scale timeline.
struct TimelineForm {
  Version version = Version::v4_3;
  Property property = Property::translation;
  Components components;
};

/// Makes a timeline with one key or more give the wanted values.
void edit_timeline(JsonPatch& patch, JsonValue keys, const TimelineForm& form, const WantedKeys& wanted);

std::string new_timeline_text(const JsonPatch& patch, const TimelineForm& form, const WantedKeys& wanted);

}  // namespace riglint::spine
