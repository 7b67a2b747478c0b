// Lines of a text report: a coloured label, and text after it.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "support/text.hpp"

namespace riglint {

namespace ansi {
constexpr std::string_view bold = "1", dim = "2", red = "1;31", green = "32", yellow = "1;33", cyan = "36";
}  // namespace ansi

/// Every piece of a file's own text goes through here, and so through `printable`. `color` may be empty.
inline std::string text_line(std::size_t indent, std::string_view label, std::string_view color,
                             std::string_view text) {
  return fmt::format(
      "{:{}}{}{}{}\n", "", indent,
      color.empty() ? printable(label) : fmt::format("\x1b[{}m{}\x1b[0m", color, printable(label)),
      text.empty() ? "" : " ", printable(text));
}

/// A CI runner takes a line that starts with :: or ## for a command.
inline std::string path_to_start_a_line(const std::string& path) {
  return path.find_first_of(" :#") == 0 ? "./" + path : path;
}

}  // namespace riglint
