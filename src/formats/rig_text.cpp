#include "formats/rig_text.hpp"

#include "support/text.hpp"

namespace riglint {

RigText::RigText(std::string bytes) : text_(decode_text(std::move(bytes), &had_windows_1252_)) {}

JsonValue RigText::parse_json() try {
  return document_.emplace(text_).root();
} catch (const InputError& error) {
  if (!had_windows_1252_) throw;
  // In Shift JIS and its like, half of a character can be a backslash.
  fail(error.code(), "{}; the text is not UTF-8, which may be the cause", error.what());
}

void RigText::add_notice(Rig& rig) const {
  if (!had_windows_1252_ || !document_) return;
  rig.notices.emplace_back(
      "the text is not UTF-8, so it was read as Windows-1252; if names look wrong, save it as UTF-8");
}

}  // namespace riglint
