#pragma once

#include <string>

namespace riglint::fuzz {

/// Changes a number, a string or a bracketed value, and leaves the syntax whole; in a GLB, the lengths too.
/// Changes to single bytes seldom get past a parser to the code behind it.
std::string mutate_values(std::string bytes, unsigned seed);

}  // namespace riglint::fuzz
