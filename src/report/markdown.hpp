// Markdown for a pull request or a job's summary. A sentence holds users' names at no known place, so any
// word that could be markup, a link or a mention goes in a code span, where GitHub and GitLab read none of
// those.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "report/facts.hpp"
#include "report/report.hpp"

namespace riglint::markdown {

/// For anywhere within a line.
std::string code(std::string_view text);
std::string words(std::string_view text);

/// What those two give, fit for a table.
std::string cell(const std::string& markdown);

/// A list with an item for each.
std::string list_of(std::span<const Fact> facts);

/// Says how much of a report fits a pull request's comment, unless it is verbose.
class Room {
 public:
  explicit Room(const ReportOptions& options) : is_endless_(options.verbose) {}

  /// Once one part has not fitted, no later one does.
  bool takes(std::size_t bytes);
  /// A paragraph on the parts that it did not take, which are each a `noun`; or nothing.
  [[nodiscard]] std::string left_out(std::string_view noun) const;

 private:
  bool is_endless_;
  std::size_t bytes_ = 0;
  std::size_t refused_ = 0;
};

/// A title, a paragraph for each line of `summary`, and the notices.
std::string opening(std::string_view command, std::string_view summary, std::span<const std::string> notices,
                    Room& room);

}  // namespace riglint::markdown
