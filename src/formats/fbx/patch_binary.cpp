// Each record is written again from its own bytes, under a header with its new end. New arrays are not
// deflated, so that equal input gives equal bytes with any zlib.
#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <type_traits>

#include "formats/fbx/binary.hpp"
#include "formats/fbx/patch.hpp"

namespace riglint::fbx {
namespace {

template <typename Number>
constexpr char type_letter = std::is_same_v<Number, char>           ? 'C'
                             : std::is_same_v<Number, std::int32_t> ? 'I'
                             : std::is_same_v<Number, std::int64_t> ? 'L'
                             : std::is_same_v<Number, double>       ? 'D'
                                                                    : 'F';

class BinaryWriter {
 public:
  BinaryWriter(const Container& container, const RecordChanges& changes)
      : container_(container), changes_(changes) {}

  std::string file(const Record& root) && {
    const std::string_view old = container_.bytes;
    out_.reserve(old.size());
    out_ = old.substr(0, file_header_bytes);
    for (const Record& record : root.children) write_old(record, true);
    const std::size_t old_end = root.children.empty()
                                    ? file_header_bytes
                                    : static_cast<std::size_t>(root.children.back().end - old.data());
    write_footer(old.substr(old_end), old_end);
    return std::move(out_);
  }

 private:
  template <typename Number>
  [[nodiscard]] std::string stored(Number number) const {
    auto raw = std::bit_cast<std::array<char, sizeof(Number)>>(number);
    if (container_.is_big_endian != (std::endian::native == std::endian::big)) std::ranges::reverse(raw);
    return {raw.data(), raw.size()};
  }

  static std::uint32_t in_32_bits(std::size_t count) {
    if (count > std::numeric_limits<std::uint32_t>::max()) {
      throw CannotPatch("the file would grow past the 4 GB that its version can hold");
    }
    return static_cast<std::uint32_t>(count);
  }

  void set_word(std::size_t header, std::size_t index, std::size_t value) {
    const std::size_t size = container_.word_bytes();
    out_.replace(header + index * size, size,
                 size == 8 ? stored<std::uint64_t>(value) : stored(in_32_bits(value)));
  }

  template <typename Number>
  void write_value(Number number) {
    out_ += type_letter<Number> + stored(number);
  }
  void write_value(StoredText text) {
    out_.append('S' + stored(in_32_bits(text.text.size()))).append(text.text);
  }
  void write_value(const std::string& text) { write_value(StoredText{text}); }
  void write_value(const ObjectName& name) { write_value(name.name + '\0' + '\1' + name.kind); }
  void write_value(const FloatBits& bits) { write_value(bits.words); }

  template <typename Number>
  void write_value(const std::vector<Number>& numbers) {
    out_ += static_cast<char>(type_letter<Number> - 'A' + 'a');
    out_ += stored(in_32_bits(numbers.size())) + stored<std::uint32_t>(0) +
            stored(in_32_bits(numbers.size() * sizeof(Number)));
    for (const Number number : numbers) out_ += stored(number);
  }

  /// All of a record but its children and its end offset.
  void write_start(std::string_view name, const std::vector<NewValue>& values) {
    const std::size_t header = out_.size();
    out_.append(container_.header_bytes() - 1, '\0').append(1, static_cast<char>(name.size())).append(name);
    const std::size_t first = out_.size();
    for (const NewValue& value : values) std::visit([&](const auto& each) { write_value(each); }, value);
    set_word(header, 1, values.size());
    set_word(header, 2, out_.size() - first);
  }

  void close_list() { out_.append(container_.header_bytes(), '\0'); }

  void write_new(const NewRecord& record) {
    if (record.copy_of != nullptr) return write_old(*record.copy_of, false);
    const std::size_t header = out_.size();
    write_start(record.name, record.values);
    for (const NewRecord& child : record.children) write_new(child);
    if (!record.children.empty() || record.values.empty()) close_list();
    set_word(header, 0, out_.size());
  }

  [[nodiscard]] const char* start_of(const Record& record) const {
    return record.name.data() - container_.header_bytes();
  }

  void write_old(const Record& record, bool takes_changes) {
    static const RecordChange none;
    const auto found = takes_changes ? changes_.find(&record) : changes_.end();
    const RecordChange& change = found == changes_.end() ? none : found->second;
    if (change.is_removed) return;
    if (change.replacement) return write_new(*change.replacement);

    const bool is_list = !record.children.empty();
    const char* values_end = is_list ? start_of(record.children.front())
                                     : record.encoded_values.data() + record.encoded_values.size();
    const std::size_t header = out_.size();
    if (change.values) {
      write_start(record.name, *change.values);
    } else {
      out_.append(start_of(record), values_end);
    }
    for (const Record& child : record.children) write_old(child, takes_changes);
    for (const NewRecord& child : change.last_children) write_new(child);
    // A list's closing header, if it had one: an empty layer needs it too.
    const std::string_view tail(is_list ? record.children.back().end : values_end, record.end);
    out_ += tail;
    if (tail.empty() && !change.last_children.empty()) close_list();
    set_word(header, 0, out_.size());
  }

  /// After the closing header come 16 bytes that the SDK checks, and zeros that align the version.
  void write_footer(std::string_view footer, std::size_t old_offset) {
    constexpr std::size_t alignment = 16;
    constexpr std::size_t from_version_on = 140;
    constexpr std::size_t least_zeros = 5;
    const std::size_t head = container_.header_bytes() + alignment;
    const std::size_t shift = (old_offset - out_.size()) % alignment;
    if (shift == 0 || footer.size() < head + from_version_on ||
        footer.find_first_not_of('\0', head) < footer.size() - from_version_on) {
      out_ += footer;
      return;
    }
    const std::size_t zeros = footer.size() - head - from_version_on + shift;
    out_.append(footer.substr(0, head))
        .append(least_zeros + (zeros + alignment - least_zeros) % alignment, '\0')
        .append(footer.substr(footer.size() - from_version_on));
  }

  const Container& container_;
  const RecordChanges& changes_;
  std::string out_;
};

}  // namespace

std::string patched_binary(const Document& document, const RecordChanges& changes) {
  return BinaryWriter(document.container(), changes).file(document.root());
}

}  // namespace riglint::fbx
