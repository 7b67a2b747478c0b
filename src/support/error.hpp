// Bad input is one kind of exception, whose message names the place and the cause. Its code decides what a
// run makes of it.
#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace riglint {

/// Why something could not be linted. The names are public: they are a report's `error.code`.
enum class ErrorCode {
  unreadable,   // missing, or the system refused to read or write it
  not_a_rig,    // passed over in a folder, an error when named
  unsupported,  // a format, version or feature that we do not read
  lfs_pointer,
  malformed,
  too_large,  // past a limit in capacity.hpp
  config,
  usage,
};

std::string_view error_code_name(ErrorCode code);

/// Bad input. Thrown where it is found, with the place and the cause; the lint layer adds the file's name and
/// turns it into a value, so that one bad file never stops the others.
class InputError : public std::runtime_error {
 public:
  InputError(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  [[nodiscard]] ErrorCode code() const { return code_; }

 private:
  ErrorCode code_;
};

template <typename... Args>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<Args...> format, Args&&... args) {
  throw InputError(code, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace riglint
