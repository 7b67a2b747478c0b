#include "formats/gltf/buffers.hpp"

#include "formats/gltf/extensions.hpp"
#include "formats/gltf/meshopt.hpp"
#include "formats/gltf/uri.hpp"

namespace riglint::gltf {
namespace {

std::string content_of(const Source& source, const JsonValue& uri) {
  if (is_data_uri(uri.string())) {
    std::optional<std::string> content = data_uri_content(uri.string());
    if (!content) uri.fail("the embedded data is not valid base64");
    return std::move(*content);
  }
  try {
    return source.read_beside(percent_decoded(uri.string()));
  } catch (const InputError& error) {
    fail(error.code(), "buffer {}", error.what());
  }
}

}  // namespace

Buffers::Buffers(const Source& source, const JsonValue& root, std::optional<std::string_view> binary_chunk)
    : source_(source),
      root_(root),
      accessors_(root.array_or_empty("accessors")),
      views_(root.array_or_empty("bufferViews")),
      buffers_(root.array_or_empty("buffers")),
      binary_chunk_(binary_chunk),
      open_views_(views_.size()),
      open_buffers_(buffers_.size()) {
  budget_.add_input(source.bytes.size());
}

Buffers::View Buffers::view(const JsonValue& reference) {
  const std::size_t index = reference.index(views_.size(), "buffer view");
  if (!open_views_[index]) open_views_[index] = open_view(views_[index]);
  return *open_views_[index];
}

Buffers::View Buffers::open_view(const JsonValue& view) {
  const std::size_t stride = view.count_or("byteStride", 0);
  std::optional<JsonValue> packed = extension(view, "KHR_meshopt_compression");
  if (!packed) packed = extension(view, "EXT_meshopt_compression");
  if (!packed) return {slice(view), stride};

  const std::string_view stream = slice(*packed);
  const std::string refusal = meshopt_refusal(*packed, stream);
  if (refusal.empty()) {
    const std::vector<char>& bytes = decompressed_.emplace_back(decode_meshopt(*packed, stream, budget_));
    return {{bytes.data(), bytes.size()}, stride};
  }
  // The file may carry a plain copy for readers that cannot decode.
  const std::size_t fallback = view.at("buffer").index(buffers_.size(), "buffer");
  if (buffers_[fallback].find("uri") || (fallback == 0 && binary_chunk_)) return {slice(view), stride};
  fail(ErrorCode::unsupported, "{}: {}", packed->key(), refusal);
}

std::string_view Buffers::slice(const JsonValue& range) {
  const std::size_t index = range.at("buffer").index(buffers_.size(), "buffer");
  if (!open_buffers_[index]) open_buffers_[index] = buffer(index);
  const std::string_view bytes = *open_buffers_[index];
  const std::size_t offset = range.count_or("byteOffset", 0);
  const std::size_t length = range.at("byteLength").count();
  if (offset + length > bytes.size()) {
    range.fail(fmt::format("the view ends at byte {}, past the end of buffer {}, which has {}",
                           offset + length, index, bytes.size()));
  }
  return bytes.substr(offset, length);
}

std::string_view Buffers::buffer(std::size_t index) {
  const JsonValue buffer = buffers_[index];
  const std::optional<JsonValue> uri = buffer.find("uri");
  if (!uri && !(index == 0 && binary_chunk_)) {
    buffer.fail("the buffer has no \"uri\", and the file has no binary chunk for it");
  }
  const std::string_view bytes = uri ? load(*uri) : *binary_chunk_;
  // The stated length may count padding that was never written.
  const std::size_t stated = buffer.count_or("byteLength", 0);
  if (bytes.size() + 3 < stated) {
    const bool is_file = uri && !is_data_uri(uri->string());
    buffer.fail(
        fmt::format("{} is truncated: it has {} of its {} bytes",
                    is_file ? fmt::format("buffer \"{}\"", percent_decoded(uri->string())) : "the buffer",
                    bytes.size(), stated));
  }
  return bytes;
}

std::string_view Buffers::load(const JsonValue& uri) {
  const auto [entry, is_new] = loaded_by_uri_.try_emplace(uri.string());
  if (is_new) {
    entry->second = content_of(source_, uri);
    loaded_bytes_ += static_cast<double>(entry->second.size());
    require_capacity(loaded_bytes_, capacity::file_bytes, uri);
    if (!is_data_uri(uri.string())) budget_.add_input(entry->second.size());
  }
  return entry->second;
}

}  // namespace riglint::gltf
