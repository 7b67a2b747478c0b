#include "cli/windows.hpp"

#ifdef _WIN32
#include "support/windows_api.hpp"
// These need windows.h first.
#include <fcntl.h>
#include <io.h>
#include <shellapi.h>

#include <algorithm>
#include <memory>
#include <new>

namespace riglint::windows {
namespace {

std::string to_utf8(std::wstring_view wide) {
  std::string text(3 * wide.size(), '\0');
  text.resize(WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()), text.data(),
                                  static_cast<int>(text.size()), nullptr, nullptr));
  return text;
}

std::wstring to_utf16(std::string_view text) {
  std::wstring wide(text.size(), L'\0');
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), wide.data(),
                                  static_cast<int>(wide.size())));
  return wide;
}

HANDLE handle_of(std::FILE* stream) { return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream))); }

}  // namespace

std::vector<std::string> arguments() {
  int count = 0;
  const auto release = [](wchar_t** words) { LocalFree(words); };
  const std::unique_ptr<wchar_t*[], decltype(release)> words(CommandLineToArgvW(GetCommandLineW(), &count),
                                                             release);
  if (!words) throw std::bad_alloc();
  std::vector<std::string> all;
  for (int i = 1; i < count; ++i) all.push_back(to_utf8(words[i]));
  return all;
}

void use_binary_streams() {
  for (std::FILE* stream : {stdin, stdout, stderr}) {
    // Someone who types at a console ends with Ctrl+Z, which only text mode knows.
    if (_fileno(stream) >= 0 && _isatty(_fileno(stream)) == 0) _setmode(_fileno(stream), _O_BINARY);
  }
}

bool enable_escape_codes(std::FILE* stream) {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(stream), &mode) != 0 &&
         SetConsoleMode(handle_of(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

bool write_to_console(std::FILE* stream, std::string_view text) {
  DWORD mode = 0;
  if (GetConsoleMode(handle_of(stream), &mode) == 0) return false;
  const std::wstring wide = to_utf16(text);
  for (std::wstring_view rest = wide; !rest.empty();) {
    auto count = static_cast<DWORD>(std::min<std::size_t>(rest.size(), 8192));  // old consoles refuse more
    if (count < rest.size() && IS_HIGH_SURROGATE(rest[count - 1])) --count;
    if (WriteConsoleW(handle_of(stream), rest.data(), count, &count, nullptr) == 0 || count == 0) break;
    rest.remove_prefix(count);
  }
  return true;
}

std::string case_folded(std::string_view name) {
  std::wstring wide = to_utf16(name);
  CharUpperBuffW(wide.data(), static_cast<DWORD>(wide.size()));
  return to_utf8(wide);
}

}  // namespace riglint::windows
#endif
