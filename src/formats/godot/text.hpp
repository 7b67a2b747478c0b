// Godot writes scenes, resources, `.import` files and project.godot in one syntax: sections of `key = value`.
// One pass checks all of it and notes where each value lies. A value is taken apart only when it is asked
// for, so a tile map of megabytes costs no memory, and an editor knows the bytes to replace.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace riglint::godot {

struct Entry;
struct StoredText;

/// A stretch of a `TextFile`, which must outlive it. One that is absent, or of another kind than is asked
/// for, gives the fallback or nothing, so look-ups can be chained.
class Value {
 public:
  enum class Kind : std::uint8_t { absent, number, word, string, list, map, call };

  Value() = default;
  Value(const StoredText* file, std::size_t first, std::size_t end) : file_(file), first_(first), end_(end) {}

  /// `Array[T]([...])` is a list, `Dictionary[K, V]({...})` a map, `&"name"` a string, and `inf` a number.
  [[nodiscard]] Kind kind() const;
  explicit operator bool() const { return file_ != nullptr; }

  /// Offsets into `TextFile::text()`.
  [[nodiscard]] std::size_t first() const { return first_; }
  [[nodiscard]] std::size_t end() const { return end_; }
  [[nodiscard]] int line() const;
  [[nodiscard]] std::string_view written() const;

  [[nodiscard]] double number(double fallback = 0) const;
  /// `true` or `false`, or a number.
  [[nodiscard]] bool flag(bool fallback = false) const;
  /// Of a string, or of a `NodePath`, with its escapes undone.
  [[nodiscard]] std::string string(std::string_view fallback = "") const;
  /// "Vector2", for `Vector2(1, 2)`. Empty for any other kind.
  [[nodiscard]] std::string_view call_name() const;

  /// Of a list, or a call's arguments.
  [[nodiscard]] std::vector<Value> items() const;
  /// A number alone, or the items of a list or call. Empty if any is no number.
  [[nodiscard]] std::vector<double> numbers() const;
  /// Of a map. A key that is no string is given as it is written.
  [[nodiscard]] std::vector<Entry> entries() const;
  /// In a map, which is scanned for it. Of equal keys the last counts.
  [[nodiscard]] Value find(std::string_view key) const;

 private:
  const StoredText* file_ = nullptr;
  std::size_t first_ = 0;
  std::size_t end_ = 0;
};

struct Entry {
  std::string key;
  std::size_t first = 0;  // of the key
  Value value;
};

/// Of equal keys the last counts.
Value find_entry(const std::vector<Entry>& entries, std::string_view key);

struct Section {
  std::string tag;  // empty for what comes before the first header
  std::vector<Entry> attributes;
  std::vector<Entry> properties;
  int line = 0;
  std::size_t first = 0;  // its opening bracket
  std::size_t end = 0;    // of its last value, or else of its header

  [[nodiscard]] Value attribute(std::string_view key) const { return find_entry(attributes, key); }
  [[nodiscard]] Value find(std::string_view key) const { return find_entry(properties, key); }
};

class TextFile {
 public:
  /// From decoded text. Fails with "line N: ..." on bad syntax or a merge conflict, and leaves the file's
  /// name to the caller. Values stay good when it is moved or copied.
  explicit TextFile(std::string text);

  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] const std::vector<Section>& sections() const { return sections_; }
  /// The first with this tag, or null.
  [[nodiscard]] const Section* section(std::string_view tag) const;
  /// A property of that section.
  [[nodiscard]] Value find(std::string_view tag, std::string_view key) const;

 private:
  std::shared_ptr<const StoredText> stored_;
  std::vector<Section> sections_;
};

/// As Godot writes a string.
std::string string_literal(std::string_view text);

}  // namespace riglint::godot
