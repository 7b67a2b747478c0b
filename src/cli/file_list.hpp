#pragma once

#include <string>
#include <vector>

namespace riglint {

/// The names in a file, or on standard input for "-": between NULs if there are any, else one on each line.
std::vector<std::string> read_file_list(const std::string& source);

}  // namespace riglint
