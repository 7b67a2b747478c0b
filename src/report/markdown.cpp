#include "report/markdown.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <functional>
#include <sstream>

#include "support/text.hpp"

namespace riglint::markdown {
namespace {

bool is_letter(char c) {
  return static_cast<unsigned char>(c) >= 0x80 || std::isalnum(static_cast<unsigned char>(c)) != 0;
}

/// Only what is known to mean nothing passes: every forge has links and mentions of its own.
bool is_plain(std::string_view word) {
  const std::string lower = ascii_lower(word);
  if (lower.find("www.") != std::string::npos || lower.find("gh-") != std::string::npos) return false;
  for (std::size_t i = 0; i < word.size(); ++i) {
    const bool after_letter = i > 0 && is_letter(word[i - 1]);
    const bool before_letter = i + 1 < word.size() && is_letter(word[i + 1]);
    const bool is_harmless =
        is_letter(word[i]) || std::string_view(".,;'\"()/=-").find(word[i]) != std::string_view::npos ||
        (word[i] == '_' && after_letter && before_letter) ||
        (word[i] == '%' && after_letter && !before_letter) || (word[i] == ':' && i + 1 == word.size());
    if (!is_harmless) return false;
  }
  return true;
}

/// Of printable text.
std::string span_of(const std::string& text) {
  if (text.empty()) return "";
  std::size_t longest_run = 0;
  std::size_t run = 0;
  for (const char c : text) longest_run = std::max(longest_run, run = c == '`' ? run + 1 : 0);
  const std::string fence(longest_run + 1, '`');
  const std::string_view pad = longest_run > 0 ? " " : "";
  return fmt::format("{0}{1}{2}{1}{0}", fence, pad, text);
}

template <typename Word>
std::string each_between(const std::string& text, char separator, std::string_view joint, Word word) {
  std::vector<std::string> pieces;
  std::istringstream stream(text + separator);
  for (std::string piece; std::getline(stream, piece, separator);) pieces.push_back(word(piece));
  return join(pieces, joint);
}

}  // namespace

std::string code(std::string_view text) { return span_of(printable(text)); }

std::string words(std::string_view text) {
  return each_between(printable(text), ' ', " ", [](const std::string& word) {
    if (is_plain(word)) return word;
    // The sentence's own brackets and stops stay outside.
    const std::size_t first = word.find_first_not_of('(');
    const std::size_t end = std::max(first, word.find_last_not_of("),.;:")) + 1;
    return word.substr(0, first) + span_of(word.substr(first, end - first)) + word.substr(end);
  });
}

std::string cell(const std::string& markdown) { return each_between(markdown, '|', "\\|", std::identity()); }

std::string list_of(std::span<const Fact> facts) {
  std::string out;
  for (const Fact& fact : facts) {
    out += fact.label.empty() ? "  - "
                              : fmt::format("- **{}** ", fact.label == arrow_label ? "in:" : fact.label);
    out += code(fact.literal) + words(fact.text) + '\n';
  }
  return out;
}

bool Room::takes(std::size_t bytes) {
  constexpr std::size_t most_bytes = 60'000;  // GitHub takes 65,536 characters
  bytes_ += bytes;
  if (is_endless_ || bytes_ <= most_bytes) return true;
  ++refused_;
  return false;
}

std::string Room::left_out(std::string_view noun) const {
  if (refused_ == 0) return "";
  return fmt::format("\nTo fit a comment, this leaves out {}. With `--verbose` it has all.\n",
                     counted(refused_, fmt::format("more {}", noun)));
}

std::string opening(std::string_view command, std::string_view summary, std::span<const std::string> notices,
                    Room& room) {
  constexpr std::size_t most_notices = 20;
  std::string out =
      fmt::format("## {}\n\n{}\n", command, each_between(std::string(summary), '\n', "\n\n", words));
  for (const std::string& notice : notices.first(std::min(notices.size(), most_notices))) {
    out += fmt::format("\n**note:** {}\n", words(notice));
  }
  if (notices.size() > most_notices) {
    out += fmt::format("\nAnd {}.\n", counted(notices.size() - most_notices, "more note"));
  }
  room.takes(out.size());
  return out;
}

}  // namespace riglint::markdown
