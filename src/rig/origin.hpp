#pragma once

#include <cstdint>
#include <string_view>

namespace riglint {

enum class FileFormat : std::uint8_t { native, gltf, fbx, spine };

/// The program in which a rig is mended. A native rig's is a text editor.
enum class Program : std::uint8_t { unknown, blender, maya, max, motion_builder, spine, text_editor };

/// Where a rig came from. The words of a remedy and the default limits go by it.
struct Origin {
  FileFormat format = FileFormat::native;
  Program program = Program::text_editor;
};

/// As reports give it.
constexpr std::string_view format_name(FileFormat format) {
  constexpr std::string_view names[] = {"native", "gltf", "fbx", "spine"};
  return names[static_cast<std::size_t>(format)];
}

}  // namespace riglint
