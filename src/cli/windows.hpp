// What the command line needs from Windows itself. These are defined on no other system.
#pragma once

#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

namespace riglint::windows {

/// Those after the program's name, as UTF-8. `argv` has lost what the local code page cannot spell.
std::vector<std::string> arguments();

/// Stops the C library from turning LF into CR LF, so that a report has the same bytes on every system.
void use_binary_streams();

/// Asks a console to obey escape codes. False where the stream is no console, or one too old.
bool enable_escape_codes(std::FILE* stream);

/// Shows UTF-8 whatever the code page. False, with nothing written, where the stream is no console.
bool write_to_console(std::FILE* stream, std::string_view text);

/// In upper case, which is how Windows compares file names.
std::string case_folded(std::string_view name);

}  // namespace riglint::windows
