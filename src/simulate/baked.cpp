#include "simulate/baked.hpp"

#include <algorithm>

#include "simulate/drives.hpp"
#include "simulate/springs.hpp"
#include "simulate/timeline.hpp"
#include "support/capacity.hpp"
#include "support/glob.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// About 100 bytes each.
constexpr capacity::Limit baked_frames{3'000'000, "frames of procedural deformers"};

bool has_state_in(const Deformer& deformer, const Clip& clip) {
  return deformer.type != Deformer::Type::squash && runs_in(deformer, &clip);
}

}  // namespace

const Drive* Baked::drive_at(std::uint32_t deformer, double time_s) const {
  if (deformer >= drives.size() || drives[deformer].empty()) return nullptr;
  constexpr double latest_s = 1.1 * key_rounding_s;  // by which a drawing may follow its frame, with a margin
  const auto after = std::upper_bound(drawings_s.begin() + 1, drawings_s.end(), time_s + latest_s);
  return &drives[deformer][after - drawings_s.begin() - 1];
}

bool runs_in(const Deformer& deformer, const Clip* clip) {
  return deformer.clips.empty() || (clip != nullptr && any_name_matches(deformer.clips, clip->name));
}

bool needs_baking(const Rig& rig, const Clip& clip) {
  return std::ranges::any_of(rig.deformers, [&](const Deformer& each) { return has_state_in(each, clip); });
}

Baked bake(const Rig& rig, const Clip& clip) {
  const Timeline timeline(clip);
  const auto count =
      std::ranges::count_if(rig.deformers, [&](const Deformer& each) { return has_state_in(each, clip); });
  capacity::require(static_cast<double>(count) * static_cast<double>(timeline.size()), baked_frames,
                    fmt::format("clip \"{}\"", clip.name));
  Baked baked;
  for (std::size_t i = 0; i < timeline.size(); ++i) {
    if (i % clip.step == 0 || i + 1 == timeline.size()) baked.drawings_s.push_back(timeline.time_s(i));
  }
  baked.springs = bake_springs(rig, clip, timeline.size());
  bake_drives(rig, clip, baked);
  return baked;
}

}  // namespace riglint
