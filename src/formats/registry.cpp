#include "formats/registry.hpp"

#include <array>

#include "formats/spine/origin.hpp"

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

std::span<const Origin> origins_with_own_limits() { return {&spine_origin, RIGLINT_SPINE ? 1U : 0U}; }

}  // namespace riglint

#undef FORMAT
