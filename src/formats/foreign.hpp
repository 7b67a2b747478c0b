#pragma once

#include <string_view>

#include "support/files.hpp"

namespace riglint {

/// Whether the file's name promises a rig, so that whatever else it holds is a broken one.
bool has_model_extension(const Path& path);

/// Fails on a file that no reader knows, saying what it is and what to export instead. `head` is its start.
[[noreturn]] void refuse_foreign_file(const Path& path, std::string_view head);

}  // namespace riglint
