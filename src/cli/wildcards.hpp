#pragma once

#include <string>
#include <vector>

namespace riglint {

/// Does for path arguments what a Unix shell has done already, and cmd.exe and PowerShell leave to us:
/// `*` and `?` match within any part of a path, and a pattern that matches nothing stays as it is.
std::vector<std::string> expand_wildcards(const std::vector<std::string>& paths);

}  // namespace riglint
