#include "playback/drawing.hpp"

#include <algorithm>

namespace riglint {
namespace {

constexpr std::size_t most_pictures = 600;

}  // namespace

Outlines outlines_of(const PosedMesh& posed, const StageView& stage, Silhouette& silhouette) {
  return posed.empty() ? Outlines{} : stage.outlines(silhouette.contours(posed), posed.origin());
}

std::set<std::size_t> frames_to_draw(std::size_t frames, std::set<std::size_t> wanted,
                                     std::vector<IndexRange> named, std::size_t room) {
  room = std::clamp<std::size_t>(room, 2, most_pictures);
  const auto spread = [&](const IndexRange& range, std::size_t most) {
    const std::size_t steps = std::min(range.second - range.first, std::max<std::size_t>(most, 2) - 1);
    for (std::size_t i = 0; i <= steps; ++i) {
      wanted.insert(std::min(range.first + i * (range.second - range.first) / std::max<std::size_t>(steps, 1),
                             frames - 1));
    }
  };
  const IndexRange whole{0, frames - 1};
  if (frames <= room) {
    spread(whole, frames);
    return wanted;
  }
  const std::size_t least_spread = room / 6;  // so that the rest of the clip still plays
  std::ranges::stable_sort(named, {}, [](const IndexRange& range) { return range.second - range.first; });
  for (std::size_t i = 0; i < named.size() && wanted.size() + least_spread < room; ++i) {
    spread(named[i], (room - least_spread - wanted.size()) / (named.size() - i));
  }
  spread(whole, room - std::min(room, wanted.size()));
  return wanted;
}

}  // namespace riglint
