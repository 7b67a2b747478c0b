#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "checks/check.hpp"

namespace riglint {

std::span<const Check* const> all_checks();

/// Null for an unknown id.
const Check* find_check(std::string_view id);

/// The checks that an id, or one of the groups "default", "advice" and "all", stands for. Empty for another
/// word.
std::vector<const Check*> checks_named(std::string_view name);

/// `no check "sheer"; did you mean "shear"?`
std::string unknown_check_message(std::string_view name);

}  // namespace riglint
