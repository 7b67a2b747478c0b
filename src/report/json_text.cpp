#include "report/json_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "support/text.hpp"

namespace riglint {
namespace {

void append_string(std::string& out, const std::string& text) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '#'; };
  if (std::ranges::all_of(text, is_plain)) {
    out.append(1, '"').append(text) += '"';
    return;
  }
  // JSON lets the controls from U+007F to U+009F stand, but a terminal would obey them. A CI runner obeys
  // "##[" anywhere in its log.
  const std::string quoted = Json(valid_utf8(text)).dump();
  for (std::size_t i = 0; i < quoted.size(); ++i) {
    const bool upper = quoted[i] == '\xC2' && static_cast<unsigned char>(quoted[i + 1]) < 0xA0;
    i += upper ? 1 : 0;
    const bool second_hash = quoted[i] == '#' && quoted[i - 1] == '#';
    out += upper || second_hash || quoted[i] == '\x7F'
               ? fmt::format("\\u{:04x}", static_cast<unsigned char>(quoted[i]))
               : std::string(1, quoted[i]);
  }
}

bool fits_one_line(const Json& value) {
  if (value.is_array()) {
    return std::all_of(value.begin(), value.end(),
                       [](const Json& item) { return !item.is_object() && fits_one_line(item); });
  }
  return value.size() <= 1 && (value.empty() || !value.is_object() || value.front().is_primitive());
}

void append(std::string& out, const Json& value, std::size_t indent, bool flat) {
  if (value.is_string()) return append_string(out, value.get_ref<const std::string&>());
  if (value.is_primitive()) {
    out += value.is_number_float() ? fmt::format("{}", value.get<double>())
           : value.is_number()     ? std::to_string(value.get<std::int64_t>())
                                   : value.dump();
    return;
  }
  const bool one_line = flat || fits_one_line(value);
  out += value.is_object() ? '{' : '[';
  for (auto item = value.begin(); item != value.end(); ++item) {
    if (item != value.begin()) out += one_line ? ", " : ",";
    if (!one_line) out.append(1, '\n').append(indent + 2, ' ');
    if (value.is_object()) {
      append_string(out, item.key());
      out += ": ";
    }
    append(out, *item, indent + 2, flat);
  }
  if (!one_line) out.append(1, '\n').append(indent, ' ');
  out += value.is_object() ? '}' : ']';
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

std::string json_text(const Json& value) {
  std::string out;
  append(out, value, 0, false);
  return out += '\n';
}

std::string json_line(const Json& value) {
  std::string out;
  append(out, value, 0, true);
  return out;
}

}  // namespace riglint
