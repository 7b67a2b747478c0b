#include "report/text_lines.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace riglint {
namespace {

/// Takes what comes before the next `separator` off the front of `text`.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

std::string colored(std::string_view text, Tone tone) {
  constexpr std::string_view codes[] = {"2", "1", "1;31", "1;33", "36", "32"};  // in the order of `Tone`
  return fmt::format("\x1b[{}m{}\x1b[0m", codes[static_cast<std::size_t>(tone)], text);
}

}  // namespace

std::size_t display_width(std::string_view text) {
  // fmt pads by columns, and counts two for a wide character. None has more columns than bytes.
  return 2 * text.size() - fmt::formatted_size("{:{}}", text, text.size());
}

std::string wrapped(std::string_view text, std::size_t column, std::size_t hang, std::size_t width) {
  std::string out;
  for (bool is_first = true; !text.empty(); is_first = false) {
    const std::string_view word = take_until(text, ' ');
    const std::size_t columns = display_width(word);
    // A CI runner takes :: after any white space for a command, so such a word stays on the line before.
    const bool may_start_a_line = !word.empty() && word.find("::") == std::string_view::npos;
    if (!is_first && may_start_a_line && column > hang && column + 1 + columns > width) {
      out += '\n' + std::string(hang, ' ');
      column = hang;
    } else if (!is_first) {
      out += ' ';
      ++column;
    }
    out += word;
    column += columns;
  }
  return out;
}

std::string path_to_start_a_line(const std::string& path) {
  return path.find_first_of(" :#") == 0 ? "./" + path : path;
}

void TextLines::add(std::size_t indent, const Fact& line, std::size_t hang) {
  const std::string label = printable(line.label);
  const std::string literal = printable(line.literal);
  out_.append(indent, ' ').append(options_.color && !label.empty() ? colored(label, line.tone) : label);
  if (!literal.empty() || !line.text.empty()) {
    const std::size_t column = indent + display_width(label) + 1 + display_width(literal);
    out_ += ' ' + literal + wrapped(printable(line.text), column, hang, options_.width);
  }
  out_ += '\n';
}

void TextLines::labelled(std::size_t indent, std::string_view label, Tone tone, std::string_view text) {
  add(indent, {.label = std::string(label), .text = std::string(text), .tone = tone},
      indent + display_width(label) + 1);
}

void TextLines::heading(std::size_t indent, std::string_view label, Tone tone, std::string_view text) {
  add(indent, {.label = std::string(label), .text = std::string(text), .tone = tone}, indent + 4);
}

void TextLines::fact(const Fact& fact, std::size_t indent) {
  const std::size_t label_end = indent + fact_column - 1;
  Fact line = fact;
  if (line.label.empty()) line.label = "-";  // so that no item of a list is taken for an entry
  add(label_end - std::min(label_end, display_width(line.label)), line, indent + fact_column);
}

void TextLines::code(std::size_t indent, std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = take_until(text, '\n');
    out_.append(line.empty() ? 0 : indent, ' ').append(line) += '\n';
  }
}

void TextLines::sentences(std::string_view text) {
  while (!text.empty()) out_ += wrapped(printable(take_until(text, '\n')), 0, 2, options_.width) + '\n';
}

}  // namespace riglint
