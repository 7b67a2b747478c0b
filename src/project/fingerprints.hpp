#pragma once

#include "lint/result.hpp"
#include "rig/rig.hpp"

namespace riglint {

/// Names each finding in a way that survives a re-export. It needs the file's `repository_path`.
void add_fingerprints(const Rig& rig, FileResult& file);

}  // namespace riglint
