#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

#include "formats/load.hpp"
#include "helpers/errors.hpp"
#include "helpers/read_rig.hpp"

namespace riglint::testing {

/// Builds a GLB from JSON text and arrays of numbers. Views and accessors are numbered as they are added.
class GltfDocument {
 public:
  template <typename Number>
  GltfDocument& view(const std::vector<Number>& numbers, std::string_view more = "") {
    const std::size_t size = numbers.size() * sizeof(Number);
    views_ += fmt::format(R"({{"buffer":0,"byteOffset":{},"byteLength":{}{}}},)", binary_.size(), size, more);
    binary_.append(reinterpret_cast<const char*>(numbers.data()), size);
    ++view_count_;
    return *this;
  }

  GltfDocument& accessor(std::string_view members) {
    accessors_ += fmt::format("{{{}}},", members);
    return *this;
  }

  /// A view, and an accessor over all of it.
  template <typename Number = float>
  GltfDocument& data(std::string_view type, const std::vector<Number>& numbers, std::string_view more = "") {
    const int component = std::is_floating_point_v<Number>
                              ? 5126
                              : 5120 + (sizeof(Number) == 2 ? 2 : 0) + (std::is_unsigned_v<Number> ? 1 : 0);
    const std::size_t width = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0';
    accessor(fmt::format(R"("bufferView":{},"type":"{}","componentType":{},"count":{}{})", view_count_, type,
                         component, numbers.size() / width, more));
    return view(numbers);
  }

  /// The corners (0, 0, 0), (1, 0, 0) and (0, 1, 0).
  GltfDocument& triangle() { return data("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0}); }

  [[nodiscard]] std::string json(std::string_view members, std::string_view more_of_buffer = "") const {
    const auto list = [](const std::string& items) { return items.substr(0, items.rfind(',')); };
    return fmt::format(
        R"({{"asset":{{"version":"2.0"}},"buffers":[{{"byteLength":{}{}}}],"bufferViews":[{}],"accessors":[{}],{}}})",
        binary_.size(), more_of_buffer, list(views_), list(accessors_), members);
  }

  [[nodiscard]] const std::string& binary() const { return binary_; }

  [[nodiscard]] std::string glb(std::string_view members) const {
    const std::string text = json(members);
    const std::string chunks =
        word(text.size()) + "JSON" + text + word(binary_.size()) + std::string("BIN\0", 4) + binary_;
    return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
  }

  [[nodiscard]] Rig read(std::string_view members) const { return read_rig(glb(members), "test.glb"); }

  [[nodiscard]] std::string error(std::string_view members) const {
    return error_of([&] { return read(members); });
  }

 private:
  static std::string word(std::size_t value) {
    std::string bytes(4, '\0');
    std::memcpy(bytes.data(), &value, 4);
    return bytes;
  }

  std::string binary_;
  std::string views_;
  std::string accessors_;
  int view_count_ = 0;
};

}  // namespace riglint::testing
