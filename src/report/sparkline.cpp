#include "report/sparkline.hpp"

#include <algorithm>
#include <cmath>
#include <string_view>

namespace riglint {

std::string sparkline(std::span<const double> values, std::size_t width) {
  constexpr std::string_view blocks[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  if (values.empty()) return "";
  const auto [low, high] = std::ranges::minmax(values);
  // Areas are only good to half a percent, so less than that is drawn as level.
  const bool level = high - low <= 0.005 * std::max(std::abs(low), std::abs(high));
  width = std::min(width, values.size());
  std::string line;
  for (std::size_t column = 0; column < width; ++column) {
    const std::size_t first = column * values.size() / width;
    const std::span<const double> frames =
        values.subspan(first, (column + 1) * values.size() / width - first);
    const double shown =
        std::ranges::max(frames, {}, [&](double value) { return std::abs(value - values[0]); });
    const double height = level ? (high == 0 ? 0 : 3) : 7.999 * (shown - low) / (high - low);
    line += blocks[height >= 0 && height < 8 ? static_cast<int>(height) : 0];
  }
  return line;
}

}  // namespace riglint
