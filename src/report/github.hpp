// GitHub Actions reads commands from a job's log, so users' text must be escaped to stay text.
#pragma once

#include <string>

#include "report/annotations.hpp"

namespace riglint {

/// One line, which GitHub Actions turns into an annotation.
std::string workflow_command(const Annotation& annotation);

}  // namespace riglint
