// JSON as a read-only tree in which each value knows its place, so that any error can point at it and any
// edit can be spliced in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/capacity.hpp"
#include "support/error.hpp"

namespace riglint {

class JsonValue;

/// A fault in one value, with its place as data, for a caller that words it in another way.
class JsonError : public InputError {
 public:
  JsonError(ErrorCode code, const JsonValue& value, std::string_view why);

  int line;
  std::string pointer;
  std::string cause;
};

/// A parsed JSON text, in one flat array. Unlike a tree of nlohmann values it keeps key order and each
/// value's line, needs no allocation per value, and spares its users that library's compile time.
class JsonDocument {
 public:
  /// Empty, for a `JsonBuilder` to fill.
  JsonDocument() = default;
  /// `text` is UTF-8: see `decode_text`. Comments and trailing commas are accepted.
  explicit JsonDocument(std::string_view text);
  JsonDocument(const JsonDocument&) = delete;  // values point into it
  JsonDocument& operator=(const JsonDocument&) = delete;

  [[nodiscard]] JsonValue root() const;

 private:
  friend class JsonBuilder;
  friend class JsonValue;

  enum class Type : std::uint8_t { null, boolean, number, string, array, object };
  struct Span {
    std::uint32_t first = 0;
    std::uint32_t size = 0;
  };
  struct Entry {
    double number = 0;
    Span key;      // in strings_
    Span content;  // a string's text in strings_, or a container's children in entries_
    std::uint32_t offset = 0;
    Type type = Type::null;
  };

  std::vector<Entry> entries_;  // the root is last
  std::string strings_;
  std::vector<std::uint32_t> newline_offsets_;
};

/// A view of one value. Every accessor checks the type, and fails with the value's line and JSON pointer.
class JsonValue {
 public:
  class Iterator;

  [[nodiscard]] bool is_null() const { return entry_->type == Type::null; }
  [[nodiscard]] bool is_boolean() const { return entry_->type == Type::boolean; }
  [[nodiscard]] bool is_number() const { return entry_->type == Type::number; }
  [[nodiscard]] bool is_string() const { return entry_->type == Type::string; }
  [[nodiscard]] bool is_array() const { return entry_->type == Type::array; }
  [[nodiscard]] bool is_object() const { return entry_->type == Type::object; }

  [[nodiscard]] bool boolean() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] std::string_view string() const;
  /// A whole number from 0 to 2^53.
  [[nodiscard]] std::size_t count() const;
  /// A whole number below `size`, which is how many of `noun` there are.
  [[nodiscard]] std::size_t index(std::size_t size, std::string_view noun) const;
  /// An array of numbers; of exactly `size`, if given.
  [[nodiscard]] std::vector<double> numbers(std::optional<std::size_t> size = {}) const;

  /// An object's member. A member that is null counts as absent, and of repeated keys the last one counts.
  [[nodiscard]] std::optional<JsonValue> find(std::string_view key) const;
  [[nodiscard]] JsonValue at(std::string_view key) const;
  [[nodiscard]] bool boolean_or(std::string_view key, bool absent) const;
  [[nodiscard]] double number_or(std::string_view key, double absent) const;
  [[nodiscard]] std::size_t count_or(std::string_view key, std::size_t absent) const;
  [[nodiscard]] std::string_view string_or(std::string_view key, std::string_view absent) const;
  /// The array or object at `key`, or an empty one.
  [[nodiscard]] JsonValue array_or_empty(std::string_view key) const;
  [[nodiscard]] JsonValue object_or_empty(std::string_view key) const;
  /// For hand-written files: fails on a repeated key, and on an unknown one with a "did you mean".
  void allow_only(const std::vector<std::string_view>& keys) const;

  /// The children of an array or an object, in file order.
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] JsonValue operator[](std::size_t position) const;
  [[nodiscard]] Iterator begin() const;
  [[nodiscard]] Iterator end() const;
  /// This value's key in its object.
  [[nodiscard]] std::string_view key() const { return text(entry_->key); }

  /// Of a string, a number or a container: where it starts in the text, counting its quote or bracket.
  [[nodiscard]] std::size_t offset() const { return entry_->offset - (is_string() ? 1 : 0); }
  [[nodiscard]] int line() const;
  /// "/nodes/4/parent", or nothing for the root.
  [[nodiscard]] std::string pointer() const;
  /// "line 12, /nodes/4/parent", without the line where the text has only one.
  [[nodiscard]] std::string place() const;
  [[noreturn]] void fail(std::string_view cause, ErrorCode code = ErrorCode::malformed) const;

 private:
  friend class JsonDocument;
  using Entry = JsonDocument::Entry;
  using Type = JsonDocument::Type;

  JsonValue(const JsonDocument* document, const Entry* entry) : document_(document), entry_(entry) {}
  void expect(Type type) const;
  [[nodiscard]] JsonValue container_or_empty(std::string_view key, const Entry& empty) const;
  [[nodiscard]] std::string_view text(JsonDocument::Span span) const {
    return {document_->strings_.data() + span.first, span.size};
  }

  const JsonDocument* document_;
  const Entry* entry_;
};

class JsonValue::Iterator {
 public:
  explicit Iterator(JsonValue value) : value_(value) {}
  JsonValue operator*() const { return value_; }
  void operator++() { ++value_.entry_; }
  bool operator!=(const Iterator& other) const { return value_.entry_ != other.value_.entry_; }

 private:
  JsonValue value_;
};

/// As `capacity::require`, for loops: finding a value's place is slow, so it is done only on failure.
inline void require_capacity(double count, const capacity::Limit& limit, const JsonValue& where) {
  if (count > static_cast<double>(limit.most)) capacity::require(count, limit, where.place());
}

}  // namespace riglint
