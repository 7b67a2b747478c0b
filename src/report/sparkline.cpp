#include "report/sparkline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string_view>

#include "checks/registry.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

Fact sparkline_fact(const std::string& label, std::span<const double> values, std::size_t columns) {
  const auto [low, high] = std::ranges::minmax(values);
  const std::string range = rounded(low) == rounded(high)
                                ? rounded(low)
                                : fmt::format("min {}, max {}", rounded(low), rounded(high));
  return {.label = label + ":",
          .literal = sparkline(values, columns - std::min(columns - 1, range.size() + 1)) + ' ' + range};
}

}  // namespace

std::string sparkline(std::span<const double> values, std::size_t columns) {
  constexpr std::string_view blocks[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  constexpr std::size_t most_columns = 60;
  if (values.empty()) return "";
  const auto [low, high] = std::ranges::minmax(values);
  // The full height is at least a tenth of the value, so that a wobble of 1% does not look like a fault.
  const double span = std::max(high - low, 0.1 * std::max(std::abs(low), std::abs(high)));
  const std::size_t width = std::min({most_columns, columns, values.size()});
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

std::vector<Fact> curve_facts(const CheckCurve& curve, const Curves& curves, bool every_view,
                              std::size_t columns) {
  const std::vector<std::string> keys = keys_of(curve);
  if (!std::ranges::all_of(keys, [&](const std::string& key) { return curves.contains(key); })) return {};
  const std::string label = fmt::format("{}{}", curve.label, curve.unit == "degrees" ? ", degrees" : "");
  if (!curve.per_view) return {sparkline_fact(label, curves.at(keys[0]), columns)};
  const auto change = [&](const std::string& key) {
    const auto [low, high] = std::ranges::minmax(curves.at(key));
    return std::pair(high - low, high);
  };
  const std::string& liveliest = *std::ranges::max_element(keys, {}, change);
  std::vector<Fact> facts;
  for (std::size_t view = 0; view < keys.size(); ++view) {
    if (every_view ? change(keys[view]).second > 0 : keys[view] == liveliest) {
      facts.push_back(
          sparkline_fact(fmt::format("{} {}", label, view_names[view]), curves.at(keys[view]), columns));
    }
  }
  return facts;
}

}  // namespace riglint
