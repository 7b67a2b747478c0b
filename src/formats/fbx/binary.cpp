#include "formats/fbx/binary.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <memory>
#include <type_traits>

namespace riglint::fbx {
namespace {

template <typename Number>
Number load(const char* at, bool is_big_endian) {
  std::array<char, sizeof(Number)> raw{};
  std::memcpy(raw.data(), at, raw.size());
  if (is_big_endian != (std::endian::native == std::endian::big)) std::ranges::reverse(raw);
  return std::bit_cast<Number>(raw);
}

std::string_view take_bytes(const Container& container, std::string_view& rest, std::uint64_t count) {
  if (count > rest.size()) {
    fail(ErrorCode::malformed, "{}: a value needs {} bytes, but its record has only {} left",
         container.place_of(rest.data()), count, rest.size());
  }
  const std::string_view taken = rest.substr(0, count);
  rest.remove_prefix(count);
  return taken;
}

template <typename Number>
Number take(const Container& container, std::string_view& rest) {
  return load<Number>(take_bytes(container, rest, sizeof(Number)).data(), container.is_big_endian);
}

/// Zero for a letter that is not an array's.
std::size_t element_bytes(char letter) {
  switch (letter) {
    case 'b':
    case 'c': return 1;
    case 'f':
    case 'i': return 4;
    case 'd':
    case 'l': return 8;
    default: return 0;
  }
}

Value take_array(const Container& container, std::string_view& rest, char letter) {
  const char* start = rest.data() - 1;
  const std::uint64_t count = take<std::uint32_t>(container, rest);
  const auto encoding = take<std::uint32_t>(container, rest);
  const std::string_view stored = take_bytes(container, rest, take<std::uint32_t>(container, rest));
  if (encoding > 1) {
    fail(ErrorCode::malformed, "{}: an array has the unknown encoding {}", container.place_of(start),
         encoding);
  }
  constexpr std::uint64_t best_deflate_ratio = 1032;
  if (count * element_bytes(letter) > stored.size() * (encoding == 1 ? best_deflate_ratio : 1)) {
    fail(ErrorCode::malformed, "{}: an array claims {} values, which its {} bytes cannot hold",
         container.place_of(start), count, stored.size());
  }
  return {.kind = Value::Kind::array,
          .integer = static_cast<std::int64_t>(count),
          .text = stored,
          .element = letter,
          .is_deflated = encoding == 1};
}

class BinaryParser {
 public:
  explicit BinaryParser(const Container& container)
      : container_(container), bytes_(container.bytes), word_bytes_(container.word_bytes()) {}

  /// The records from `at` up to `end` or a blank header. The top level must have the blank header.
  std::vector<Record> records(std::size_t at, std::size_t end, std::size_t depth) {
    std::vector<Record> found;
    bool has_guessed = false;
    while (at < end || depth == 0) {
      if (end - at < 3 * word_bytes_ + 1) {
        fail(ErrorCode::malformed, "byte {}: {}", at,
             depth == 0 ? "the file is truncated: it ends before its last record"
                        : "a record's header runs past the end of its parent");
      }
      if (word(at, 0) == 0 && word(at, 1) == 0 && word(at, 2) == 0 && values_start(at) == name_start(at)) {
        // A blank header that comes early closes the children of a record that was taken to have none.
        if (has_guessed && depth > 0 && name_start(at) < end) {
          fail(ErrorCode::malformed, "byte {}: a record with children has the end offset 0", at);
        }
        break;
      }
      has_guessed |= word(at, 0) == 0;
      found.push_back(record(at, end, depth));
      at = record_end(at);
    }
    return found;
  }

 private:
  [[nodiscard]] std::uint64_t word(std::size_t header, std::size_t index) const {
    const char* at = &bytes_[header + index * word_bytes_];
    return word_bytes_ == 8 ? load<std::uint64_t>(at, container_.is_big_endian)
                            : load<std::uint32_t>(at, container_.is_big_endian);
  }

  [[nodiscard]] std::size_t name_start(std::size_t header) const { return header + 3 * word_bytes_ + 1; }

  [[nodiscard]] std::size_t values_start(std::size_t header) const {
    return name_start(header) + static_cast<unsigned char>(bytes_[name_start(header) - 1]);
  }

  /// Some files leave the offset at 0 in a record that has no children, and so ends with its values.
  [[nodiscard]] std::uint64_t record_end(std::size_t header) const {
    return word(header, 0) != 0 ? word(header, 0) : values_start(header) + word(header, 2);
  }

  Record record(std::size_t at, std::size_t parent_end, std::size_t depth) {
    if (depth >= capacity::nesting.most || ++count_ > most_records.most) {
      capacity::require(static_cast<double>(depth + 1), capacity::nesting, fmt::format("byte {}", at));
      capacity::require(static_cast<double>(count_), most_records, fmt::format("byte {}", at));
    }
    const std::uint64_t end = record_end(at);
    const std::uint64_t value_bytes = word(at, 2);
    const std::size_t name_at = name_start(at);
    const std::size_t values_at = values_start(at);
    const std::string_view name = bytes_.substr(name_at, values_at - name_at);
    if (end > parent_end && depth == 0) {
      fail(
          ErrorCode::malformed,
          "byte {}: the file is truncated or damaged: the record \"{}\" ends at byte {}, but the file has {}",
          at, name, end, parent_end);
    }
    if (end > parent_end || end < values_at) {
      fail(ErrorCode::malformed, "byte {}: the record \"{}\" has the impossible end offset {}", at, name,
           end);
    }
    if (value_bytes > end - values_at) {
      fail(ErrorCode::malformed, "byte {}: the record \"{}\" claims {} bytes of values, but has room for {}",
           at, name, value_bytes, end - values_at);
    }
    std::string_view rest = bytes_.substr(values_at, value_bytes);
    for (std::uint64_t left = word(at, 1); left > 0; --left) take_binary_value(container_, rest);
    return {&container_, name, bytes_.substr(values_at, value_bytes - rest.size()),
            records(values_at + value_bytes, end, depth + 1), bytes_.data() + end};
  }

  const Container& container_;
  std::string_view bytes_;
  std::size_t word_bytes_;
  std::size_t count_ = 0;
};

template <typename Stored, typename Number>
void append_as(std::string_view bytes, bool is_big_endian, std::vector<Number>& out) {
  const std::size_t first = out.size();
  out.resize(first + bytes.size() / sizeof(Stored));
  for (std::size_t i = first; i < out.size(); ++i) {
    const auto element = load<Stored>(&bytes[(i - first) * sizeof(Stored)], is_big_endian);
    if constexpr (std::is_integral_v<Number> && !std::is_integral_v<Stored>) {
      out[i] = Value::of_real(element).integer;
    } else {
      out[i] = static_cast<Number>(element);
    }
  }
}

template <typename Number>
void append_elements(std::string_view bytes, char letter, bool is_big_endian, std::vector<Number>& out) {
  switch (letter) {
    case 'f': return append_as<float>(bytes, is_big_endian, out);
    case 'd': return append_as<double>(bytes, is_big_endian, out);
    case 'i': return append_as<std::int32_t>(bytes, is_big_endian, out);
    case 'l': return append_as<std::int64_t>(bytes, is_big_endian, out);
    default: return append_as<std::uint8_t>(bytes, is_big_endian, out);
  }
}

/// Inflates piece by piece, so that memory follows what the stream holds and not what it claims.
template <typename Number>
void inflate_array(const Record& record, const Value& array, std::size_t size, std::vector<Number>& out) {
  z_stream stream{};
  stream.next_in = reinterpret_cast<const Bytef*>(array.text.data());
  stream.avail_in = static_cast<uInt>(array.text.size());
  if (inflateInit(&stream) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> closer(&stream, inflateEnd);
  // A whole number of elements of any type, with room to see a stream run over.
  std::string piece(std::min<std::size_t>(size / 8 * 8 + 8, 1 << 16), '\0');
  for (int status = Z_OK; status != Z_STREAM_END;) {
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = static_cast<uInt>(piece.size());
    status = inflate(&stream, Z_NO_FLUSH);
    if (stream.total_out > size) {
      fail(ErrorCode::malformed, "{}: the array inflates past its stated size of {} bytes", record.place(),
           size);
    }
    if (status != Z_OK && status != Z_STREAM_END) {
      fail(ErrorCode::malformed, "{}: the array's compressed data is damaged: {}", record.place(),
           stream.msg != nullptr ? stream.msg : "it stops early");
    }
    append_elements(std::string_view(piece).substr(0, piece.size() - stream.avail_out), array.element,
                    record.container->is_big_endian, out);
  }
  if (stream.total_out < size) {
    fail(ErrorCode::malformed, "{}: the array inflates to {} bytes, short of its stated {}", record.place(),
         stream.total_out, size);
  }
}

template <typename Number>
void decode_array(const Record& record, const Value& array, std::vector<Number>& out) {
  if (array.integer == 0) return;
  record.count_decoded(static_cast<double>(array.integer));
  const std::size_t size = array.integer * element_bytes(array.element);
  if (array.is_deflated) return inflate_array(record, array, size, out);
  append_elements(array.text.substr(0, size), array.element, record.container->is_big_endian, out);
}

}  // namespace

bool starts_as_binary(std::string_view bytes) { return bytes.starts_with("Kaydara FBX Binary"); }

void read_binary_header(Container& container) {
  if (container.bytes.size() < file_header_bytes) {
    fail(ErrorCode::malformed, "byte {}: the file is truncated: it ends within its header",
         container.bytes.size());
  }
  container.is_binary = true;
  container.is_big_endian = container.bytes[22] != 0;
  container.version = load<std::uint32_t>(&container.bytes[23], container.is_big_endian);
}

std::vector<Record> parse_binary(const Container& container) {
  return BinaryParser(container).records(file_header_bytes, container.bytes.size(), 0);
}

Value take_binary_value(const Container& container, std::string_view& rest) {
  const char letter = take<char>(container, rest);
  switch (letter) {
    case 'B':
    case 'C': return Value::of_integer(take<std::uint8_t>(container, rest), Value::Kind::character);
    case 'Z': return Value::of_integer(take<std::int8_t>(container, rest));
    case 'Y': return Value::of_integer(take<std::int16_t>(container, rest));
    case 'I': return Value::of_integer(take<std::int32_t>(container, rest));
    case 'L': return Value::of_integer(take<std::int64_t>(container, rest));
    case 'F': return Value::of_real(take<float>(container, rest));
    case 'D': return Value::of_real(take<double>(container, rest));
    case 'S':
    case 'R': return {.text = take_bytes(container, rest, take<std::uint32_t>(container, rest))};
    default: break;
  }
  if (element_bytes(letter) > 0) return take_array(container, rest, letter);
  fail(ErrorCode::malformed, "{}: a value has the unknown type 0x{:02x}", container.place_of(rest.data() - 1),
       static_cast<unsigned char>(letter));
}

void append_array(const Record& record, const Value& array, std::vector<double>& out) {
  decode_array(record, array, out);
}

void append_array(const Record& record, const Value& array, std::vector<std::int64_t>& out) {
  decode_array(record, array, out);
}

}  // namespace riglint::fbx
