#pragma once

#include <algorithm>
#include <utility>

#include "support/capacity.hpp"
#include "support/json.hpp"

namespace riglint {

/// Fills an empty document with values, in their order in the file. Each `offset` says where a value or a
/// line break is; only their order counts.
class JsonBuilder {
 public:
  using Span = JsonDocument::Span;

  /// Growing would copy all that is there; a guess that is too high costs only address space.
  explicit JsonBuilder(JsonDocument& document, std::size_t likely_values = 0) : document_(document) {
    document_.entries_.reserve(likely_values);
  }

  /// Copies text into the document, for a key or a string.
  Span keep(std::string_view text) {
    const Span span{static_cast<std::uint32_t>(document_.strings_.size()),
                    static_cast<std::uint32_t>(text.size())};
    document_.strings_ += text;
    return span;
  }

  void line_break(std::size_t offset) {
    document_.newline_offsets_.push_back(static_cast<std::uint32_t>(offset));
  }
  void key(Span text) { key_ = text; }
  void null(std::size_t offset) { add(offset, Type::null); }
  void boolean(std::size_t offset, bool value) { add(offset, Type::boolean, value ? 1 : 0); }
  /// Adding zero turns -0 into +0, so that the two cannot give different results.
  void number(std::size_t offset, double value) { add(offset, Type::number, value + 0.0); }
  void string(std::size_t offset, Span text) { add(offset, Type::string, 0, text); }
  void open_object(std::size_t offset) { open(offset, Type::object); }
  void open_array(std::size_t offset) { open(offset, Type::array); }

  /// Moves the open container's children into the document, side by side.
  void close() {
    const std::size_t first = open_.back();
    open_.pop_back();
    std::vector<Entry>& entries = document_.entries_;
    pending_[first - 1].content = {static_cast<std::uint32_t>(entries.size()),
                                   static_cast<std::uint32_t>(pending_.size() - first)};
    entries.insert(entries.end(), pending_.begin() + static_cast<std::ptrdiff_t>(first), pending_.end());
    pending_.resize(first);
  }

  void finish() { document_.entries_.push_back(pending_.back()); }

 private:
  using Entry = JsonDocument::Entry;
  using Type = JsonDocument::Type;

  void add(std::size_t offset, Type type, double number = 0, Span content = {}) {
    pending_.push_back({number, std::exchange(key_, {}), content, static_cast<std::uint32_t>(offset), type});
  }

  void open(std::size_t offset, Type type) {
    add(offset, type);
    open_.push_back(pending_.size());
    capacity::require(static_cast<double>(open_.size()), capacity::nesting, "JSON");
  }

  JsonDocument& document_;
  std::vector<Entry> pending_;
  std::vector<std::size_t> open_;
  Span key_;
};

}  // namespace riglint
