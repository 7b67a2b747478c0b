#pragma once

#include <string>
#include <string_view>

#include "support/error.hpp"

namespace riglint::testing {

/// "code: message" of the InputError that `action` throws, or "no error".
template <typename Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return std::string(error_code_name(error.code())) + ": " + error.what();
  }
  return "no error";
}

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

}  // namespace riglint::testing
