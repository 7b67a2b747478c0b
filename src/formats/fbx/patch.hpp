// Changes to a file's tree of records, alike for both encodings. Whatever they do not name keeps its bytes,
// but for the offsets of binary records, which count from the start of the file.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

#include "formats/fbx/record.hpp"
#include "formats/text_patch.hpp"

namespace riglint::fbx {

/// The file is sound, but cannot take an edit. Its text is a clause for the user.
struct CannotPatch : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Each encoding joins the two in its own way.
struct ObjectName {
  std::string kind;
  std::string name;
};

/// 32-bit words that are stored as floats, though some hold integers.
struct FloatBits {
  std::vector<std::uint32_t> words;
};

/// Text that is already as the file has it.
struct StoredText {
  std::string_view text;
};

/// Autodesk's SDK converts no types, so each value says which it is.
using NewValue = std::variant<char, std::int32_t, std::int64_t, double, std::string, StoredText, ObjectName,
                              std::vector<std::int32_t>, std::vector<std::int64_t>, std::vector<float>,
                              std::vector<double>, FloatBits>;

struct NewRecord {
  std::string name;
  std::vector<NewValue> values;
  std::vector<NewRecord> children;
  const Record* copy_of = nullptr;  // in the place of all that: a record of the file, as it was read
};

struct RecordChange {
  std::optional<std::vector<NewValue>> values;  // its children stay
  std::optional<NewRecord> replacement;
  bool is_removed = false;
  std::vector<NewRecord> last_children;
};

using RecordChanges = std::unordered_map<const Record*, RecordChange>;

std::string patched_binary(const Document& document, const RecordChanges& changes);

/// `document` is of `text.text()`.
std::string patched_ascii(const Document& document, const RecordChanges& changes, TextPatch text);

}  // namespace riglint::fbx
