#include "measure/frame.hpp"

#include <algorithm>

#include "measure/scale_sources.hpp"

namespace riglint {

void Frame::seek(std::size_t index) {
  if (index == index_) return;
  index_ = index;
  has_rest_scale_ = has_unsmeared_ = false;
  played_.take(time_s(), run_.as_played());
  const auto is_off = [&](ScaleSource source) { return is_off_rest(run_.rig, pose(), source); };
  is_scaled_ = !pose().passes.empty() || std::ranges::any_of(run_.scale_sources(), is_off);
}

Snapshot& Frame::unsmeared() {
  // Smears are the last passes.
  if (pose().passes.empty() || !run_.rig.deformers[pose().passes.back().deformer].is_smear()) return played_;
  if (!has_unsmeared_) unsmeared_.take(time_s(), run_.smears_and({}));
  has_unsmeared_ = true;
  return unsmeared_;
}

Snapshot& Frame::at_rest_scale() {
  if (!is_scaled_) return played_;
  if (!has_rest_scale_) at_rest_scale_.take(time_s(), run_.rest_scale());
  has_rest_scale_ = true;
  return at_rest_scale_;
}

}  // namespace riglint
