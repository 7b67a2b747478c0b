#include "formats/unity/yaml.hpp"

#include <yaml.h>

#include <algorithm>
#include <charconv>
#include <new>
#include <optional>

#include "support/capacity.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/merge_conflict.hpp"

namespace riglint::unity {
namespace {

using Entry = Yaml::Entry;

std::size_t byte_order_mark_size(std::string_view text) { return text.starts_with("\xEF\xBB\xBF") ? 3 : 0; }

/// Reads a number from the start of `text`, and moves past it.
template <typename Number>
bool take_number(std::string_view& text, Number& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(end - text.data());
  return error == std::errc();
}

template <typename Number>
Number number_in(const Yaml& value, Number otherwise, std::string_view wanted) {
  std::string_view rest = value.text();
  if (rest.empty() || (take_number(rest, otherwise) && rest.empty())) return otherwise;
  fail(ErrorCode::malformed, "line {}: {} is \"{:.40}\", which is not {}", value.line(),
       value.key().empty() ? "a value" : value.key(), value.text(), wanted);
}

/// libyaml's events, one at a time.
class YamlEvents {
 public:
  YamlEvents(std::string_view text, int line) : text_(text), line_(line) {
    if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
    yaml_parser_set_encoding(&parser_, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(text.data()), text.size());
  }
  YamlEvents(const YamlEvents&) = delete;
  YamlEvents& operator=(const YamlEvents&) = delete;
  ~YamlEvents() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  const yaml_event_t& next() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) != 0) return event_;
    if (parser_.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
    const int line =
        parser_.error == YAML_READER_ERROR
            ? line_ + static_cast<int>(std::ranges::count(text_.substr(0, parser_.problem_offset), '\n'))
            : line_of(parser_.problem_mark);
    fail(ErrorCode::malformed, "line {}: not valid YAML: {}", line, parser_.problem);
  }

  [[nodiscard]] int line_of(const yaml_mark_t& mark) const { return line_ + static_cast<int>(mark.line); }

  /// libyaml counts characters. Marks come nearly in order, so each is found from the last.
  std::size_t offset_of(const yaml_mark_t& mark) {
    const auto is_inside_character = [&] {
      return offset_ < text_.size() && (text_[offset_] & 0xC0) == 0x80;
    };
    for (; characters_ < mark.index && offset_ < text_.size(); ++characters_) {
      for (++offset_; is_inside_character();) ++offset_;
    }
    for (; characters_ > mark.index; --characters_) {
      for (--offset_; offset_ > 0 && is_inside_character();) --offset_;
    }
    return offset_;
  }

 private:
  std::string_view text_;
  int line_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  std::size_t characters_ = 0;
  std::size_t offset_ = 0;
};

/// All but its key, and a collection's end.
Entry entry_of(const yaml_event_t& event) {
  Entry entry;
  if (event.type == YAML_SCALAR_EVENT) {
    entry.text.assign(reinterpret_cast<const char*>(event.data.scalar.value), event.data.scalar.length);
  } else if (event.type == YAML_SEQUENCE_START_EVENT) {
    entry.kind = Entry::Kind::list;
    entry.is_flow = event.data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
  } else if (event.type == YAML_MAPPING_START_EVENT) {
    entry.kind = Entry::Kind::map;
    entry.is_flow = event.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
  }
  return entry;
}

constexpr std::string_view object_mark = "--- !u!";

/// From "--- !u!4 &123 stripped".
ObjectText object_headed(std::string_view header, int line) {
  ObjectText object{.line = line};
  header.remove_prefix(object_mark.size());
  bool is_sound = take_number(header, object.class_id) && header.starts_with(" &");
  if (is_sound) {
    header.remove_prefix(2);
    is_sound = take_number(header, object.id);
  }
  if (!is_sound) {
    fail(ErrorCode::malformed, "line {}: an object must start with \"--- !u!CLASS &FILEID\"", line);
  }
  object.is_stripped = header.starts_with(" stripped");
  return object;
}

}  // namespace

const Entry Yaml::absent{};

Yaml Yaml::operator[](std::string_view key) const {
  if (!is_map()) return {};
  for (const Entry* at = entry_ + 1; at <= entry_ + entry_->descendants; at += at->descendants + 1) {
    if (at->key == key) return Yaml(at);
  }
  return {};
}

Yaml Yaml::either(std::string_view key, std::string_view old_key) const {
  const Yaml found = (*this)[key];
  return found ? found : (*this)[old_key];
}

std::vector<Yaml> Yaml::items() const {
  std::vector<Yaml> items;
  for (const Entry* at = entry_ + 1; at <= entry_ + entry_->descendants; at += at->descendants + 1) {
    items.emplace_back(at);
  }
  return items;
}

Yaml Yaml::item(std::size_t index) const {
  for (const Entry* at = entry_ + 1; at <= entry_ + entry_->descendants; at += at->descendants + 1) {
    if (index-- == 0) return Yaml(at);
  }
  return {};
}

double Yaml::number(double otherwise) const { return number_in(*this, otherwise, "a number"); }

std::int64_t Yaml::integer(std::int64_t otherwise) const {
  return number_in(*this, otherwise, "a whole number");
}

YamlTree::YamlTree(std::string_view text, std::size_t first, int line) {
  if (text.empty()) return;
  first += byte_order_mark_size(text);
  YamlEvents events(text.substr(byte_order_mark_size(text)), line);
  std::vector<std::size_t> open;
  std::optional<Entry> key;
  std::size_t last_end = first;
  do {
    const yaml_event_t& event = events.next();
    if (event.type == YAML_STREAM_END_EVENT) return;
    if (event.type == YAML_STREAM_START_EVENT || event.type == YAML_DOCUMENT_START_EVENT) continue;
    if (event.type == YAML_SEQUENCE_END_EVENT || event.type == YAML_MAPPING_END_EVENT) {
      Entry& closed = entries_[open.back()];
      // libyaml ends a block where the next thing starts.
      if (closed.is_flow) last_end = first + events.offset_of(event.end_mark);
      closed.end = last_end;
      closed.descendants = entries_.size() - open.back() - 1;
      open.pop_back();
      continue;
    }
    Entry entry = entry_of(event);
    entry.line = events.line_of(event.start_mark);
    entry.key_first = entry.first = first + events.offset_of(event.start_mark);
    entry.end = last_end = first + events.offset_of(event.end_mark);
    if (key) {
      entry.key = std::move(key->text);
      entry.key_first = key->first;
      entry.line = key->line;
      key.reset();
    } else if (!open.empty() && entries_[open.back()].kind == Entry::Kind::map) {
      if (entry.kind != Entry::Kind::scalar) {
        fail(ErrorCode::malformed, "line {}: a key is not text", entry.line);
      }
      key = std::move(entry);
      continue;
    }
    if (entry.kind != Entry::Kind::scalar) open.push_back(entries_.size());
    if (open.size() > capacity::nesting.most) {
      capacity::require(static_cast<double>(open.size()), capacity::nesting,
                        fmt::format("line {}", entry.line));
    }
    entries_.push_back(std::move(entry));
  } while (entries_.empty() || !open.empty());
}

std::string yaml_quoted(std::string_view name) {
  std::string quoted = "\"";
  for (const char c : name) {
    const bool is_plain = c != '"' && c != '\\' && c != 0x7F && (c & 0xE0) != 0;
    quoted += is_plain ? std::string(1, c) : fmt::format("\\x{:02X}", static_cast<int>(c));
  }
  return quoted + '"';
}

bool is_text_asset(std::string_view head) {
  return head.substr(byte_order_mark_size(head)).starts_with("%YAML");
}

std::vector<ObjectText> cut_objects(std::string_view text) {
  if (!is_text_asset(text)) {
    refuse_lfs_pointer(text);
    if (text.substr(0, 64).find('\0') != std::string_view::npos) {
      fail(ErrorCode::unsupported,
           "it is in Unity's binary form; in Project Settings > Editor, set Asset Serialization to Force "
           "Text");
    }
    refuse_merge_conflict(text);
    fail(ErrorCode::malformed, "{}",
         text.empty() ? "the file is empty" : "line 1: a Unity asset starts with %YAML");
  }
  if (const std::size_t stray = text.find("\r--- !u!"); stray != std::string_view::npos) {
    fail(ErrorCode::malformed, "line {}: it ends in CR alone; save the file with LF or CRLF line endings",
         std::ranges::count(text.substr(0, stray), '\n') + 1);
  }
  std::vector<ObjectText> objects;
  const auto end_body = [&](std::size_t end) {
    if (!objects.empty()) objects.back().body = text.substr(objects.back().first, end - objects.back().first);
  };
  int line = 1;
  for (std::size_t at = 0; at < text.size(); ++line) {
    const std::size_t next = std::min(text.find('\n', at), text.size() - 1) + 1;
    if (text[at] != ' ') {
      const std::string_view start = text.substr(at, next - at);
      if (starts_with_conflict_marker(start)) refuse_merge_conflict(text);
      if (start.starts_with(object_mark)) {
        end_body(at);
        objects.push_back(object_headed(start, line));
        objects.back().first = next;
      }
    }
    at = next;
  }
  end_body(text.size());
  return objects;
}

}  // namespace riglint::unity
