#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "formats/gltf/budget.hpp"
#include "formats/source.hpp"

namespace riglint::gltf {

/// The item of one of the file's top-level arrays that `reference` points to.
inline JsonValue item_of(const JsonValue& array, const JsonValue& reference, std::string_view noun) {
  return array[reference.index(array.size(), noun)];
}

/// A file's binary data. A view is read, and decompressed, when it is first asked for, so textures cost
/// nothing, and a buffer that holds only those or normals may be missing.
class Buffers {
 public:
  struct View {
    std::string_view bytes;  // valid for as long as the `Buffers`
    std::size_t stride = 0;  // 0 where elements are packed
  };

  Buffers(const Source& source, const JsonValue& root, const std::optional<File>& binary_chunk);

  /// The buffer view whose index is `reference`.
  View view(const JsonValue& reference);

  [[nodiscard]] const JsonValue& root() const { return root_; }
  [[nodiscard]] const JsonValue& accessors() const { return accessors_; }
  /// Null for a buffer of which nothing has been read.
  [[nodiscard]] const File* opened(std::size_t buffer) const { return open_buffers_[buffer]; }
  Budget& budget() { return budget_; }

 private:
  View open_view(const JsonValue& view);
  std::string_view slice(const JsonValue& range);
  const File& buffer(std::size_t index);
  const File& open(const JsonValue& uri);

  const Source& source_;
  JsonValue root_;
  JsonValue accessors_;
  JsonValue views_;
  JsonValue buffers_;
  const std::optional<File>& binary_chunk_;
  Budget budget_;
  std::vector<std::optional<View>> open_views_;
  std::vector<const File*> open_buffers_;
  std::map<std::string_view, File> files_by_uri_;
  std::map<std::tuple<const File*, std::size_t, std::size_t>, std::string> pieces_;  // by offset and length
  double buffer_bytes_ = 0;
  std::vector<std::vector<char>> decompressed_;
};

}  // namespace riglint::gltf
