// Edits to a JSON file by its values, which become splices of its text. Commas and layout follow what is
// there, and a comment outlives the value that it stood in.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/text_patch.hpp"
#include "support/json.hpp"

namespace riglint {

/// `text` as a JSON string.
std::string json_quoted(std::string_view text);

/// To seven significant digits, and to no more places than that of `size`, the largest number of its kind.
std::string json_decimal(double value, double size = 1);

/// Values are those of `root()`, which always shows the file as it came. No two edits may overlap. New text
/// is JSON; its line breaks take the file's line ending, and the indent of the line on which it lands.
class JsonPatch {
 public:
  explicit JsonPatch(std::string bytes);

  [[nodiscard]] JsonValue root() const { return document_.root(); }
  [[nodiscard]] std::string_view text_of(JsonValue value) const;

  void replace(JsonValue value, std::string_view text);
  /// Replaces a member, or adds it at the end.
  void set(JsonValue object, std::string_view key, std::string_view text);
  /// Adds an item before the one now at `position`, laid out as its neighbours are. An object's has a key.
  void insert(JsonValue container, std::size_t position, std::string text);
  void append(JsonValue container, std::string text) { insert(container, container.size(), std::move(text)); }
  void remove(JsonValue container, JsonValue item);

  /// A member, an array and an object, spaced as the file is.
  [[nodiscard]] std::string member(std::string_view key, std::string_view text) const;
  [[nodiscard]] std::string array(std::span<const std::string> items) const;
  [[nodiscard]] std::string object(std::span<const std::string> members) const;

  [[nodiscard]] bool is_changed() const { return file_.is_changed() || !lists_.empty(); }
  [[nodiscard]] std::string bytes() const;

 private:
  /// What comes to and goes from one container, which decides its commas.
  struct ListEdit {
    JsonValue container;
    std::multimap<std::size_t, std::string> inserted;
    std::vector<std::size_t> removed;  // by offset
  };

  void replace_at(std::size_t first, std::string_view text);
  ListEdit& edit_of(JsonValue container);
  void add_splices(const ListEdit& edit, TextPatch& file) const;

  TextPatch file_;
  std::string_view text_;  // of `file_`
  JsonDocument document_;
  bool is_spaced_;  // after a colon, as a minified file is not
  std::map<std::size_t, ListEdit> lists_;
};

}  // namespace riglint
