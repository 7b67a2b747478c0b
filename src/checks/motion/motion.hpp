// Most clips animate no scale. These checks are for faults that any clip can have.
#pragma once

#include "checks/check.hpp"

namespace riglint {

inline constexpr CheckGroup motion_group{"motion", "Motion, with --select motion or by id"};

}  // namespace riglint
