// The only way to standard output and standard error. A report that could not be written whole is an error.
#pragma once

#include <cstdio>
#include <optional>
#include <string_view>

namespace riglint {

/// Whether the stream is a terminal that obeys escape codes.
bool is_terminal(std::FILE* stream);

/// The columns of standard output's terminal. None where it is no terminal, or does not say.
std::optional<std::size_t> terminal_width();

/// For "auto", "always" or "never". Automatic colour needs a terminal, and no NO_COLOR.
bool wants_color(std::string_view choice);

/// To standard output. Throws `InputError` where it cannot be written whole.
void print_output(std::string_view text);

/// To standard error, as it is.
void print_status(std::string_view text);

/// "riglint: message" on standard error, on one line whatever the message holds.
void print_diagnostic(std::string_view message);

}  // namespace riglint
