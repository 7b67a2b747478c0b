#include "formats/registry.hpp"

#include <vector>

#if __has_include("formats/native/native.hpp")
#include "formats/native/native.hpp"
#endif
#if __has_include("formats/gltf/gltf.hpp")
#include "formats/gltf/gltf.hpp"
#endif
#if __has_include("formats/fbx/fbx.hpp")
#include "formats/fbx/fbx.hpp"
#endif
#if __has_include("formats/spine/spine.hpp") && RIGLINT_SPINE
#include "formats/spine/spine.hpp"
#endif

namespace riglint {

std::span<const Format* const> all_formats() {
  static const std::vector<const Format*> formats{
#if __has_include("formats/native/native.hpp")
      &native_format,
#endif
#if __has_include("formats/gltf/gltf.hpp")
      &gltf_format,
#endif
#if __has_include("formats/fbx/fbx.hpp")
      &fbx_format,
#endif
#if __has_include("formats/spine/spine.hpp") && RIGLINT_SPINE
      &spine_format,
#endif
  };
  return formats;
}

}  // namespace riglint
