#pragma once

#include <string_view>

namespace riglint {

/// The page with its styles and script, cut where the data goes. assemble.cmake defines them.
extern const std::string_view page_before_data;
extern const std::string_view page_after_data;

}  // namespace riglint
