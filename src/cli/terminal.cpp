#include "cli/terminal.hpp"

#include <fmt/format.h>
#include <unistd.h>
#ifndef _WIN32
#include <sys/ioctl.h>
#endif

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "cli/windows.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// fmt shows UTF-8 on a Windows console whatever its code page.
bool write_text(std::FILE* stream, std::string_view text) try {
  fmt::print(stream, "{}", text);
  return std::fflush(stream) == 0;
} catch (const std::system_error& error) {
  errno = error.code().value();
  return false;
}

bool reader_has_left() {
#ifdef _WIN32
  if (errno == EINVAL) return true;  // what its C library makes of a closed pipe
#endif
  return errno == EPIPE;
}

}  // namespace

bool is_terminal(std::FILE* stream) {
  const char* kind = std::getenv("TERM");
  if (kind != nullptr && std::string_view(kind) == "dumb") return false;
#ifdef _WIN32
  return windows::enable_escape_codes(stream);
#else
  return isatty(fileno(stream)) != 0;
#endif
}

std::optional<std::size_t> terminal_width() {
  constexpr std::size_t narrowest = 40;  // below this the labels leave no room
#ifdef _WIN32
  const std::size_t columns = windows::console_columns(stdout);
#else
  winsize size{};
  const std::size_t columns = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
#endif
  return columns == 0 ? std::nullopt : std::optional(std::max(columns, narrowest));
}

bool wants_color(std::string_view choice) {
  const bool on_terminal = is_terminal(stdout);  // for "always" too, since it readies a Windows console
  if (choice != "auto") return choice == "always";
  const char* no_color = std::getenv("NO_COLOR");
  return (no_color == nullptr || *no_color == '\0') && on_terminal;
}

void print_output(std::string_view text) {
  if (write_text(stdout, text)) return;
  if (reader_has_left()) return;  // the reader, such as `head`, has all that it wants
  fail(ErrorCode::unreadable, "standard output cannot be written: {}",
       std::generic_category().message(errno));
}

void print_status(std::string_view text) { write_text(stderr, text); }

void print_diagnostic(std::string_view message) { print_status("riglint: " + printable(message) + '\n'); }

}  // namespace riglint
