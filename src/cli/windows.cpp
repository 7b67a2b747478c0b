#include "cli/windows.hpp"

#ifdef _WIN32
#include "support/windows_api.hpp"
// These need windows.h first.
#include <fcntl.h>
#include <io.h>

#include <boost/nowide/convert.hpp>

namespace riglint::windows {

void use_binary_streams() {
  for (std::FILE* stream : {stdin, stdout, stderr}) {
    // Someone who types at a console ends with Ctrl+Z, which only text mode knows.
    if (_fileno(stream) >= 0 && _isatty(_fileno(stream)) == 0) _setmode(_fileno(stream), _O_BINARY);
  }
}

bool enable_escape_codes(std::FILE* stream) {
  const auto handle = reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream)));
  DWORD mode = 0;
  return GetConsoleMode(handle, &mode) != 0 &&
         SetConsoleMode(handle, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

std::size_t console_columns(std::FILE* stream) {
  CONSOLE_SCREEN_BUFFER_INFO info{};
  if (GetConsoleScreenBufferInfo(reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream))), &info) == 0) {
    return 0;
  }
  return static_cast<std::size_t>(info.srWindow.Right - info.srWindow.Left + 1);
}

std::string case_folded(std::string_view name) {
  std::wstring wide = boost::nowide::widen(name.data(), name.size());
  CharUpperBuffW(wide.data(), static_cast<DWORD>(wide.size()));
  return boost::nowide::narrow(wide);
}

}  // namespace riglint::windows
#endif
