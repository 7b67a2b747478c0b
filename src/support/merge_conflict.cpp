#include "support/merge_conflict.hpp"

#include <algorithm>
#include <array>

#include "support/error.hpp"

namespace riglint {

bool starts_with_conflict_marker(std::string_view text) {
  // Any one of them counts, since a hasty merge by hand leaves some behind.
  constexpr std::array<std::string_view, 7> markers{"<<<<<<<",       "|||||||",     "=======",   ">>>>>>>",
                                                    ">>>> ORIGINAL", "==== THEIRS", "==== YOURS"};
  return std::ranges::any_of(markers, [&](std::string_view marker) { return text.starts_with(marker); });
}

void refuse_merge_conflict(std::string_view text) {
  for (std::size_t line = 1; !text.empty(); ++line) {
    if (starts_with_conflict_marker(text)) {
      fail(ErrorCode::malformed, "line {}: an unresolved merge conflict; resolve it, or take one side whole",
           line);
    }
    text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  }
}

}  // namespace riglint
