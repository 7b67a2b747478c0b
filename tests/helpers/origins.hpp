// For rigs that are built in a test, and stand for those of a reader.
#pragma once

#include "formats/spine/origin.hpp"

namespace riglint {

inline Origin origin_like(FileFormat format, Program program = Program::unknown) {
  if (format == FileFormat::spine) return spine_origin;
  return {.format = format,
          .program = program,
          .is_imported_in_world_space = format == FileFormat::fbx,
          .could_be_fbx = format == FileFormat::gltf};
}

}  // namespace riglint
