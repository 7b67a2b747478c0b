// What the command line needs from Windows itself. These are defined on no other system.
#pragma once

#include <cstdio>
#include <string>
#include <string_view>

namespace riglint::windows {

/// Stops the C library from turning LF into CR LF, so that a report has the same bytes on every system.
void use_binary_streams();

/// Asks a console to obey escape codes. False where the stream is no console, or one too old.
bool enable_escape_codes(std::FILE* stream);

/// 0 where the stream is no console.
std::size_t console_columns(std::FILE* stream);

/// In upper case, which is how Windows compares file names.
std::string case_folded(std::string_view name);

}  // namespace riglint::windows
