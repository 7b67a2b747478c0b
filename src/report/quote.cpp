#include "report/quote.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "report/text_lines.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

constexpr std::string_view blanks = " \t\r";

bool starts_a_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) != 0x80; }

std::size_t indent_of(std::string_view line) { return std::min(line.find_first_not_of(blanks), line.size()); }

/// Where `name` stands as a whole word. A file on one line has it many times, and defines it after "name".
std::size_t find_name(std::string_view line, std::string_view name) {
  constexpr std::size_t key_reach = 8;  // as in `name": "`
  const auto is_in_a_word = [&](std::size_t at) {
    return at < line.size() &&
           (std::isalnum(static_cast<unsigned char>(line[at])) != 0 || line[at] == '_' || line[at] == '-');
  };
  std::size_t first = std::string_view::npos;
  for (std::size_t at = line.find(name); at != std::string_view::npos && !name.empty();
       at = line.find(name, at + 1)) {
    if (is_in_a_word(at - 1) || is_in_a_word(at + name.size())) continue;
    const std::string_view key = line.substr(0, at).substr(at - std::min(at, key_reach));
    const bool is_whole = line.substr(at + name.size()).starts_with('"');
    if (is_whole && key.ends_with('"') && key.find("name") != std::string_view::npos) return at;
    first = std::min(first, at);
  }
  return first;
}

QuotedLine split_at_name(int number, std::string_view line, std::string_view name) {
  line = line.substr(indent_of(line));
  line = line.substr(0, line.find_last_not_of(blanks) + 1);
  const std::size_t at = find_name(line, name);
  if (at == std::string_view::npos) return {.number = number, .after = line};
  return {number, line.substr(0, at), line.substr(at, name.size()), line.substr(at + name.size())};
}

std::string shown(std::string_view text) {
  std::string spaced(text);
  std::ranges::replace(spaced, '\t', ' ');
  return printable(spaced);
}

/// As much of one end of `text` as fits, with an ellipsis for the rest.
std::string end_that_fits(std::string_view text, std::size_t columns, bool keeps_start) {
  constexpr std::size_t most_bytes_a_column = 4;
  for (std::size_t bytes = std::min(text.size(), most_bytes_a_column * columns);; --bytes) {
    const std::size_t cut = keeps_start ? bytes : text.size() - bytes;
    if (bytes > 0 && cut < text.size() && !starts_a_character(text[cut])) continue;
    const std::string rest = bytes < text.size() ? "…" : "";
    std::string kept = keeps_start ? shown(text.substr(0, cut)) + rest : rest + shown(text.substr(cut));
    if (bytes == 0 || display_width(kept) <= columns) return kept;
  }
}

}  // namespace

const Quoter::Text& Quoter::text_of(const std::string& file) {
  constexpr std::size_t most_kept = 8;
  if (const auto found = texts_.find(file); found != texts_.end()) return found->second;
  if (texts_.size() == most_kept) texts_.clear();
  Text& text = texts_[file];
  text.whole = options_.read_text(file);
  for (std::string_view rest = text.whole; !rest.empty();) {
    text.lines.push_back(rest.substr(0, rest.find('\n')));
    rest.remove_prefix(std::min(text.lines.back().size() + 1, rest.size()));
  }
  return text;
}

Quote Quoter::quote(const Location& at, std::string_view name) {
  if (at.line <= 0 || !options_.read_text) return {};
  const std::vector<std::string_view>& lines = text_of(at.file).lines;
  if (std::cmp_greater(at.line, lines.size())) return {};
  const std::string_view line = lines[at.line - 1];
  const QuotedLine first = split_at_name(at.line, line, name);
  Quote quote{
      1 + indent_of(line) + static_cast<std::size_t>(std::ranges::count_if(first.before, starts_a_character)),
      {first}};
  for (std::size_t next = at.line;
       first.name.empty() && next < lines.size() && indent_of(lines[next]) > indent_of(line); ++next) {
    const QuotedLine inner = split_at_name(static_cast<int>(next) + 1, lines[next], name);
    if (inner.name.empty()) continue;
    quote.lines.push_back(inner);
    break;
  }
  return quote;
}

std::vector<Fact> quote_rows(const Quote& quote, std::size_t width) {
  std::vector<Fact> rows;
  for (const QuotedLine& line : quote.lines) {
    const std::string name = end_that_fits(line.name, width / 2, true);
    const std::size_t room = width - display_width(name);
    const std::size_t wanted_after = display_width(end_that_fits(line.after, room / 2, true));
    const std::string before = end_that_fits(line.before, room - wanted_after, false);
    rows.push_back(
        {.label = fmt::format("{} |", line.number),
         .literal = before + name + end_that_fits(line.after, room - display_width(before), true)});
    if (name.empty()) continue;
    rows.push_back(
        {.label = "|",
         .literal = std::string(display_width(before), ' ') + std::string(display_width(name), '^')});
  }
  return rows;
}

}  // namespace riglint
