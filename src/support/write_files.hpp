#pragma once

#include <map>
#include <string>

#include "support/files.hpp"

namespace riglint {

/// Writes all of these regular files, or none: nothing is replaced until every new one is whole. Each keeps
/// its mode, links are followed, and missing folders are made. Errors name the file.
void write_files(const std::map<Path, std::string>& contents);

}  // namespace riglint
