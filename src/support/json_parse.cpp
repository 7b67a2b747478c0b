#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <exception>

#include "support/json.hpp"
#include "support/json_builder.hpp"
#include "support/merge_conflict.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// RapidJSON 1.1 lets the second half of a surrogate pair stand alone, which would not be valid UTF-8.
struct CheckedUtf8 : rapidjson::UTF8<> {
  struct LoneSurrogate : std::exception {};

  template <typename Stream>
  static void Encode(Stream& stream, unsigned character) {
    if (character >= 0xDC00 && character <= 0xDFFF) throw LoneSurrogate();
    UTF8::Encode(stream, character);
  }
};

/// Passes the reader's events to a builder. The text is parsed in place, so strings point into it. True tells
/// the reader to go on.
class JsonEvents : public rapidjson::BaseReaderHandler<CheckedUtf8, JsonEvents> {
 public:
  JsonEvents(JsonBuilder& builder, char* text) : builder_(builder), text_(text), stream_(text) {}

  rapidjson::ParseResult parse() try {
    // The builder limits the depth. Numbers come as text, since RapidJSON's own conversion is inexact, and in
    // its exact mode overruns its tables on extreme exponents.
    constexpr unsigned flags = rapidjson::kParseInsituFlag | rapidjson::kParseCommentsFlag |
                               rapidjson::kParseTrailingCommasFlag | rapidjson::kParseNumbersAsStringsFlag;
    return rapidjson::GenericReader<CheckedUtf8, CheckedUtf8>().Parse<flags>(stream_, *this);
  } catch (const CheckedUtf8::LoneSurrogate&) {
    return {rapidjson::kParseErrorStringUnicodeSurrogateInvalid, last_read()};
  }

  bool Null() { return builder_.null(last_read()), true; }
  bool Bool(bool value) { return builder_.boolean(last_read(), value), true; }
  bool Key(const char* first, unsigned size, bool /*copy*/) {
    return builder_.key({offset_of(first), size}), true;
  }
  bool String(const char* first, unsigned size, bool /*copy*/) {
    return builder_.string(offset_of(first), {offset_of(first), size}), true;
  }
  bool StartObject() { return builder_.open_object(last_read()), true; }
  bool StartArray() { return builder_.open_array(last_read()), true; }
  bool EndObject(unsigned /*size*/) { return builder_.close(), true; }
  bool EndArray(unsigned /*size*/) { return builder_.close(), true; }
  bool RawNumber(const char* first, unsigned size, bool /*copy*/) {
    // Most of a glTF file's numbers are indices, which are quicker to read as such.
    if (std::uint32_t whole = 0;
        size < 10 && std::from_chars(first, first + size, whole).ptr == first + size) {
      return builder_.number(offset_of(first), whole), true;
    }
    double value = 0;
    // Out of range, strtod tells what is too large from what rounds to zero.
    if (std::from_chars(first, first + size, value).ec != std::errc{}) value = std::strtod(first, nullptr);
    builder_.number(offset_of(first), value);
    return std::isfinite(value);
  }

 private:
  std::size_t last_read() { return stream_.Tell() - 1; }
  std::uint32_t offset_of(const char* at) const { return static_cast<std::uint32_t>(at - text_); }

  JsonBuilder& builder_;
  const char* text_;
  rapidjson::InsituStringStream stream_;
};

/// `rest` is the text from where the reader stopped.
std::string cause_of(rapidjson::ParseErrorCode code, std::string_view rest) {
  if (rest.empty() || rest.front() == '\0') return "the text ends too soon; is it truncated?";
  if (code == rapidjson::kParseErrorNumberTooBig || code == rapidjson::kParseErrorTermination) {
    return "a number is too large to be finite";
  }
  if (static_cast<unsigned char>(rest.front()) < ' ' && code == rapidjson::kParseErrorStringEscapeInvalid) {
    return "a string holds a line break or another control character; is its closing quote missing?";
  }
  const std::string_view sentence = rapidjson::GetParseError_En(code);
  return ascii_lower(sentence.substr(0, sentence.size() - 1));
}

}  // namespace

JsonDocument::JsonDocument(std::string_view text) {
  capacity::require(static_cast<double>(text.size()), capacity::file_bytes, "JSON");
  constexpr std::size_t most_guessed_bytes = std::size_t{8} << 20;
  JsonBuilder builder(*this, std::min(text.size(), most_guessed_bytes) / 10);
  for (std::size_t at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 1)) {
    builder.line_break(at);
  }
  strings_ = text;
  const rapidjson::ParseResult result = JsonEvents(builder, strings_.data()).parse();
  if (result.IsError()) {
    refuse_merge_conflict(text);
    const std::string_view before = text.substr(0, std::min(result.Offset(), text.size() - 1));
    fail(ErrorCode::malformed, "line {}, column {}: not valid JSON: {}", std::ranges::count(before, '\n') + 1,
         before.size() - (before.rfind('\n') + 1) + 1, cause_of(result.Code(), text.substr(result.Offset())));
  }
  builder.finish();
}

}  // namespace riglint
