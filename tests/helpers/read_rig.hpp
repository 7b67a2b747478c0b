#pragma once

#include "formats/load.hpp"

namespace riglint {

/// From the bytes of a file that names no others.
inline Rig read_rig(std::string bytes, const Path& path, const ReadOptions& options = {}) {
  MemoryFiles files;
  files.add(path, std::move(bytes));
  return load_rig(files, path, options);
}

}  // namespace riglint
