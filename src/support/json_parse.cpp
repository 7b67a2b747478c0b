#include <nlohmann/json.hpp>

#include <algorithm>
#include <iterator>

#include "support/capacity.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// Lets us see how far the parser has read, which its event interface does not tell.
struct WatchedIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char** at;

  reference operator*() const { return **at; }
  WatchedIterator& operator++() {
    ++*at;
    return *this;
  }
  bool operator!=(const WatchedIterator& other) const { return *at != *other.at; }
};

/// Blanks each comma that only a closing bracket follows, keeping every offset as it was.
std::string without_trailing_commas(std::string_view text) {
  std::string out(text);
  std::size_t comma = std::string::npos;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '/' && (text.substr(i, 2) == "//" || text.substr(i, 2) == "/*")) {
      const std::string_view close = text[i + 1] == '/' ? "\n" : "*/";
      i = std::min(text.find(close, i + 2), text.size()) + close.size() - 1;
    } else if (c != ' ' && c != '\t' && c != '\r' && c != '\n') {
      if ((c == ']' || c == '}') && comma != std::string::npos) out[comma] = ' ';
      comma = c == ',' ? i : std::string::npos;
      if (c != '"') continue;
      for (++i; i < text.size() && text[i] != '"'; ++i) i += text[i] == '\\' ? 1 : 0;
    }
  }
  return out;
}

/// The parser's own words, less its prefix and the text that it last read, which can be the whole file.
std::string cause_of(std::string_view what) {
  if (what.find("unexpected end of input") != std::string::npos)
    return "the text ends too soon; is it truncated?";
  if (what.find("ill-formed UTF-8") != std::string::npos) return "the text is not UTF-8; save it as UTF-8";
  if (what.find("number overflow") != std::string::npos) return "a number is too large to be finite";
  if (const std::size_t dash = what.find(" - "); dash != std::string::npos) what.remove_prefix(dash + 3);
  return std::string(what.substr(0, what.find("; last read")));
}

}  // namespace

class JsonDocument::Builder {
 public:
  using Json = nlohmann::json;

  Builder(JsonDocument& document, std::string_view text)
      : document_(document), text_(text), at_(text.data()) {}

  bool parse() {
    document_.entries_.clear();
    document_.strings_.clear();
    // Growing would copy all that is there; a guess that is too high costs only address space.
    constexpr std::size_t most_guessed = std::size_t{8} << 20;
    document_.entries_.reserve(std::min(text_.size(), most_guessed) / 10);
    document_.strings_.reserve(std::min(text_.size(), most_guessed));
    const char* end = text_.data() + text_.size();
    if (!Json::sax_parse(WatchedIterator{&at_}, WatchedIterator{&end}, this, Json::input_format_t::json, true,
                         true)) {
      return false;
    }
    document_.entries_.push_back(pending_.back());
    return true;
  }

  [[noreturn]] void fail_where_stopped() const {
    const std::string_view before = text_.substr(0, offset());
    const std::size_t column = before.size() - (before.rfind('\n') + 1) + 1;
    fail(ErrorCode::malformed, "line {}, column {}: not valid JSON: {}", std::ranges::count(before, '\n') + 1,
         column, cause_);
  }

  bool null() { return add(Type::null); }
  bool boolean(bool value) { return add(Type::boolean, value ? 1 : 0); }
  bool number_integer(std::int64_t value) { return add(Type::number, static_cast<double>(value)); }
  bool number_unsigned(std::uint64_t value) { return add(Type::number, static_cast<double>(value)); }
  bool number_float(double value, const std::string& /*text*/) { return add(Type::number, value); }
  bool string(const std::string& value) { return add(Type::string, 0, keep(value)); }
  static bool binary(const Json::binary_t& /*value*/) { return false; }
  bool key(const std::string& value) {
    key_ = keep(value);
    return true;
  }
  bool start_object(std::size_t /*size*/) { return open(Type::object); }
  bool start_array(std::size_t /*size*/) { return open(Type::array); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }
  bool parse_error(std::size_t /*offset*/, const std::string& /*token*/, const Json::exception& error) {
    cause_ = cause_of(error.what());
    return false;
  }

 private:
  /// Of the last character read.
  [[nodiscard]] std::uint32_t offset() const {
    return static_cast<std::uint32_t>(std::max<std::ptrdiff_t>(at_ - text_.data() - 1, 0));
  }

  Span keep(const std::string& value) {
    const Span span{static_cast<std::uint32_t>(document_.strings_.size()),
                    static_cast<std::uint32_t>(value.size())};
    document_.strings_ += value;
    return span;
  }

  bool add(Type type, double number = 0, Span content = {}) {
    pending_.push_back({number, std::exchange(key_, {}), content, offset(), type});
    return true;
  }

  bool open(Type type) {
    add(type);
    open_.push_back(pending_.size());
    capacity::require(static_cast<double>(open_.size()), capacity::nesting, "JSON");
    return true;
  }

  /// Moves the container's children into the document, side by side.
  bool close() {
    const std::size_t first = open_.back();
    open_.pop_back();
    std::vector<Entry>& entries = document_.entries_;
    pending_[first - 1].content = {static_cast<std::uint32_t>(entries.size()),
                                   static_cast<std::uint32_t>(pending_.size() - first)};
    entries.insert(entries.end(), pending_.begin() + static_cast<std::ptrdiff_t>(first), pending_.end());
    pending_.resize(first);
    return true;
  }

  JsonDocument& document_;
  std::string_view text_;
  const char* at_;
  std::vector<Entry> pending_;
  std::vector<std::size_t> open_;
  Span key_;
  std::string cause_;
};

JsonDocument::JsonDocument(std::string_view text) {
  // Trailing commas are rare, so only a text that fails pays for the search.
  if (!Builder(*this, text).parse()) {
    const std::string mended = without_trailing_commas(text);
    if (Builder second(*this, mended); !second.parse()) second.fail_where_stopped();
  }
  for (std::size_t at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 1)) {
    newline_offsets_.push_back(static_cast<std::uint32_t>(at));
  }
}

}  // namespace riglint
