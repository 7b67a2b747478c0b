// Unicode can spell "é" as one character, as keyboards do, or as two, as macOS does in file names. People see
// one name. So names are compared in the composed form, NFC, and are kept and shown as they were written.
#pragma once

#include <string>
#include <string_view>

namespace riglint {

/// Such text has one form only.
bool is_ascii(std::string_view text);

/// In NFC. Text that is not UTF-8 comes back as it is.
std::string composed(std::string_view text);

bool same_name(std::string_view a, std::string_view b);

}  // namespace riglint
