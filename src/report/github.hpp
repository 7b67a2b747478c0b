#pragma once

#include <string>

#include "report/annotations.hpp"

namespace riglint {

/// One line, which GitHub Actions turns into an annotation.
std::string workflow_command(const Annotation& annotation);

}  // namespace riglint
