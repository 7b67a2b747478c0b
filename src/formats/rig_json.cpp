#include "formats/rig_json.hpp"

#include "support/legacy_text.hpp"

namespace riglint {

JsonValue parse_rig_json(std::string_view text, std::optional<JsonDocument>& document,
                         std::vector<std::string>& notices) {
  std::string decoded;
  try {
    return document.emplace(text).root();
  } catch (const InputError&) {
    // Legacy text is rare, so only a text that fails pays for the search.
    decoded = decode_legacy(text);
    if (decoded == text) throw;
  }
  notices.emplace_back(
      "the text is not UTF-8, so it was read as Windows-1252; if names look wrong, save it as UTF-8");
  try {
    return document.emplace(decoded).root();
  } catch (const InputError& error) {
    // In Shift JIS and its like, half of a character can be a backslash.
    fail(error.code(), "{}; the text is not UTF-8, which may be the cause", error.what());
  }
}

}  // namespace riglint
