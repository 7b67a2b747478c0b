// Lines of a text report: a coloured label, and text after it that is wrapped to the reader's width.
// Every piece of a file's own text goes through here, and so through `printable`.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "report/facts.hpp"
#include "report/report.hpp"

namespace riglint {

/// The columns that a terminal gives it.
std::size_t display_width(std::string_view text);

/// Breaks printable text at spaces. Its first line starts at `column`, and the others are indented by `hang`.
/// A word is never broken, so that a path can be copied.
std::string wrapped(std::string_view text, std::size_t column, std::size_t hang, std::size_t width);

/// A CI runner takes a line that starts with :: or ## for a command.
std::string path_to_start_a_line(const std::string& path);

class TextLines {
 public:
  /// The column at which the text of every fact starts.
  static constexpr std::size_t fact_column = 13;

  explicit TextLines(const ReportOptions& options) : options_(options) {}

  /// The text goes on under its own start.
  void labelled(std::size_t indent, std::string_view label, Tone tone, std::string_view text);
  /// The text goes on four columns further in than the label.
  void heading(std::size_t indent, std::string_view label, Tone tone, std::string_view text);
  /// Its label stands against `fact_column`, moved in by `indent`.
  void fact(const Fact& fact, std::size_t indent = 0);
  /// Sentences with no label, one to a line of `text`.
  void sentences(std::string_view text);
  /// Lines of a program, which are not wrapped, and in which names are already escaped.
  void code(std::size_t indent, std::string_view text);
  void blank() { out_ += '\n'; }

  [[nodiscard]] const std::string& text() const { return out_; }

 private:
  void add(std::size_t indent, const Fact& line, std::size_t hang);

  const ReportOptions& options_;
  std::string out_;
};

}  // namespace riglint
