#pragma once

#include <string>
#include <string_view>

namespace riglint::fuzz {

/// Reads bytes as one kind of input, and runs all that riglint would run on it. Bad input throws
/// `InputError`; anything else that goes wrong is a bug.
using Target = void (*)(const std::string& bytes);

/// "rig", "json", "config", "baseline" or "report". Null for another name.
Target find_target(std::string_view name);

}  // namespace riglint::fuzz
