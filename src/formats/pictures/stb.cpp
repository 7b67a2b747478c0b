// The code of stb's image reader and writer. It is compiled here so that every system gets it the same way,
// and so that its memory can be bounded.
#include <cstddef>
#include <cstdlib>

#include "formats/pictures/image.hpp"

namespace {

/// A PNG's data may inflate to far more than its header promised. No true pixel takes over 8 bytes.
[[maybe_unused]] void* grow_within_limit(void* block, std::size_t bytes) {
  return bytes > 9 * riglint::image_pixels.most ? nullptr : std::realloc(block, bytes);
}

}  // namespace

#define STBI_MALLOC(bytes) std::calloc(bytes, 1)  // so that a file that is cut short gives the same each time
#define STBI_REALLOC(block, bytes) grow_within_limit(block, bytes)
#define STBI_FREE(block) std::free(block)
#define STBI_NO_STDIO
#define STBI_NO_HDR
#define STBI_NO_LINEAR
#define STBI_NO_PIC
#define STBI_NO_PNM
#define STBI_WRITE_NO_STDIO
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
