// A finding in a text file knows its line. The reports show that line, and point at the cause's name in it.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "report/facts.hpp"
#include "report/report.hpp"

namespace riglint {

struct QuotedLine {
  int number = 0;
  std::string_view before;  // less its indent
  std::string_view name;    // empty where the line does not have it
  std::string_view after;
};

struct Quote {
  std::size_t column = 1;  // in characters: of the name, or else of the line's first mark
  /// The line, and where it only opens a block, the line of that block that has the name.
  std::vector<QuotedLine> lines;
};

/// Reads each file once, and keeps only the last few. A quote is good until the next.
class Quoter {
 public:
  explicit Quoter(const ReportOptions& options) : options_(options) {}

  /// It has no lines where the file cannot be read, or has no such line.
  Quote quote(const Location& at, std::string_view name);

 private:
  struct Text {
    std::string whole;
    std::vector<std::string_view> lines;
  };
  const Text& text_of(const std::string& file);

  const ReportOptions& options_;
  std::map<std::string, Text> texts_;
};

/// The rows that show a quote in `width` columns, each with its line's number or a mark in place of a label.
std::vector<Fact> quote_rows(const Quote& quote, std::size_t width);

}  // namespace riglint
