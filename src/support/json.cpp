#include "support/json.hpp"

#include <algorithm>
#include <cmath>

#include "support/text.hpp"

namespace riglint {

JsonValue JsonDocument::root() const { return {this, &entries_.back()}; }

void JsonValue::expect(Type type) const {
  static constexpr std::string_view names[] = {"null",     "true or false", "a number",
                                               "a string", "an array",      "an object"};
  // Kept apart, so that the test alone is inlined into each accessor.
  const auto refuse = [](JsonValue value, Type expected) __attribute__((cold, noinline)) {
    value.fail(fmt::format("expected {}, found {}", names[static_cast<int>(expected)],
                           names[static_cast<int>(value.entry_->type)]));
  };
  if (entry_->type != type) refuse(*this, type);
}

bool JsonValue::boolean() const {
  expect(Type::boolean);
  return entry_->number != 0;
}

double JsonValue::number() const {
  expect(Type::number);
  return entry_->number;
}

std::string_view JsonValue::string() const {
  expect(Type::string);
  return text(entry_->content);
}

std::size_t JsonValue::count() const {
  const double value = number();
  if (value < 0 || value > 0x1p53 || value != std::floor(value)) {
    fail(fmt::format("expected a whole number of 0 or more, found {}", value));
  }
  return static_cast<std::size_t>(value);
}

std::size_t JsonValue::index(std::size_t size, std::string_view noun) const {
  const std::size_t value = count();
  if (value >= size) fail(fmt::format("{} {} is out of range: the count is {}", noun, value, size));
  return value;
}

std::vector<double> JsonValue::numbers(std::optional<std::size_t> size) const {
  expect(Type::array);
  if (size && *size != this->size()) {
    fail(fmt::format("expected {}, found {}", counted(*size, "number"), this->size()));
  }
  std::vector<double> values;
  values.reserve(this->size());
  for (const JsonValue item : *this) values.push_back(item.number());
  return values;
}

std::optional<JsonValue> JsonValue::find(std::string_view key) const {
  expect(Type::object);
  const Entry* first = document_->entries_.data() + entry_->content.first;
  for (const Entry* member = first + entry_->content.size; member != first;) {
    if (text((--member)->key) != key) continue;
    if (member->type == Type::null) break;
    return JsonValue(document_, member);
  }
  return std::nullopt;
}

JsonValue JsonValue::at(std::string_view key) const {
  const std::optional<JsonValue> member = find(key);
  if (!member) fail(fmt::format("\"{}\" is missing", key));
  return *member;
}

bool JsonValue::boolean_or(std::string_view key, bool absent) const {
  const std::optional<JsonValue> member = find(key);
  return member ? member->boolean() : absent;
}

double JsonValue::number_or(std::string_view key, double absent) const {
  const std::optional<JsonValue> member = find(key);
  return member ? member->number() : absent;
}

std::size_t JsonValue::count_or(std::string_view key, std::size_t absent) const {
  const std::optional<JsonValue> member = find(key);
  return member ? member->count() : absent;
}

std::string_view JsonValue::string_or(std::string_view key, std::string_view absent) const {
  const std::optional<JsonValue> member = find(key);
  return member ? member->string() : absent;
}

JsonValue JsonValue::container_or_empty(std::string_view key, const Entry& empty) const {
  const JsonValue member = find(key).value_or(JsonValue(document_, &empty));
  member.expect(empty.type);
  return member;
}

JsonValue JsonValue::array_or_empty(std::string_view key) const {
  static constexpr Entry empty{.type = Type::array};
  return container_or_empty(key, empty);
}

JsonValue JsonValue::object_or_empty(std::string_view key) const {
  static constexpr Entry empty{.type = Type::object};
  return container_or_empty(key, empty);
}

void JsonValue::allow_only(const std::vector<std::string_view>& keys) const {
  expect(Type::object);
  std::vector<bool> seen(keys.size());
  for (const JsonValue member : *this) {
    const std::size_t known = std::ranges::find(keys, member.key()) - keys.begin();
    if (known == keys.size()) {
      member.fail(fmt::format("unknown key \"{}\"{}", member.key(), did_you_mean(member.key(), keys)));
    }
    if (seen[known]) member.fail(fmt::format("\"{}\" is given twice", member.key()));
    seen[known] = true;
  }
}

std::size_t JsonValue::size() const {
  if (!is_object()) expect(Type::array);
  return entry_->content.size;
}

JsonValue JsonValue::operator[](std::size_t position) const {
  if (position >= size()) {
    fail(fmt::format("expected at least {}, found {}", counted(position + 1, "item"), size()));
  }
  return {document_, &document_->entries_[entry_->content.first + position]};
}

JsonValue::Iterator JsonValue::begin() const {
  return Iterator({document_, document_->entries_.data() + (size() > 0 ? entry_->content.first : 0)});
}

JsonValue::Iterator JsonValue::end() const { return Iterator({document_, (*begin()).entry_ + size()}); }

int JsonValue::line() const {
  const std::vector<std::uint32_t>& newlines = document_->newline_offsets_;
  return static_cast<int>(std::ranges::lower_bound(newlines, entry_->offset) - newlines.begin()) + 1;
}

std::string JsonValue::pointer() const {
  // Offsets rise in file order, so the way down from the root is always the last child that starts by ours.
  std::string path;
  for (JsonValue at = document_->root(); at.entry_ != entry_ && (at.is_array() || at.is_object());) {
    std::size_t after = 0;
    while (after < at.size() && at[after].entry_->offset <= entry_->offset) ++after;
    if (after == 0) break;
    path += "/" + (at.is_object() ? std::string(at[after - 1].key()) : std::to_string(after - 1));
    at = at[after - 1];
  }
  return path;
}

std::string JsonValue::place() const {
  std::string path = pointer();
  if (path.empty()) path = "top level";
  return document_->newline_offsets_.size() > 1 ? fmt::format("line {}, {}", line(), path) : path;
}

void JsonValue::fail(std::string_view cause, ErrorCode code) const { throw JsonError(code, *this, cause); }

JsonError::JsonError(ErrorCode code, const JsonValue& value, std::string_view why)
    : InputError(code, fmt::format("{}: {}", value.place(), why)),
      line(value.line()),
      pointer(value.pointer()),
      cause(why) {}

}  // namespace riglint
