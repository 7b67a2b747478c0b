// What the JSON reports of several commands share.
#pragma once

#include "checks/finding.hpp"
#include "report/json_text.hpp"

namespace riglint {

template <typename Items, typename Convert>
Json array_of(const Items& items, Convert convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

Json finding_json(const Finding& finding);

}  // namespace riglint
