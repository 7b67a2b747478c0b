#include <nlohmann/json.hpp>

#include <algorithm>
#include <iterator>

#include "support/json.hpp"
#include "support/json_builder.hpp"
#include "support/json_parse_strict.hpp"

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
  if (what.find("unexpected end of input") != std::string::npos) {
    return "the text ends too soon; is it truncated?";
  }
  if (what.find("ill-formed UTF-8") != std::string::npos) return "the text is not UTF-8; save it as UTF-8";
  if (what.find("number overflow") != std::string::npos) return "a number is too large to be finite";
  if (const std::size_t dash = what.find(" - "); dash != std::string::npos) what.remove_prefix(dash + 3);
  return std::string(what.substr(0, what.find("; last read")));
}

/// Runs nlohmann's parser, which takes comments and explains its errors, and passes its events on.
class LenientParser {
 public:
  using Json = nlohmann::json;

  LenientParser(std::string_view text, JsonDocument& document)
      : builder_(document, text.size()), text_(text), at_(text.data()) {}

  bool parse() {
    const char* end = text_.data() + text_.size();
    const bool whole = Json::sax_parse(WatchedIterator{&at_}, WatchedIterator{&end}, this,
                                       Json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
    if (whole) builder_.finish();
    return whole;
  }

  [[noreturn]] void fail_where_stopped() const {
    const std::string_view before = text_.substr(0, offset());
    const std::size_t column = before.size() - (before.rfind('\n') + 1) + 1;
    fail(ErrorCode::malformed, "line {}, column {}: not valid JSON: {}", std::ranges::count(before, '\n') + 1,
         column, cause_);
  }

  bool null() { return pass_on(&JsonBuilder::null, offset()); }
  bool boolean(bool value) { return pass_on(&JsonBuilder::boolean, offset(), value); }
  bool number_integer(std::int64_t value) { return number_float(static_cast<double>(value), {}); }
  bool number_unsigned(std::uint64_t value) { return number_float(static_cast<double>(value), {}); }
  bool number_float(double value, std::string_view /*text*/) {
    return pass_on(&JsonBuilder::number, offset(), value);
  }
  bool string(std::string_view value) { return pass_on(&JsonBuilder::string, offset(), value); }
  static bool binary(const Json::binary_t& /*value*/) { return false; }
  bool key(std::string_view value) { return pass_on(&JsonBuilder::key, value); }
  bool start_object(std::size_t /*size*/) { return pass_on(&JsonBuilder::open_object, offset()); }
  bool start_array(std::size_t /*size*/) { return pass_on(&JsonBuilder::open_array, offset()); }
  bool end_object() { return pass_on(&JsonBuilder::close); }
  bool end_array() { return pass_on(&JsonBuilder::close); }
  bool parse_error(std::size_t /*offset*/, const std::string& /*token*/, const Json::exception& error) {
    cause_ = cause_of(error.what());
    return false;
  }

 private:
  /// Of the last character read.
  [[nodiscard]] std::size_t offset() const { return std::max<std::ptrdiff_t>(at_ - text_.data() - 1, 0); }

  /// True tells the parser to go on.
  bool pass_on(auto event, auto... arguments) {
    (builder_.*event)(arguments...);
    return true;
  }

  JsonBuilder builder_;
  std::string_view text_;
  const char* at_;
  std::string cause_;
};

}  // namespace

JsonDocument::JsonDocument(std::string_view text) {
  // Trailing commas are rare, so only a text that fails pays for the search.
  if (!parse_strict_json(text, *this) && !LenientParser(text, *this).parse()) {
    const std::string mended = without_trailing_commas(text);
    if (LenientParser second(mended, *this); !second.parse()) second.fail_where_stopped();
  }
  for (std::size_t at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 1)) {
    newline_offsets_.push_back(static_cast<std::uint32_t>(at));
  }
}

}  // namespace riglint
