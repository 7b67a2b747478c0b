// For rigs that are built in a test, and stand for those of a reader.
#pragma once

#include "formats/spine/origin.hpp"

namespace riglint {

inline Origin origin_like(std::string_view format, Program program = Program::unknown) {
  if (format == "spine") return spine_origin;
  return {.format = format,
          .program = program,
          .is_imported_in_world_space = format == "fbx",
          .could_be_fbx = format == "gltf"};
}

}  // namespace riglint
