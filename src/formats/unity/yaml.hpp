// Unity's assets are not YAML as a whole, but the body of each object is. So an asset is cut at its `--- !u!`
// lines, and libyaml is given only the bodies that are wanted. Every scalar stays text: `007` may be a name.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace riglint::unity {

/// An object's number within its file. 0 is null.
using FileId = std::int64_t;

/// A value in a `YamlTree`, which it must not outlive. What is absent reads as empty, so look-ups chain.
class Yaml {
 public:
  /// The tree is these in a row, each followed by all that it holds.
  struct Entry {
    enum class Kind : std::uint8_t { scalar, list, map };
    std::string key;
    std::string text;
    std::size_t key_first = 0;
    std::size_t first = 0;
    std::size_t end = 0;
    std::size_t descendants = 0;
    int line = 0;
    Kind kind = Kind::scalar;
    bool is_flow = false;
  };

  Yaml() = default;
  explicit Yaml(const Entry* entry) : entry_(entry) {}

  explicit operator bool() const { return entry_ != &absent; }
  /// Of equal keys, the first.
  Yaml operator[](std::string_view key) const;
  /// The first of two keys that is there, for a field that Unity has renamed.
  [[nodiscard]] Yaml either(std::string_view key, std::string_view old_key) const;
  /// A list's items, or a map's values.
  [[nodiscard]] std::vector<Yaml> items() const;
  [[nodiscard]] Yaml item(std::size_t index) const;

  [[nodiscard]] const std::string& key() const { return entry_->key; }
  [[nodiscard]] const std::string& text() const { return entry_->text; }
  /// These give `otherwise` for what is absent or empty, and fail, naming the line, for other text.
  /// `Infinity` and `NaN` are numbers.
  [[nodiscard]] double number(double otherwise = 0) const;
  [[nodiscard]] std::int64_t integer(std::int64_t otherwise = 0) const;
  [[nodiscard]] bool flag(bool otherwise = false) const { return number(otherwise ? 1 : 0) != 0; }

  [[nodiscard]] bool is_map() const { return entry_->kind == Entry::Kind::map; }
  /// Whether it is written in brackets or braces.
  [[nodiscard]] bool is_flow() const { return entry_->is_flow; }
  /// Of its key, if it has one.
  [[nodiscard]] int line() const { return entry_->line; }
  /// Byte offsets in the file: of its key or else itself, of itself, and past its last character.
  [[nodiscard]] std::size_t key_first() const { return entry_->key_first; }
  [[nodiscard]] std::size_t first() const { return entry_->first; }
  [[nodiscard]] std::size_t end() const { return entry_->end; }

 private:
  static const Entry absent;
  const Entry* entry_ = &absent;
};

/// One YAML document: a `.meta` file, or the body of an object.
class YamlTree {
 public:
  /// `text` starts at this offset and line of its file. Fails, naming the line, where it is not YAML.
  explicit YamlTree(std::string_view text, std::size_t first = 0, int line = 1);

  [[nodiscard]] Yaml root() const { return entries_.empty() ? Yaml() : Yaml(entries_.data()); }
  /// The fields of an object, whose body is a map with one key.
  [[nodiscard]] Yaml fields() const { return entries_.size() < 2 ? Yaml() : Yaml(&entries_[1]); }

 private:
  std::vector<Yaml::Entry> entries_;
};

/// One object of an asset, not yet parsed. It views the asset's text.
struct ObjectText {
  int class_id = 0;
  FileId id = 0;
  bool is_stripped = false;
  int line = 0;           // of its `--- !u!`
  std::size_t first = 0;  // the offset of `body`
  std::string_view body;

  [[nodiscard]] YamlTree parse() const { return YamlTree(body, first, line + 1); }
};

/// Any text, as a scalar in double quotes.
std::string yaml_quoted(std::string_view name);

/// Whether a file starts as Unity's text assets do.
bool is_text_asset(std::string_view head);

/// In the file's order. Fails for an asset in Unity's binary form, a Git LFS pointer, a merge conflict, lines
/// that end in CR alone, and a damaged `--- !u!` line.
std::vector<ObjectText> cut_objects(std::string_view text);

}  // namespace riglint::unity
