#include "simulate/godot/cure.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "rig/import_settings.hpp"

namespace riglint {

double exact_import_fps(const Rig& rig, std::uint32_t document) {
  constexpr double most_offered_fps = 120;
  std::map<double, int> clips_by_rate;
  for (const Clip& clip : rig.clips) {
    if (clip.place.document != document || clip.mixed_from || clip.end_s <= clip.start_s) continue;
    ++clips_by_rate[std::clamp(std::round(clip.fps * 1000) / 1000, 1.0, 1000.0)];
  }
  const auto clips_served = [&](double fps) {
    int served = 0;
    for (const auto& [rate, count] : clips_by_rate) {
      if (std::abs(std::remainder(fps, rate)) < 1e-6) served += count;
    }
    return served;
  };
  double best = rig.documents[document].import_settings->fps;
  for (const auto& [rate, count] : clips_by_rate) {
    for (int times = 1; times == 1 || times * rate <= most_offered_fps; ++times) {
      if (clips_served(times * rate) > clips_served(best)) best = times * rate;
    }
  }
  return best;
}

}  // namespace riglint
