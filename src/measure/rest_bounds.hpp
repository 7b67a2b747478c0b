// Sizes are read from the rest pose. But a part may be switched off there, by scale, opacity or a swap, and
// it then counts only where there is nothing else to go by.
#pragma once

#include <array>

#include "measure/snapshot.hpp"

namespace riglint {

class RestBounds {
 public:
  explicit RestBounds(const RigFacts& facts);

  /// Empty where no way of showing the parts gives them a size.
  Box of(const PartList& parts);
  /// Whether the file shows any of them.
  bool shows(const PartList& parts) { return showings_[0].bounds(parts).size() > 0; }
  [[nodiscard]] const Pose& pose() const { return showings_[0].pose(); }

 private:
  Player player_;
  std::array<Snapshot, 2> showings_;  // as the file shows it, and with all switched on
};

}  // namespace riglint
