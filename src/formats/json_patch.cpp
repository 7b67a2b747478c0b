#include "formats/json_patch.hpp"

#include <boost/nowide/utf/convert.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/text.hpp"

namespace riglint {
namespace {

// The text has been parsed, so these scanners may take it to be well formed.

/// Past any space and comments.
std::size_t next_token(std::string_view text, std::size_t at) {
  while (true) {
    at = std::min(text.find_first_not_of(" \t\r\n", at), text.size());
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("//")) {
      at = text.find('\n', at);
    } else if (rest.starts_with("/*")) {
      at = text.find("*/", at + 2) + 2;
    } else {
      return at;
    }
  }
}

std::size_t end_of_token(std::string_view text, std::size_t at) {
  if (text[at] != '"') return std::max(text.find_first_of(" \t\r\n,:[]{}/", at), at + 1);
  for (++at; text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
  return at + 1;
}

std::size_t end_of_value(std::string_view text, std::size_t at) {
  for (int depth = 0;; at = next_token(text, at)) {
    depth += static_cast<int>(text[at] == '[' || text[at] == '{');
    depth -= static_cast<int>(text[at] == ']' || text[at] == '}');
    at = end_of_token(text, at);
    if (depth == 0) return at;
  }
}

/// The parser knows `true`, `false` and `null` by their last letter.
std::size_t start_of_value(std::string_view text, JsonValue value) {
  const char last = text[value.offset()];
  return last == 'e' || last == 'l' ? text.find_last_of("tfn", value.offset()) : value.offset();
}

/// An array's item, or an object's member from its key on.
struct ItemSpan {
  std::size_t first = 0;
  std::size_t value = 0;
  std::size_t end = 0;
  std::size_t comma = std::string::npos;  // the one after it
};

std::vector<ItemSpan> item_spans(std::string_view text, std::size_t bracket) {
  std::vector<ItemSpan> items;
  for (std::size_t at = next_token(text, bracket + 1); text[at] != ']' && text[at] != '}';) {
    ItemSpan& item = items.emplace_back(ItemSpan{at, at});
    if (text[bracket] == '{') item.value = next_token(text, next_token(text, end_of_token(text, at)) + 1);
    item.end = end_of_value(text, item.value);
    at = next_token(text, item.end);
    if (text[at] != ',') break;
    item.comma = at;
    at = next_token(text, at + 1);
  }
  return items;
}

/// The space just before `at`, back to the end of the line before if it starts its line.
std::string_view space_before(std::string_view text, std::size_t at) {
  std::size_t first = text.find_last_not_of(" \t", at - 1) + 1;
  if (first > 0 && text[first - 1] == '\n') first -= first > 1 && text[first - 2] == '\r' ? 2 : 1;
  return text.substr(first, at - first);
}

/// Past a comment that ends the line from `at`, since it belongs to what comes before.
std::size_t past_remark(std::string_view text, std::size_t at) {
  const std::size_t next = text.find_first_not_of(" \t", at);
  return text.substr(next).starts_with("//") ? text.find_first_of("\r\n", next) : at;
}

/// Characters past ASCII, which can only be in a string, become escapes. Any encoding can then hold the text.
std::string in_ascii(std::string_view text) {
  std::string out;
  for (const char16_t unit :
       boost::nowide::utf::convert_string<char16_t>(text.data(), text.data() + text.size())) {
    out += unit < 0x80 ? std::string(1, static_cast<char>(unit))
                       : fmt::format("\\u{:04x}", static_cast<int>(unit));
  }
  return out;
}

/// Walks a file's bytes beside its decoded text. Decoding keeps each ASCII character and adds none, so in
/// every encoding the nth of the one is the nth of the other.
class EncodedText {
 public:
  EncodedText(std::string_view bytes, std::string_view text)
      : bytes_(bytes), text_(text), units_(units_of_text(bytes)), byte_(units_.mark_bytes) {}

  /// Of an ASCII character, no earlier than the last one asked for.
  std::size_t byte_of(std::size_t offset) {
    for (; offset_ < offset; ++offset_) {
      if (static_cast<unsigned char>(text_[offset_]) >= 0x80) continue;
      skip_to_ascii();
      byte_ += units_.width;
    }
    skip_to_ascii();
    return std::min(byte_, bytes_.size());
  }

  [[nodiscard]] std::string encoded(std::string_view ascii) const {
    std::string out(ascii.size() * units_.width, '\0');
    for (std::size_t i = 0; i < ascii.size(); ++i) out[i * units_.width + low_byte()] = ascii[i];
    return out;
  }

  [[nodiscard]] std::string_view line_ending() const {
    const std::size_t first = text_.find('\n');
    if (first == std::string::npos) return "\n";
    if (first > 0 && text_[first - 1] == '\r') return "\r\n";
    return bytes_[EncodedText(bytes_, text_).byte_of(first) + low_byte()] == '\r' ? "\r" : "\n";
  }

 private:
  [[nodiscard]] std::size_t low_byte() const { return units_.big_endian ? units_.width - 1 : 0; }

  void skip_to_ascii() {
    for (; byte_ + units_.width <= bytes_.size(); byte_ += units_.width) {
      bool is_ascii = true;
      for (std::size_t i = 0; i < units_.width; ++i) {
        is_ascii &= static_cast<unsigned char>(bytes_[byte_ + i]) < (i == low_byte() ? 0x80 : 1);
      }
      if (is_ascii) return;
    }
  }

  std::string_view bytes_;
  std::string_view text_;
  TextUnits units_;
  std::size_t byte_;
  std::size_t offset_ = 0;
};

std::string with_breaks_as(std::string_view line_break, std::string_view text) {
  std::string out;
  for (const char& c : text) out += c == '\n' ? line_break : std::string_view(&c, c == '\r' ? 0 : 1);
  return out;
}

std::string indented_for(std::string_view text, std::size_t at, std::string_view added) {
  if (added.find('\n') == std::string::npos) return std::string(added);
  const std::size_t line = text.rfind('\n', at) + 1;
  return with_breaks_as(fmt::format("\n{}", text.substr(line, text.find_first_not_of(" \t", line) - line)),
                        added);
}

}  // namespace

std::string json_quoted(std::string_view text) {
  std::string out = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') out += '\\';
    out += static_cast<unsigned char>(c) < ' ' ? fmt::format("\\u{:04x}", static_cast<int>(c))
                                               : std::string(1, c);
  }
  return out + '"';
}

std::string json_decimal(double value, double size) {
  if (!std::isfinite(value)) fail(ErrorCode::unsupported, "it would need a number that is not finite");
  constexpr int digits = 7;
  const double whole_digits = std::floor(std::log10(std::max({size, std::abs(value), 1e-20}))) + 1;
  std::string text = fmt::format("{:.{}f}", value, std::max(1, digits - static_cast<int>(whole_digits)));
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text == "-0" ? "0" : text;
}

JsonPatch::JsonPatch(std::string bytes)
    : bytes_(std::move(bytes)),
      text_(decode_text(bytes_)),
      document_(text_),
      is_spaced_(text_.find("\": ") != std::string::npos || text_.find("\" : ") != std::string::npos) {}

std::string_view JsonPatch::text_of(JsonValue value) const {
  const std::size_t first = start_of_value(text_, value);
  return std::string_view(text_).substr(first, end_of_value(text_, first) - first);
}

void JsonPatch::replace(JsonValue value, std::string_view text) {
  const std::string_view old = text_of(value);
  if (text == old) return;
  const std::size_t first = start_of_value(text_, value);
  splices_.push_back({first, first + old.size(), indented_for(text_, first, text)});
}

void JsonPatch::set(JsonValue object, std::string_view key, std::string_view text) {
  const std::optional<JsonValue> old = object.find(key);
  old ? replace(*old, text) : append(object, member(key, text));
}

JsonPatch::ListEdit& JsonPatch::edit_of(JsonValue container) {
  return lists_.try_emplace(container.offset(), ListEdit{container}).first->second;
}

void JsonPatch::insert(JsonValue container, std::size_t position, std::string text) {
  edit_of(container).inserted.emplace(position, std::move(text));
}

void JsonPatch::remove(JsonValue container, JsonValue item) {
  edit_of(container).removed.push_back(start_of_value(text_, item));
}

std::string JsonPatch::member(std::string_view key, std::string_view text) const {
  return fmt::format("{}:{}{}", json_quoted(key), is_spaced_ ? " " : "", text);
}

std::string JsonPatch::array(std::span<const std::string> items) const {
  return '[' + join(items, is_spaced_ ? ", " : ",") + ']';
}

std::string JsonPatch::object(std::span<const std::string> members) const {
  return '{' + join(members, is_spaced_ ? ", " : ",") + '}';
}

void JsonPatch::add_splices(const ListEdit& edit, std::vector<Splice>& splices) const {
  const std::size_t bracket = edit.container.offset();
  const std::vector<ItemSpan> items = item_spans(text_, bracket);
  std::vector<std::size_t> removed = edit.removed;
  std::ranges::sort(removed);
  const auto stays = [&](const ItemSpan& item) { return !std::ranges::binary_search(removed, item.value); };
  const bool ends_in_comma = !items.empty() && items.back().comma != std::string::npos;
  // Items still to come, each of which needs a comma before it.
  std::size_t left = std::ranges::count_if(items, stays) + edit.inserted.size();
  const auto needs_comma = [&] { return --left > 0 || ends_in_comma; };

  std::size_t at = bracket + 1;  // where an item inserted next would go
  bool is_first = true;
  for (std::size_t i = 0; i <= items.size(); ++i) {
    const std::size_t model = items.empty() ? bracket + 1 : items[std::min(i, items.size() - 1)].first;
    const std::string_view space = space_before(text_, model);
    const bool on_own_line = space.find('\n') != std::string::npos;
    for (auto [added, last] = edit.inserted.equal_range(i); added != last; ++added) {
      const bool is_bare = std::exchange(is_first, false) || !is_spaced_;
      const std::string_view gap = on_own_line ? space : is_bare ? "" : " ";
      // A comment runs to the end of its line.
      const bool follows_remark =
          !on_own_line && at > bracket + 1 && text_[at - 1] != ',' && at != items[i - 1].end;
      splices.push_back({at, at,
                         fmt::format("{}{}{}{}", follows_remark ? "\n" : "", gap,
                                     indented_for(text_, model, added->second), needs_comma() ? "," : "")});
    }
    if (i == items.size()) break;
    const ItemSpan& item = items[i];
    const bool has_comma = item.comma != std::string::npos;
    const bool keeps_comma = stays(item) && needs_comma();
    if (!stays(item)) {
      // The line break before it may be what ends a comment.
      const std::size_t after = has_comma ? item.comma + 1 : item.end;
      const bool ends_line =
          std::string_view("\r\n").find(text_[text_.find_first_not_of(" \t", after)]) != std::string::npos;
      splices.push_back({item.first - (ends_line || !on_own_line ? space.size() : 0), item.end, ""});
    }
    if (has_comma && !keeps_comma) splices.push_back({item.comma, item.comma + 1, ""});
    if (!has_comma && keeps_comma) splices.push_back({item.end, item.end, ","});
    is_first &= !stays(item);
    at = past_remark(text_, has_comma ? item.comma + 1 : item.end);
  }
}

std::string JsonPatch::bytes() const {
  std::vector<Splice> splices = splices_;
  for (const auto& [offset, edit] : lists_) add_splices(edit, splices);
  std::ranges::stable_sort(splices, {},
                           [](const Splice& splice) { return std::pair(splice.first, splice.end); });

  EncodedText file(bytes_, text_);
  const std::string_view line_ending = file.line_ending();
  std::string out;
  std::size_t copied = 0;
  std::size_t reached = 0;
  for (const Splice& splice : splices) {
    if (splice.first < reached) fail(ErrorCode::unsupported, "two of its edits are to the same text");
    out.append(bytes_, copied, file.byte_of(splice.first) - copied);
    out += file.encoded(with_breaks_as(line_ending, in_ascii(splice.text)));
    copied = file.byte_of(reached = splice.end);
  }
  return out.append(bytes_, copied);
}

}  // namespace riglint
