#include "formats/rig_text.hpp"

namespace riglint {

RigText::RigText(std::string bytes) : text_(decode_text(std::move(bytes), &form_)) {}

JsonValue RigText::parse_json() try {
  return document_.emplace(text_).root();
} catch (const InputError& error) {
  if (form_.encoding != Encoding::windows_1252) throw;
  // In Shift JIS and its like, half of a character can be a backslash.
  fail(error.code(), "{}; the text is not UTF-8, which may be the cause", error.what());
}

void RigText::add_notice(Rig& rig) const {
  if (form_.encoding != Encoding::windows_1252 || !document_) return;
  rig.notices.emplace_back(
      "the text is not UTF-8, so it was read as Windows-1252; if names look wrong, save it as UTF-8");
}

}  // namespace riglint
