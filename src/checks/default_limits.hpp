#pragma once

#include "checks/check.hpp"
#include "rig/origin.hpp"

namespace riglint {

/// The value of one of a check's limits where no setting gives it.
double default_limit(const Check& check, const Limit& limit, const Origin& origin);

}  // namespace riglint
