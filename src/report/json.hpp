// What the JSON reports of several commands share.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "lint/result.hpp"
#include "report/json_text.hpp"

namespace riglint {

template <typename Items, typename Convert>
Json array_of(const Items& items, Convert convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

template <typename Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

inline Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

/// The members that a report opens with.
Json report_head();

Json numbers_json(const std::vector<double>& values, int digits = 6);
Json ranges_json(std::span<const FrameRange> ranges);
Json error_json(const std::optional<FileError>& error);
Json finding_json(const Finding& finding);

}  // namespace riglint
