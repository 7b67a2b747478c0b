#include "support/json_parse_strict.hpp"

#if RIGLINT_SIMDJSON
#include <simdjson.h>

#include <charconv>

#include "support/json_builder.hpp"

namespace riglint {
namespace {

namespace ondemand = simdjson::ondemand;

double number_of(ondemand::value value) {
  constexpr std::size_t most_safe_digits = 19;
  const std::string_view token = value.raw_json_token();
  double number = value.get_double().value();
  // simdjson 3.0 overflows on longer fractions: it reads 0.77777777777777777777 as 0.04.
  if (token.size() > most_safe_digits &&
      std::from_chars(token.data(), token.data() + token.size(), number).ec != std::errc{}) {
    throw simdjson::simdjson_error(simdjson::NUMBER_ERROR);
  }
  return number;
}

/// simdjson validates only what is visited, so this visits everything. The builder limits the depth.
void walk(ondemand::value value, const char* text, JsonBuilder& builder) {
  const std::size_t offset = value.raw_json_token().data() - text;
  switch (value.type().value()) {
    case ondemand::json_type::object:
      builder.open_object(offset);
      for (ondemand::field member : value.get_object()) {
        builder.key(member.unescaped_key().value());
        walk(member.value(), text, builder);
      }
      return builder.close();
    case ondemand::json_type::array:
      builder.open_array(offset);
      for (const ondemand::value item : value.get_array()) walk(item, text, builder);
      return builder.close();
    case ondemand::json_type::number: return builder.number(offset, number_of(value));
    case ondemand::json_type::string: return builder.string(offset, value.get_string().value());
    case ondemand::json_type::boolean: return builder.boolean(offset, value.get_bool().value());
    default:
      if (!value.is_null().value()) throw simdjson::simdjson_error(simdjson::N_ATOM_ERROR);
      return builder.null(offset);
  }
}

}  // namespace

bool parse_strict_json(std::string_view text, JsonDocument& document) {
  const simdjson::padded_string padded(text);
  if (padded.data() == nullptr) return false;
  try {
    ondemand::parser parser;
    ondemand::document root = parser.iterate(padded);
    if (root.type().value() != ondemand::json_type::object) return false;
    JsonBuilder builder(document, text.size());
    walk(root.get_value(), padded.data(), builder);
    builder.finish();
    return root.current_location().error() == simdjson::OUT_OF_BOUNDS;  // nothing follows the object
  } catch (const simdjson::simdjson_error&) {
    return false;
  }
}

}  // namespace riglint
#else
bool riglint::parse_strict_json(std::string_view /*text*/, JsonDocument& /*document*/) { return false; }
#endif
