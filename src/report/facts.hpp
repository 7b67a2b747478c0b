// A finding as a person reads it: a headline, and then a fact to a line. The text, the Markdown and the pages
// only lay these out.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "checks/finding.hpp"

namespace riglint {

/// What a label's colour says.
enum class Tone : std::uint8_t { plain, title, bad, doubtful, note, good };

Tone tone_of(Severity severity);

/// The label of the fact that gives a place.
constexpr std::string_view arrow_label = "-->";

struct Fact {
  std::string label;  // "worst:"; empty for an item of the list that the fact before it opens
  std::string text;
  Tone tone = Tone::plain;
  /// A path or a command, which comes before the text and must stay whole.
  std::string literal;
};

/// "error[shear]:".
std::string head_label(Severity severity, std::string_view check);

/// Its details, and the other nodes that it touches.
std::vector<Fact> facts_of(const Finding& finding);

}  // namespace riglint
