#include "report/json_text.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

namespace riglint {
namespace {

/// JSON lets the controls from U+007F to U+009F stand, but a terminal would obey them. A CI runner obeys
/// "##[" anywhere in its log. These can only be within strings, where an escape means the same.
std::string dump_for_terminal(const Json& value, int indent) {
  const std::string text = value.dump(indent, ' ', false, Json::error_handler_t::replace);
  std::string out;
  out.reserve(text.size() + 1);
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool upper_control = text[i] == '\xC2' && static_cast<unsigned char>(text[i + 1]) < 0xA0;
    i += upper_control ? 1 : 0;
    if (upper_control || text[i] == '\x7F' || (text[i] == '#' && text[i - 1] == '#')) {
      out += fmt::format("\\u{:04x}", static_cast<unsigned char>(text[i]));
    } else {
      out += text[i];
    }
  }
  return out;
}

}  // namespace

Json json_number(double value, int digits) {
  if (!std::isfinite(value)) return 0;
  if (value != std::floor(value)) {
    char text[40];
    std::from_chars(text,
                    std::to_chars(text, std::end(text), value, std::chars_format::scientific, digits - 1).ptr,
                    value);
  }
  if (value == std::floor(value) && std::abs(value) < 1e15) return static_cast<std::int64_t>(value);
  return value;
}

std::string json_text(const Json& value) { return dump_for_terminal(value, 2) + '\n'; }

std::string json_line(const Json& value) {
  // Unlike the compact form, this has the spaces that checked-in baselines have.
  std::string line;
  for (const char c : dump_for_terminal(value, 0)) {
    if (c != '\n' || line.ends_with(',')) line += c == '\n' ? ' ' : c;
  }
  return line;
}

}  // namespace riglint
