#include "formats/godot/text.hpp"

#include <algorithm>
#include <charconv>
#include <limits>
#include <optional>

#include "support/capacity.hpp"
#include "support/error.hpp"
#include "support/merge_conflict.hpp"
#include "support/text.hpp"

namespace riglint::godot {

struct StoredText {
  std::string text;
  std::vector<std::size_t> line_ends;

  [[nodiscard]] int line_at(std::size_t offset) const {
    return static_cast<int>(std::ranges::lower_bound(line_ends, offset) - line_ends.begin()) + 1;
  }
};

namespace {

bool is_blank(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

bool is_in_word(char c) {
  return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '.' ||
         c == '-' || c == '+' || c == '#';
}

std::optional<double> parse_number(std::string_view word) {
  if (word == "inf_neg") return -std::numeric_limits<double>::infinity();
  double value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  return error == std::errc{} && end == word.data() + word.size() ? std::optional(value) : std::nullopt;
}

void append_character(std::string& text, std::uint32_t code) {
  const int trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>((trailing == 0 ? 0 : 0xFF80U >> trailing) | code >> (6 * trailing));
  for (int i = trailing - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> (6 * i) & 0x3F));
}

/// What lies between a string's quotes.
std::string unescaped(std::string_view inner) {
  constexpr std::string_view letters = "btnfr";
  std::string text;
  for (std::size_t i = 0; i < inner.size(); ++i) {
    if (inner[i] != '\\' || i + 1 == inner.size()) {
      text += inner[i];
      continue;
    }
    const char escape = inner[++i];
    if (escape == 'u' || escape == 'U') {
      const std::string_view digits = inner.substr(i + 1, escape == 'u' ? 4 : 6);
      std::uint32_t code = 0xFFFD;
      std::from_chars(digits.data(), digits.data() + digits.size(), code, 16);
      append_character(text, code);
      i += digits.size();
    } else {
      const std::size_t letter = letters.find(escape);
      text += letter == std::string_view::npos ? escape : "\b\t\n\f\r"[letter];
    }
  }
  // An escape may name half a character, or none.
  return text == inner ? text : valid_utf8(text);
}

/// Walks the text, and checks what it passes over.
class Scanner {
 public:
  Scanner(const StoredText& file, std::size_t at) : file_(file), text_(file.text), at_(at) {}

  /// The next character that counts, or 0 at the end.
  char peek() {
    for (; at_ < text_.size(); ++at_) {
      if (text_[at_] == ';') {
        at_ = std::min(text_.find('\n', at_), text_.size() - 1);
      } else if (!is_blank(text_[at_])) {
        return text_[at_];
      }
    }
    return 0;
  }

  bool take(char c) {
    if (peek() != c) return false;
    ++at_;
    return true;
  }

  Value value(std::size_t depth = 0) {
    const char c = peek();
    const std::size_t first = at_;
    if (depth > capacity::nesting.most) {
      capacity::require(static_cast<double>(depth), capacity::nesting,
                        fmt::format("line {}", file_.line_at(at_)));
    }
    if (c == '"' || c == '&' || c == '^' || c == '@') {
      skip_string();
    } else if (c == '[' || c == '{') {
      each_item(depth, [](const Value&) {});
    } else {
      if (word().empty()) refuse(at_, "a value was expected");
      // The types of `Array[T](...)`, and then the arguments. Godot writes no space before either.
      if (is_at('[')) each_item(depth, [](const Value&) {});
      if (is_at('(')) each_item(depth, [](const Value&) {});
    }
    return {&file_, first, at_};
  }

  /// From an opening bracket to its closing one. A map gives its keys and values in turn.
  template <typename Visit>
  void each_item(std::size_t depth, Visit visit) {
    const std::size_t opening = at_++;
    const char close = text_[opening] == '[' ? ']' : text_[opening] == '{' ? '}' : ')';
    while (!take(close)) {
      if (peek() == 0) refuse(opening, fmt::format("this \"{}\" is never closed", text_[opening]));
      visit(value(depth + 1));
      if (close != ']' && take(':')) {
        visit(value(depth + 1));
      } else if (close == '}') {
        refuse(at_, "\":\" was expected after the key");
      }
      if (!take(',') && peek() != close && peek() != 0) {
        refuse(at_, fmt::format("\",\" or \"{}\" was expected, for the \"{}\" on line {}", close,
                                text_[opening], file_.line_at(opening)));
      }
    }
  }

  /// Moves to the bracket that holds the items of the value here. False for a value that has none.
  bool enter() {
    if (!word().empty() && is_at('[')) {
      each_item(0, [](const Value&) {});
      if (!is_at('(')) return false;
      ++at_;
      return peek() == '[' || peek() == '{';
    }
    return is_at('(') || is_at('[') || is_at('{');
  }

  [[nodiscard]] bool is_at(char c) const { return at_ < text_.size() && text_[at_] == c; }

  std::vector<Section> sections() {
    std::vector<Section> all;
    while (peek() != 0) {
      if (is_at('[')) {
        all.push_back(header());
        continue;
      }
      if (all.empty()) all.push_back({.line = 1});
      all.back().properties.push_back(entry());
      all.back().end = at_;
    }
    if (at_ < text_.size()) refuse(at_, "a zero byte cannot stand in text");
    return all;
  }

 private:
  std::string_view word() {
    const std::size_t first = at_;
    while (at_ < text_.size() && is_in_word(text_[at_])) ++at_;
    return text_.substr(first, at_ - first);
  }

  void skip_string() {
    const std::size_t first = at_;
    if (!is_at('"')) ++at_;
    if (!is_at('"')) refuse(first, "a value was expected");
    for (++at_; at_ < text_.size() && text_[at_] != '"'; ++at_) {
      if (text_[at_] == '\\') ++at_;
    }
    if (at_++ >= text_.size()) refuse(first, "this string is never closed");
  }

  Entry entry() {
    Entry found{.first = at_};
    if (is_at('"')) {
      found.key = value().string();
    } else {
      while (at_ < text_.size() && text_[at_] != '=' && text_[at_] != '\n') ++at_;
      std::size_t end = at_;
      while (end > found.first && is_blank(text_[end - 1])) --end;
      found.key = text_.substr(found.first, end - found.first);
    }
    if (found.key.empty() || is_at('\n') || !take('=')) refuse(found.first, "\"key = value\" was expected");
    found.value = value();
    return found;
  }

  Section header() {
    Section section{.line = file_.line_at(at_), .first = at_};
    // A settings file's section is only a name, which may hold spaces.
    const std::size_t stop = text_.find_first_of("=]\n", ++at_);
    const bool is_bare = stop != std::string_view::npos && text_[stop] == ']';
    section.tag = is_bare ? text_.substr(at_, stop - at_) : word();
    if (is_bare) at_ = stop;
    while (!take(']')) {
      if (peek() == 0 || is_at('[')) refuse(section.first, "this \"[\" is never closed");
      section.attributes.push_back(entry());
    }
    section.end = at_;
    return section;
  }

  [[noreturn]] void refuse(std::size_t offset, std::string_view cause) const {
    refuse_merge_conflict(text_);
    fail(ErrorCode::malformed, "line {}: {}", file_.line_at(offset), cause);
  }

  const StoredText& file_;
  std::string_view text_;
  std::size_t at_;
};

}  // namespace

Value::Kind Value::kind() const {
  if (file_ == nullptr) return Kind::absent;
  const std::string_view text = written();
  if (text.back() == '"') return Kind::string;
  Scanner scanner(*file_, first_);
  if (is_in_word(text.back()) || !scanner.enter()) return parse_number(text) ? Kind::number : Kind::word;
  return scanner.is_at('(') ? Kind::call : scanner.is_at('[') ? Kind::list : Kind::map;
}

int Value::line() const { return file_ == nullptr ? 0 : file_->line_at(first_); }

std::string_view Value::written() const {
  return file_ == nullptr ? "" : std::string_view(file_->text).substr(first_, end_ - first_);
}

double Value::number(double fallback) const { return parse_number(written()).value_or(fallback); }

bool Value::flag(bool fallback) const {
  return written() == "true" || (written() != "false" && number(fallback ? 1 : 0) != 0);
}

std::string Value::string(std::string_view fallback) const {
  std::string_view text = written();
  if (call_name() == "NodePath") {
    const std::vector<Value> arguments = items();
    if (arguments.size() == 1) text = arguments.front().written();
  }
  if (!text.ends_with('"')) return std::string(fallback);
  text.remove_suffix(1);
  return unescaped(text.substr(text.find('"') + 1));
}

std::string_view Value::call_name() const {
  return kind() == Kind::call ? written().substr(0, written().find('(')) : "";
}

std::vector<Value> Value::items() const {
  std::vector<Value> found;
  if (file_ == nullptr) return found;
  Scanner scanner(*file_, first_);
  if (scanner.enter() && !scanner.is_at('{')) {
    scanner.each_item(0, [&](const Value& item) { found.push_back(item); });
  }
  return found;
}

std::vector<double> Value::numbers() const {
  if (file_ == nullptr) return {};
  if (const std::optional<double> alone = parse_number(written())) return {*alone};
  Scanner scanner(*file_, first_);
  if (!scanner.enter() || scanner.is_at('{')) return {};
  std::vector<double> found;
  bool are_numbers = true;
  scanner.each_item(0, [&](const Value& item) {
    if (const std::optional<double> parsed = parse_number(item.written())) {
      found.push_back(*parsed);
    } else {
      are_numbers = false;
    }
  });
  if (!are_numbers) found.clear();
  return found;
}

std::vector<Entry> Value::entries() const {
  std::vector<Entry> found;
  if (file_ == nullptr) return found;
  Scanner scanner(*file_, first_);
  if (!scanner.enter() || !scanner.is_at('{')) return found;
  scanner.each_item(0, [&](const Value& item) {
    if (!found.empty() && !found.back().value) {
      found.back().value = item;
    } else {
      found.push_back({.key = item.string(item.written()), .first = item.first()});
    }
  });
  return found;
}

Value Value::find(std::string_view key) const { return find_entry(entries(), key); }

Value find_entry(const std::vector<Entry>& entries, std::string_view key) {
  const auto found =
      std::find_if(entries.rbegin(), entries.rend(), [&](const Entry& e) { return e.key == key; });
  return found == entries.rend() ? Value{} : found->value;
}

TextFile::TextFile(std::string text) {
  auto stored = std::make_shared<StoredText>();
  stored->text = std::move(text);
  const std::string_view all = stored->text;
  for (std::size_t at = all.find('\n'); at != std::string_view::npos; at = all.find('\n', at + 1)) {
    stored->line_ends.push_back(at);
  }
  stored_ = std::move(stored);
  sections_ = Scanner(*stored_, 0).sections();
}

std::string_view TextFile::text() const { return stored_->text; }

const Section* TextFile::section(std::string_view tag) const {
  const auto found = std::ranges::find(sections_, tag, &Section::tag);
  return found == sections_.end() ? nullptr : &*found;
}

Value TextFile::find(std::string_view tag, std::string_view key) const {
  const Section* found = section(tag);
  return found == nullptr ? Value{} : found->find(key);
}

std::string string_literal(std::string_view text) {
  std::string written = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') written += '\\';
    written += c;
  }
  return written + '"';
}

}  // namespace riglint::godot
