#include "playback/playback.hpp"

#include <algorithm>
#include <set>

namespace riglint {
namespace {

std::size_t outline_weight(const Outlines& outlines) {
  std::size_t weight = 0;
  for (const ViewOutline& outline : outlines) {
    for (const auto& ring : outline) weight += 1 + 2 * ring.size();
  }
  return weight;
}

}  // namespace

Plots thinned_plots(const Curves& curves, std::size_t frames, std::span<const std::size_t> wanted) {
  if (frames == 0) return {};
  // A stretch gives a low and a high of each curve, so up to 1,000 frames nothing is lost.
  const std::size_t stretch = frames <= 1000 ? 1 : (frames + 299) / 300;
  std::set<std::size_t> kept(wanted.begin(), wanted.end());
  kept.insert({0, frames - 1});
  for (const auto& [key, values] : curves) {
    for (std::size_t first = 0; first < frames && values.size() == frames; first += stretch) {
      const auto [low, high] =
          std::minmax_element(values.data() + first, values.data() + std::min(frames, first + stretch));
      kept.insert(low - values.data());
      kept.insert(high - values.data());
    }
  }
  Plots plots{{kept.begin(), kept.lower_bound(frames)}};
  for (const auto& [key, values] : curves) {
    if (values.size() != frames) continue;
    for (const std::size_t index : plots.indices) plots.curves[key].push_back(values[index]);
  }
  return plots;
}

std::size_t weight_of(const Picture& picture) {
  // The constants stand for the names and brackets round the numbers.
  std::size_t weight = 30 + outline_weight(picture.played) + 3 * picture.joints.size();
  if (picture.ghost) weight += outline_weight(*picture.ghost);
  weight += outline_weight(picture.colliders);
  for (const auto* sprites : {&picture.sprites, &picture.ghost_sprites}) {
    for (const PlacedSprite& sprite : *sprites) weight += 6 + 3 * sprite.points.size();
  }
  for (const Gap& gap : picture.gaps) weight += 50 + gap.name.size();
  for (const Mark& mark : picture.marks) {
    weight += 80 + outline_weight(mark.part) + (mark.second_pose ? outline_weight(*mark.second_pose) : 0);
    weight += outline_weight(mark.second_part) + (mark.shift ? 25 : 0);
  }
  return weight;
}

std::size_t weight_of(const Plots& plots) { return 150 + 20 * plots.indices.size(); }

std::size_t weight_of(const Recording& recording) {
  std::size_t weight = weight_of(recording.plots) + 2 * recording.joint_parents.size();
  for (const Picture& picture : recording.pictures) weight += weight_of(picture);
  for (const DrawnSprite& sprite : recording.sprites) {
    weight += 30 + 2 * sprite.in_image.size() + 3 * sprite.triangles.size();
  }
  return weight;
}

}  // namespace riglint
