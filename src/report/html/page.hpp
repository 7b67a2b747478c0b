// A page is one file that works offline, so its styles and script are built into the program.
#pragma once

#include <string>
#include <string_view>

#include "report/json_text.hpp"

namespace riglint {

/// A page with its styles and script, cut where the data goes.
struct Page {
  std::string_view before_data;
  std::string_view after_data;
};

/// assemble.cmake defines them.
extern const Page check_page;
extern const Page diff_page;
extern const Page probe_page;

std::string filled_page(const Page& page, const Json& data);

}  // namespace riglint
