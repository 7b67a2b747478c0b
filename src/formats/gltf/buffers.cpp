#include "formats/gltf/buffers.hpp"

#include <algorithm>

#include "formats/gltf/extensions.hpp"
#include "formats/gltf/meshopt.hpp"
#include "formats/gltf/uri.hpp"

namespace riglint::gltf {
namespace {

/// Views are often tiny, so those that lie within one block of this size share a read.
constexpr std::size_t block_bytes = 64 << 10;

File content_of(const Source& source, const JsonValue& uri) {
  if (is_data_uri(uri.string())) {
    std::optional<std::string> content = data_uri_content(uri.string());
    if (!content) uri.fail("the embedded data is not valid base64");
    return File(std::move(*content));
  }
  try {
    return source.open_beside(percent_decoded(uri.string()));
  } catch (const InputError& error) {
    fail(error.code(), "buffer {}", error.what());
  }
}

}  // namespace

Buffers::Buffers(const Source& source, const JsonValue& root, const std::optional<File>& binary_chunk)
    : source_(source),
      root_(root),
      accessors_(root.array_or_empty("accessors")),
      views_(root.array_or_empty("bufferViews")),
      buffers_(root.array_or_empty("buffers")),
      binary_chunk_(binary_chunk),
      open_views_(views_.size()),
      open_buffers_(buffers_.size()) {
  budget_.add_input(source.file.size());
}

Buffers::View Buffers::view(const JsonValue& reference) {
  const std::size_t index = reference.index(views_.size(), "buffer view");
  if (!open_views_[index]) open_views_[index] = open_view(views_[index]);
  return *open_views_[index];
}

Buffers::View Buffers::open_view(const JsonValue& view) {
  const std::size_t stride = view.count_or("byteStride", 0);
  const std::optional<JsonValue> packed = meshopt_extension(view);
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
  if (!open_buffers_[index]) open_buffers_[index] = &buffer(index);
  const File& file = *open_buffers_[index];
  const std::size_t offset = range.count_or("byteOffset", 0);
  const std::size_t length = range.at("byteLength").count();
  if (offset + length > file.size()) {
    range.fail(fmt::format("the view ends at byte {}, past the end of buffer {}, which has {}",
                           offset + length, index, file.size()));
  }
  const bool shares_block = offset % block_bytes + length <= block_bytes;
  const std::size_t first = shares_block ? offset - offset % block_bytes : offset;
  const std::size_t size = shares_block ? std::min(block_bytes, file.size() - first) : length;
  const auto [piece, is_new] = pieces_.try_emplace({&file, first, size});
  if (is_new) {
    budget_.spend(size, 1, range);  // views may overlap
    piece->second = file.read(first, size);
  }
  return std::string_view(piece->second).substr(offset - first, length);
}

const File& Buffers::buffer(std::size_t index) {
  const JsonValue buffer = buffers_[index];
  const std::optional<JsonValue> uri = buffer.find("uri");
  if (!uri && !(index == 0 && binary_chunk_)) {
    buffer.fail("the buffer has no \"uri\", and the file has no binary chunk for it");
  }
  const File& file = uri ? open(*uri) : *binary_chunk_;
  // The stated length may count padding that was never written.
  const std::size_t stated = buffer.count_or("byteLength", 0);
  if (file.size() + 3 < stated) {
    const bool is_file = uri && !is_data_uri(uri->string());
    buffer.fail(
        fmt::format("{} is truncated: it has {} of its {} bytes",
                    is_file ? fmt::format("buffer \"{}\"", percent_decoded(uri->string())) : "the buffer",
                    file.size(), stated));
  }
  return file;
}

const File& Buffers::open(const JsonValue& uri) {
  if (const auto known = files_by_uri_.find(uri.string()); known != files_by_uri_.end()) return known->second;
  const File& file = files_by_uri_.emplace(uri.string(), content_of(source_, uri)).first->second;
  buffer_bytes_ += static_cast<double>(file.size());
  require_capacity(buffer_bytes_, capacity::file_bytes, uri);
  if (!is_data_uri(uri.string())) budget_.add_input(file.size());
  return file;
}

}  // namespace riglint::gltf
