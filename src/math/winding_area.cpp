#include "math/winding_area.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "math/simd.hpp"

namespace riglint {
namespace {

/// Lines are tilted off the axes, so that the sides of boxes do not fall between them. A shear keeps area.
constexpr float tilt = 0.3719F;
constexpr int first_lines = 128;
constexpr int most_lines = 1 << 15;
constexpr std::size_t most_crossings = std::size_t{1} << 22;
/// The promised 0.5% is then four deviations away.
constexpr double allowed_deviation = 0.00125;
/// The winding number's integral is known exactly, so an estimate that misses it has stepped over a thin
/// part.
constexpr double allowed_miss = 0.002;

/// A crossing's place takes 23 bits, which leaves 8 for its position in the line, to break ties.
constexpr float x_steps = (1 << 23) - 1;
constexpr std::size_t most_unsorted = 256;
constexpr int lanes = 16;

/// The covered length of one line. Each crossing learns the winding number to its left by comparing itself
/// with all the others, many at a time: for the few dozen crossings of a usual line that beats any sort.
RIGLINT_CPU_DISPATCH std::int64_t covered_length_unsorted(const std::int32_t* xs, const std::int32_t* weights,
                                                          int count) {
  std::int32_t keys[most_unsorted];
  for (int first = 0; first < count; first += lanes) {
    for (int i = 0; i < lanes; ++i) keys[first + i] = xs[first + i] << 8 | (first + i);
  }
  // Loops of a fixed length, which the compiler turns into vectors of whatever width the processor has.
  std::int32_t lengths[lanes]{};
  for (int first = 0; first < count; first += lanes) {
    std::int32_t left[lanes]{};
    for (int j = 0; j < count; ++j) {
#pragma GCC unroll 4
      for (int i = 0; i < lanes; ++i) left[i] += weights[j] & -static_cast<int>(keys[first + i] > keys[j]);
    }
    for (int i = 0; i < lanes; ++i) {
      const int x = xs[first + i] & -static_cast<int>(first + i < count);
      lengths[i] += (left[i] > 0 ? x : 0) - (left[i] + weights[first + i] > 0 ? x : 0);
    }
  }
  std::int32_t sum = 0;
  for (const std::int32_t length : lengths) sum += length;
  return sum;
}

/// Slides parts together across the heights that no edge reaches, so that far-apart parts waste no lines.
/// Returns the new top.
float close_gaps(std::span<ContourEdge> edges) {
  std::ranges::sort(edges, {}, &ContourEdge::y0);
  float reached = edges.front().y0;
  double shift = 0;
  for (ContourEdge& edge : edges) {
    if (edge.y0 > reached) shift += static_cast<double>(edge.y0) - reached;
    reached = std::max(reached, edge.y1);
    edge.y0 = static_cast<float>(edge.y0 - shift);
    edge.y1 = static_cast<float>(edge.y1 - shift);
  }
  return static_cast<float>(reached - shift);
}

}  // namespace

double WindingArea::operator()(std::span<ContourEdge> edges) {
  constexpr float far = std::numeric_limits<float>::max();
  Bounds bounds{far, -far, far, -far};
  double winding_integral = 0;
  for (ContourEdge& edge : edges) {
    // Not const, or clang would take the two sides of the choice below for different types.
    Float4 ends{edge.x0, edge.y0 + tilt * edge.x0, edge.x1, edge.y1 + tilt * edge.x1};
    winding_integral +=
        (static_cast<double>(ends[0]) + ends[2]) * (static_cast<double>(ends[3]) - ends[1]) * edge.weight;
    // From here on each edge runs upwards, and its weight is what it adds to the winding number on its right.
    const Int4 rises = Int4{} - static_cast<int>(ends[3] > ends[1]);
    const Float4 upwards = rises ? ends : __builtin_shufflevector(ends, ends, 2, 3, 0, 1);
    edge = {upwards[0], upwards[1], upwards[2], upwards[3], (edge.weight ^ rises[0]) - rises[0]};
    bounds = {std::min(bounds.left, ends[0]), std::max(bounds.right, ends[0]),
              std::min(bounds.bottom, upwards[1]), std::max(bounds.top, upwards[3])};
    bounds.left = std::min(bounds.left, ends[2]);
    bounds.right = std::max(bounds.right, ends[2]);
  }
  winding_integral /= 2;
  const auto measurable = [](float extent) { return extent > 1e-25F && extent < 1e30F; };
  if (!(winding_integral > 0 && measurable(bounds.right - bounds.left) &&
        measurable(bounds.top - bounds.bottom))) {
    return 0;
  }

  // A plain shape is cheap to cut finely, and its area is what people check by hand.
  int lines = edges.size() < 200 ? 4 * first_lines : first_lines;
  for (int round = 0;; ++round) {
    const Estimate estimate = scan(edges, bounds, lines);
    const double excess = std::max(estimate.deviation / (allowed_deviation * estimate.area + 1e-300),
                                   std::abs(estimate.winding_integral / winding_integral - 1) / allowed_miss);
    // Seen edge-on, a flat part's area is rounding noise, which more lines would never settle.
    const double box = static_cast<double>(bounds.right - bounds.left) * (bounds.top - bounds.bottom);
    const bool is_noise = round > 0 && winding_integral < 1e-6 * box;
    if (excess <= 1 || is_noise || lines >= most_lines || line_ends_.back() > most_crossings) {
      return std::min(estimate.area, winding_integral);
    }
    if (round == 0 && excess > 4) bounds.top = close_gaps(edges);
    if (!measurable(bounds.top - bounds.bottom)) return 0;
    lines = std::min(most_lines, static_cast<int>(lines * std::clamp(1.25 * excess, 1.5, 6.0)) | 1);
  }
}

void WindingArea::cut(std::span<const ContourEdge> edges, const Bounds& bounds, int lines) {
  // Line i lies at i + 1/2, and an edge crosses those from its lower end up to, but not at, its upper end.
  const float lines_per_unit = static_cast<float>(lines) / (bounds.top - bounds.bottom);
  const float steps_per_unit = x_steps / (bounds.right - bounds.left);
  const auto line_above = [&](float y) {
    const float place = (y - bounds.bottom) * lines_per_unit + 0.5F;  // never negative
    return std::min(static_cast<int>(place), lines);
  };

  // Edges are listed by how many lines they cross, so that the processor can foresee the loop below.
  line_ends_.assign(lines + 1, 0);
  std::array<Span*, span_classes> list_ends{};
  for (std::size_t c = 0; c < span_classes; ++c) {
    if (spans_[c].size() < edges.size()) spans_[c].resize(edges.size());
    list_ends[c] = spans_[c].data();
  }
  for (const ContourEdge& edge : edges) {
    const Span span{&edge, line_above(edge.y0), line_above(edge.y1)};
    *list_ends[std::min<std::size_t>(span.end - span.first, span_classes - 1)]++ = span;
    ++line_ends_[span.first];
    --line_ends_[span.end];
  }
  // Turn the changes in count into where each line starts; filling the line moves that to its end.
  std::uint32_t count = 0;
  std::uint32_t total = 0;
  for (std::uint32_t& entry : line_ends_) {
    count += entry;
    entry = total;
    total += count;
  }
  if (crossing_xs_.size() < total + lanes) {
    crossing_xs_.resize(total + lanes);
    crossing_weights_.resize(total + lanes);
  }

  for (std::size_t c = 1; c < span_classes; ++c) {
    for (const Span span : std::span(spans_[c].data(), list_ends[c])) {
      const ContourEdge edge = *span.edge;
      const float x0 = (edge.x0 - bounds.left) * steps_per_unit;
      const float y0 = (edge.y0 - bounds.bottom) * lines_per_unit - 0.5F;
      const float slope =
          (edge.x1 - edge.x0) * steps_per_unit / std::max((edge.y1 - edge.y0) * lines_per_unit, 1e-6F);
      for (int line = span.first; line < span.end; ++line) {
        const std::uint32_t slot = line_ends_[line]++;
        const float x = x0 + slope * (static_cast<float>(line) - y0);
        crossing_xs_[slot] = static_cast<int>(std::min(x_steps, std::max(0.0F, x)));
        crossing_weights_[slot] = edge.weight;
      }
    }
  }
}

std::int64_t WindingArea::covered_length(std::size_t first, std::size_t count) {
  if (count <= most_unsorted) {
    return covered_length_unsorted(&crossing_xs_[first], &crossing_weights_[first], static_cast<int>(count));
  }
  sorted_.resize(count);
  for (std::size_t i = 0; i < count; ++i) {
    sorted_[i] = std::int64_t{crossing_xs_[first + i]} << 32 |
                 static_cast<std::uint32_t>(crossing_weights_[first + i]);
  }
  std::ranges::sort(sorted_);
  std::int64_t length = 0;
  std::int32_t winding = 0;
  for (std::size_t i = 0; i + 1 < count; ++i) {
    winding += static_cast<std::int32_t>(sorted_[i]);
    length += winding > 0 ? (sorted_[i + 1] >> 32) - (sorted_[i] >> 32) : 0;
  }
  return length;
}

WindingArea::Estimate WindingArea::scan(std::span<const ContourEdge> edges, const Bounds& bounds, int lines) {
  cut(edges, bounds, lines);
  double covered = 0;
  double roughness = 0;
  double last = 0;
  double before_last = 0;
  for (int line = 0; line < lines + 2; ++line) {
    const std::size_t first = line == 0 || line >= lines ? 0 : line_ends_[line - 1];
    const double length =
        line < lines ? static_cast<double>(covered_length(first, line_ends_[line] - first)) : 0;
    const double bend = length - 2 * last + before_last;
    covered += length;
    roughness += bend * bend;
    before_last = last;
    last = length;
  }
  std::int64_t wound = 0;
  for (std::size_t i = 0, total = line_ends_.back(); i < total; ++i) {
    wound -= crossing_xs_[i] * crossing_weights_[i];
  }

  // A jump J in length between two lines adds J^2/12 to the variance, and 2 J^2 to the squared second
  // differences.
  const double cell =
      static_cast<double>(bounds.right - bounds.left) / x_steps * (bounds.top - bounds.bottom) / lines;
  return {covered * cell, std::sqrt(roughness / 24) * cell, static_cast<double>(wound) * cell};
}

}  // namespace riglint
