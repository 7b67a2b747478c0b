#include "formats/fbx/ascii.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>

#include "support/text.hpp"

namespace riglint::fbx {
namespace {

enum class Role : std::uint8_t { word, gap, mark };

constexpr std::array<Role, 256> roles = [] {
  std::array<Role, 256> table{};
  for (const char c : std::string_view(" \t\r\n,\0", 6)) table[c] = Role::gap;
  for (const char c : std::string_view("{}:;\"")) table[c] = Role::mark;
  return table;
}();

constexpr std::array<std::pair<std::string_view, char>, 3> escapes{
    {{"&quot;", '"'}, {"&cr;", '\r'}, {"&lf;", '\n'}}};

Role role_of(char c) { return roles[static_cast<unsigned char>(c)]; }

/// Commas carry no meaning: a list may open with one, and wraps on either side of one.
void skip_gaps(std::string_view& rest) {
  while (!rest.empty() && (role_of(rest[0]) == Role::gap || rest[0] == ';')) {
    rest.remove_prefix(rest[0] == ';' ? std::min(rest.find_first_of("\r\n"), rest.size()) : 1);
  }
}

struct Token {
  enum class Kind : std::uint8_t { end, open, close, name, word, quoted };
  Kind kind = Kind::end;
  std::string_view text;
};

Token take_token(const Container& container, std::string_view& rest) {
  skip_gaps(rest);
  const auto take = [&](Token::Kind kind, std::size_t first, std::size_t length, std::size_t whole) {
    const Token token{kind, rest.substr(first, length)};
    rest.remove_prefix(whole);
    return token;
  };
  if (rest.empty()) return take(Token::Kind::end, 0, 0, 0);
  if (rest[0] == '{') return take(Token::Kind::open, 0, 1, 1);
  if (rest[0] == '}') return take(Token::Kind::close, 0, 1, 1);
  if (rest[0] == '"') {
    const std::size_t close = rest.find('"', 1);
    if (close == std::string::npos) {
      fail(ErrorCode::malformed, "{}: the file is truncated or damaged: a string is never closed",
           container.place_of(rest.data()));
    }
    return take(Token::Kind::quoted, 1, close - 1, close + 1);
  }
  std::size_t length = 0;
  while (length < rest.size() && role_of(rest[length]) == Role::word) ++length;
  if (length == 0) fail(ErrorCode::malformed, "{}: a colon follows no name", container.place_of(rest.data()));
  std::size_t after = length;
  while (after < rest.size() && rest[after] == ' ') ++after;
  if (after < rest.size() && rest[after] == ':') return take(Token::Kind::name, 0, length, after + 1);
  return take(Token::Kind::word, 0, length, length);
}

Value value_of_word(std::string_view word) {
  const std::string_view digits = word.substr(word.starts_with('+') ? 1 : 0);
  const char* end = digits.data() + digits.size();
  std::int64_t integer = 0;
  const auto as_integer = std::from_chars(digits.data(), end, integer);
  if (as_integer.ptr == end && as_integer.ec == std::errc{}) return Value::of_integer(integer);
  if (word.size() == 1) return Value::of_integer(word[0], Value::Kind::character);
  double real = 0;
  const auto as_real = std::from_chars(digits.data(), end, real);
  if (as_real.ptr == end && as_real.ec == std::errc{}) return Value::of_real(real);
  const bool is_tiny = as_real.ptr == end && ascii_lower(word).find("e-") != std::string::npos;
  if (is_tiny) return Value::of_real(0);
  // Too large for a double, or Microsoft's spelling of what is not finite, such as 1.#INF.
  if (as_real.ptr == end || (as_real.ptr != digits.data() && *as_real.ptr == '#')) {
    return Value::of_real(std::numeric_limits<double>::quiet_NaN());
  }
  return {.text = word};
}

class AsciiParser {
 public:
  explicit AsciiParser(const Container& container) : container_(container), rest_(container.bytes) {
    advance();
  }

  /// The records up to the brace that closes `parent`, or with no parent up to the end of the file.
  std::vector<Record> records(const Record* parent, std::size_t depth) {
    std::vector<Record> found;
    while (token_.kind == Token::Kind::name) found.push_back(record(depth));
    if (token_.kind == (parent == nullptr ? Token::Kind::end : Token::Kind::close)) return found;
    if (token_.kind == Token::Kind::end || (rest_.empty() && token_.kind == Token::Kind::word)) {
      fail(ErrorCode::malformed, "{}: the file is truncated{}", place(),
           parent == nullptr ? "" : fmt::format(": the record at {} is never closed", parent->place()));
    }
    fail(ErrorCode::malformed, "{}: expected the name of a record, but found \"{}\"", place(),
         token_.text.substr(0, 40));
  }

 private:
  void advance() { token_ = take_token(container_, rest_); }
  [[nodiscard]] std::string place() const { return container_.place_of(token_.text.data()); }

  Record record(std::size_t depth) {
    if (depth >= capacity::nesting.most || ++count_ > most_records.most) {
      capacity::require(static_cast<double>(depth + 1), capacity::nesting, place());
      capacity::require(static_cast<double>(count_), most_records, place());
    }
    Record found{&container_, token_.text};
    const char* first = rest_.data();
    for (advance(); token_.kind == Token::Kind::word || token_.kind == Token::Kind::quoted; advance()) {
      found.encoded_values = {first, static_cast<std::size_t>(rest_.data() - first)};
    }
    if (token_.kind == Token::Kind::end && found.encoded_values.empty()) {
      fail(ErrorCode::malformed, "{}: the file is truncated: it ends with this name", found.place());
    }
    found.end = first + found.encoded_values.size();
    if (token_.kind == Token::Kind::open) {
      advance();
      found.children = records(&found, depth + 1);
      found.end = rest_.data();
      advance();
    }
    return found;
  }

  const Container& container_;
  std::string_view rest_;
  Token token_;
  std::size_t count_ = 0;
};

}  // namespace

bool starts_as_ascii(std::string_view bytes) {
  constexpr std::string_view banner = "; FBX ";
  const bool has_banner = bytes.starts_with(banner) && bytes.size() > banner.size() &&
                          bytes[banner.size()] >= '0' && bytes[banner.size()] <= '9';
  skip_gaps(bytes);
  return has_banner || bytes.starts_with("FBXHeaderExtension:");
}

std::vector<Record> parse_ascii(const Container& container) {
  return AsciiParser(container).records(nullptr, 0);
}

std::optional<Value> take_ascii_value(const Container& container, std::string_view& rest) {
  Token token = take_token(container, rest);
  // An array's count, as in `*24`, is not needed to read it.
  while (token.kind == Token::Kind::word && token.text.starts_with('*')) token = take_token(container, rest);
  if (token.kind == Token::Kind::word) return value_of_word(token.text);
  if (token.kind == Token::Kind::quoted) return Value{.text = token.text};
  return std::nullopt;
}

std::string escape_ascii(std::string_view text) {
  std::string out;
  for (const char c : text) {
    const auto found = std::ranges::find_if(escapes, [&](const auto& e) { return e.second == c; });
    out += found == escapes.end() ? std::string_view(&c, 1) : found->first;
  }
  return out;
}

std::string unescape_ascii(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const auto found =
        std::ranges::find_if(escapes, [&](const auto& e) { return text.starts_with(e.first); });
    out += found == escapes.end() ? text[0] : found->second;
    text.remove_prefix(found == escapes.end() ? 1 : found->first.size());
  }
  return out;
}

}  // namespace riglint::fbx
