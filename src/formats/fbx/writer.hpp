#pragma once

#include "formats/fbx/record.hpp"
#include "rig/fix_words.hpp"

namespace riglint::fbx {

/// The program that wrote a file.
enum class Writer : std::uint8_t { blender, maya, max, motion_builder, other };

Writer find_writer(const Record& root);

FixWords fix_words_of(Writer writer);

}  // namespace riglint::fbx
