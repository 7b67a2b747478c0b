// Changes become splices of the text, laid out as Autodesk's SDK would write them.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <type_traits>
#include <utility>

#include "formats/fbx/ascii.hpp"
#include "formats/fbx/patch.hpp"

namespace riglint::fbx {
namespace {

constexpr std::size_t numbers_per_line = 64;

class AsciiWriter {
 public:
  AsciiWriter(const Container& container, const RecordChanges& changes, TextPatch text)
      : container_(container), changes_(changes), patch_(std::move(text)) {}

  std::string file(const Record& root) {
    for (const Record& record : root.children) splice(record);
    return patch_.bytes();
  }

 private:
  template <typename Number>
  static std::string text_of(Number number, const std::string& /*indent*/) {
    return fmt::format("{}", number);
  }
  static std::string text_of(StoredText text, const std::string& /*indent*/) {
    return fmt::format("\"{}\"", text.text);
  }
  static std::string text_of(const std::string& text, const std::string& indent) {
    return text_of(StoredText{escape_ascii(text)}, indent);
  }
  static std::string text_of(const ObjectName& name, const std::string& indent) {
    return text_of(name.kind + "::" + name.name, indent);
  }

  template <typename Number>
  static std::string text_of(const std::vector<Number>& numbers, const std::string& indent) {
    std::string out = fmt::format("*{} {{\n{}\ta: ", numbers.size(), indent);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      out += fmt::format("{}{}", i == 0 ? "" : i % numbers_per_line == 0 ? ",\n" : ",", numbers[i]);
    }
    return out.append("\n").append(indent).append("}");
  }

  template <typename Number>
  static std::vector<Number> bits_as(const FloatBits& bits) {
    std::vector<Number> numbers(bits.words.size());
    std::ranges::transform(bits.words, numbers.begin(),
                           [](std::uint32_t word) { return std::bit_cast<Number>(word); });
    return numbers;
  }
  [[nodiscard]] std::string text_of(const FloatBits& bits, const std::string& indent) const {
    return container_.version < 7200 ? text_of(bits_as<float>(bits), indent)
                                     : text_of(bits_as<std::int32_t>(bits), indent);
  }

  [[nodiscard]] std::string start_text(std::string_view name, const std::vector<NewValue>& values,
                                       const std::string& indent) const {
    std::string out = fmt::format("{}: ", name);
    for (const NewValue& value : values) {
      const std::string text =
          std::visit([&](const auto& each) { return this->text_of(each, indent); }, value);
      if (&value != values.data()) out += text.starts_with('"') ? ", " : ",";
      out += text;
    }
    return out;
  }

  [[nodiscard]] std::string lines_of(const std::vector<NewRecord>& records, const std::string& indent) const {
    std::string out;
    for (const NewRecord& record : records) {
      out.append(indent).append(record_text(record, indent)).append("\n");
    }
    return out;
  }

  [[nodiscard]] std::string record_text(const NewRecord& record, const std::string& indent) const {
    if (record.copy_of != nullptr) return {record.copy_of->name.data(), record.copy_of->end};
    std::string start = start_text(record.name, record.values, indent);
    if (record.children.empty() && !record.values.empty()) return start;
    return fmt::format("{} {{\n{}{}}}", start, lines_of(record.children, indent + '\t'), indent);
  }

  [[nodiscard]] std::size_t offset_of(const char* at) const {
    return static_cast<std::size_t>(at - container_.bytes.data());
  }

  /// The start of the line, if only space comes before `offset` on it; else `offset`.
  [[nodiscard]] std::size_t less_indent(std::size_t offset) const {
    const std::size_t start = container_.bytes.substr(0, offset).find_last_not_of(" \t") + 1;
    return start > 0 && container_.bytes[start - 1] == '\n' ? start : offset;
  }

  /// The SDK spells out a link's names, or a key's flags, in a comment above it. That would now be wrong.
  [[nodiscard]] std::size_t start_with_comment(const Record& record) const {
    const std::string_view text = container_.bytes;
    const std::size_t first = offset_of(record.name.data());
    const std::size_t line = less_indent(first);
    if ((record.name != "C" && !record.name.starts_with("KeyAttr")) || line < 2 || text[line - 1] != '\n') {
      return first;
    }
    const std::size_t above = text.find_first_not_of(" \t", text.rfind('\n', line - 2) + 1);
    return text[above] == ';' ? above : first;
  }

  void splice(const Record& record) {
    const auto found = changes_.find(&record);
    const bool is_gone = found != changes_.end() && (found->second.is_removed || found->second.replacement);
    if (found != changes_.end()) apply(record, found->second);
    if (is_gone) return;
    for (const Record& child : record.children) splice(child);
  }

  void apply(const Record& record, const RecordChange& change) {
    const std::size_t first = offset_of(record.name.data());
    const std::size_t end = offset_of(record.end);
    const std::string indent(patch_.indent_at(first));
    if (change.is_removed) {
      const std::size_t line = less_indent(start_with_comment(record));
      const std::size_t after = container_.bytes.find_first_not_of(" \t\r", end);
      const bool is_alone = line > 0 && container_.bytes[line - 1] == '\n' && after != std::string::npos &&
                            container_.bytes[after] == '\n';
      return is_alone ? patch_.remove(line, after + 1) : patch_.remove(first, end);
    }
    if (change.replacement) {
      return patch_.replace(start_with_comment(record), end, record_text(*change.replacement, indent));
    }
    const std::string_view values = record.encoded_values;
    const bool has_braces = record.end[-1] == '}';
    if (change.values) {
      patch_.replace(first, offset_of(values.data()) + values.size(),
                     start_text(record.name, *change.values, indent));
    }
    if (change.last_children.empty()) return;
    const std::string lines = lines_of(change.last_children, indent + '\t');
    if (!has_braces) return patch_.insert(end, fmt::format(" {{\n{}{}}}", lines, indent));
    const std::size_t brace = less_indent(end - 1);
    patch_.insert(brace, container_.bytes[brace - 1] == '\n' ? lines : fmt::format("\n{}{}", lines, indent));
  }

  const Container& container_;
  const RecordChanges& changes_;
  TextPatch patch_;
};

}  // namespace

std::string patched_ascii(const Document& document, const RecordChanges& changes, TextPatch text) {
  return AsciiWriter(document.container(), changes, std::move(text)).file(document.root());
}

}  // namespace riglint::fbx
