#include "report/sparkline.hpp"

#include <algorithm>
#include <cmath>
#include <string_view>

namespace riglint {

std::string sparkline(std::span<const double> values) {
  constexpr std::string_view blocks[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  constexpr std::size_t most_columns = 60;
  if (values.empty()) return "";
  const auto [low, high] = std::ranges::minmax(values);
  // The full height is at least a tenth of the value, so that a wobble of 1% does not look like a fault.
  const double span = std::max(high - low, 0.1 * std::max(std::abs(low), std::abs(high)));
  const std::size_t width = std::min(most_columns, values.size());
  std::string line;
  for (std::size_t column = 0; column < width; ++column) {
    const std::size_t first = column * values.size() / width;
    const std::span<const double> frames =
        values.subspan(first, (column + 1) * values.size() / width - first);
    const double shown =
        std::ranges::max(frames, {}, [&](double value) { return std::abs(value - values[0]); });
    // From 0 to just under 8, with the middle of the range in the middle.
    const double height = span > 0 ? 3.9995 + 7.999 * (shown - (low + high) / 2) / span + 1e-9 : 0;
    line += blocks[height >= 0 && height < 8 ? static_cast<int>(height) : 0];
  }
  return line;
}

}  // namespace riglint
