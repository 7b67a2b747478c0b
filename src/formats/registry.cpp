#include "formats/registry.hpp"

#include <array>

#include "formats/fbx/fbx.hpp"
#include "formats/gltf/editor.hpp"
#include "formats/gltf/gltf.hpp"
#include "formats/native/editor.hpp"
#include "formats/native/native.hpp"
#include "formats/spine/editor.hpp"
#include "formats/spine/spine.hpp"

namespace riglint {

std::span<const Format* const> all_formats() {
  static constexpr std::array formats = {
    &native_format,
    &gltf_format,
    &fbx_format,
#if RIGLINT_SPINE
    &spine_format,
#endif
  };
  return formats;
}

const Editor* editor_of(FileFormat format) {
  switch (format) {
    case FileFormat::gltf: return &gltf_editor;
    case FileFormat::fbx: break;
    case FileFormat::native: return &native_editor;
    case FileFormat::spine:
#if RIGLINT_SPINE
      return &spine_editor;
#endif
      break;
  }
  return nullptr;
}

}  // namespace riglint
