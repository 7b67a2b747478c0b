#include "formats/registry.hpp"

#include <array>

/// Declares a format where it is listed.
#define FORMAT(name)                   \
  [] {                                 \
    extern const Format name##_format; \
    return &name##_format;             \
  }()

namespace riglint {

std::span<const Format* const> all_formats() {
  static const std::array formats = {
    FORMAT(native),
    FORMAT(gltf),
    FORMAT(fbx),
    FORMAT(unity),
    FORMAT(godot),
#if RIGLINT_SPINE
    FORMAT(spine),
#endif
  };
  return formats;
}

}  // namespace riglint

#undef FORMAT
