// A glTF document that is being changed. Data is only ever added, so every index and offset in the file keeps
// its meaning, whatever extension uses it, and compressed data is never encoded again. New data goes at the
// end of a GLB's binary chunk, or else into a buffer in the JSON: other files may share an external one.
#pragma once

#include <nlohmann/json.hpp>

#include <cstddef>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "formats/gltf/buffers.hpp"
#include "formats/gltf/glb.hpp"
#include "formats/rig_text.hpp"

namespace riglint::gltf {

using PatchJson = nlohmann::ordered_json;

/// Thrown where a sound file cannot take an edit. The message is the reason.
class CannotPatch : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Patch {
 public:
  explicit Patch(const Source& source);

  /// The file as it was.
  Buffers& old() { return buffers_; }
  PatchJson& json() { return json_; }

  /// Adds plain floats, `width` to an element, and returns the accessor's index.
  std::size_t add_accessor(std::span<const double> numbers, std::size_t width);

  /// The whole new file. Call it once.
  std::string finish();

 private:
  void place_buffer();

  const Source& source_;
  std::optional<Glb> glb_;
  std::optional<RigText> chunk_;
  std::optional<File> binary_chunk_;
  Buffers buffers_;
  PatchJson json_;
  bool grows_binary_chunk_ = false;
  std::size_t buffer_ = 0;  // that takes the new data
  std::string bytes_;       // all of that buffer
  bool has_new_data_ = false;
};

}  // namespace riglint::gltf
