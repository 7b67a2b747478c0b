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

/// The comments within a stretch of tokens, each after the space that keeps it apart from the last.
struct Comments {
  std::string text;
  bool needs_break = false;  // since the last runs to the end of its line
};

Comments comments_in(const TextPatch& file, std::size_t first, std::size_t end) {
  const std::string_view text = file.text();
  Comments found;
  for (std::size_t at = first; (at = text.find_first_not_of(" \t\r\n", at)) < end;) {
    if (text[at] != '/') {
      at = end_of_token(text, at);
      continue;
    }
    const bool starts_line = found.needs_break || space_before(text, at).find('\n') != std::string::npos;
    found.text += starts_line ? fmt::format("\n{}", file.indent_at(at)) : " ";
    found.needs_break = text[at + 1] == '/';
    const std::size_t past = found.needs_break ? text.find('\n', at) : text.find("*/", at + 2) + 2;
    found.text += text.substr(at, past - at - (text[past - 1] == '\r' ? 1 : 0));
    at = past;
  }
  return found;
}

/// Whether two values are arrays of one length, or objects with the same keys in the same order.
bool have_same_slots(std::string_view a, std::string_view b) {
  if (a.front() != b.front() || (a.front() != '[' && a.front() != '{')) return false;
  return std::ranges::equal(
      item_spans(a, 0), item_spans(b, 0), [&](const ItemSpan& in_a, const ItemSpan& in_b) {
        return a.front() == '[' ||
               b.substr(in_b.first)
                   .starts_with(a.substr(in_a.first, end_of_token(a, in_a.first) - in_a.first));
      });
}

/// New JSON as it lands on the line of `at`. Characters past ASCII, which can only be in a string, become
/// escapes, so that any encoding can hold them.
std::string placed_at(const TextPatch& file, std::size_t at, std::string_view json) {
  const char* const end = json.data() + json.size();
  const char* const first = std::find_if(json.data(), end, [](unsigned char byte) { return byte >= 0x80; });
  std::string text(json.data(), first);
  for (const char16_t unit : boost::nowide::utf::convert_string<char16_t>(first, end)) {
    unit < 0x80 ? text += static_cast<char>(unit) : text += fmt::format("\\u{:04x}", static_cast<int>(unit));
  }
  if (text.find('\n') == std::string::npos) return text;
  return with_breaks_as(fmt::format("\n{}", file.indent_at(at)), text);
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
    : file_(std::move(bytes)),
      text_(file_.text()),
      document_(text_),
      is_spaced_(text_.find("\": ") != std::string::npos || text_.find("\" : ") != std::string::npos) {}

std::string_view JsonPatch::text_of(JsonValue value) const {
  const std::size_t first = start_of_value(text_, value);
  return text_.substr(first, end_of_value(text_, first) - first);
}

void JsonPatch::replace(JsonValue value, std::string_view text) {
  replace_at(start_of_value(text_, value), text);
}

void JsonPatch::replace_at(std::size_t first, std::string_view text) {
  const std::size_t end = end_of_value(text_, first);
  const std::string_view old = text_.substr(first, end - first);
  if (text == old) return;
  Comments comments = comments_in(file_, first, end);
  if (!comments.text.empty() && have_same_slots(old, text)) {
    const std::vector<ItemSpan> items = item_spans(text, 0);
    auto item = items.begin();
    for (const ItemSpan& slot : item_spans(text_, first)) {
      replace_at(slot.value, text.substr(item->value, item->end - item->value));
      ++item;
    }
    return;
  }
  // With no items to go by, comments come last: inside the closing bracket, if there is one.
  if (comments.needs_break) comments.text += fmt::format("\n{}", file_.indent_at(first));
  std::string placed = placed_at(file_, first, text);
  placed.insert(placed.size() - (text.ends_with(']') || text.ends_with('}') ? 1 : 0), comments.text);
  file_.replace(first, end, std::move(placed));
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

void JsonPatch::add_splices(const ListEdit& edit, TextPatch& file) const {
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
      file.insert(at, fmt::format("{}{}{}{}", follows_remark ? "\n" : "", gap,
                                  placed_at(file, model, added->second), needs_comma() ? "," : ""));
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
      Comments comments = comments_in(file, item.first, item.end);
      if (comments.text.empty()) {
        file.remove(item.first - (ends_line || !on_own_line ? space.size() : 0), item.end);
      } else {
        const bool has_break = ends_line && after <= item.end + 1 && !edit.inserted.contains(i + 1);
        if (comments.needs_break && !has_break) {
          comments.text += fmt::format("\n{}", file.indent_at(item.first));
        }
        file.replace(item.first, item.end, comments.text.substr(comments.text.find('/')));
      }
    }
    if (has_comma && !keeps_comma) file.remove(item.comma, item.comma + 1);
    if (!has_comma && keeps_comma) file.insert(item.end, ",");
    is_first &= !stays(item);
    at = past_remark(text_, has_comma ? item.comma + 1 : item.end);
  }
}

std::string JsonPatch::bytes() const {
  TextPatch file = file_;
  for (const auto& [offset, edit] : lists_) add_splices(edit, file);
  return file.bytes();
}

}  // namespace riglint
