#include "formats/godot/fit_track.hpp"

namespace riglint::godot {

Components components_of(const Channel& channel) {
  return {static_cast<int>(channel.first), static_cast<int>(channel.width)};
}

bool fit(WrittenTrack& track, const Channel& channel, const Animation& animation, const WantedKeys& wanted) {
  const Components components = components_of(channel);
  const std::vector<double>& times_s = track.times_s;
  track.width = channel.width;
  track.numbers.clear();
  for (const double time_s : times_s) {
    const Vec3 value = wanted.at(time_s) / channel.per_written;
    for (int c = 0; c < components.width; ++c) track.numbers.push_back(value[components.first + c]);
  }
  for (std::size_t key = 0; track.type == WrittenTrack::Type::bezier && key + 1 < times_s.size(); ++key) {
    const double span_s = times_s[key + 1] - times_s[key];
    if (span_s <= 0) continue;
    double* out = &track.handles[4 * key + 2];
    double* in = out + 2;
    const Handles handles = wanted.fitted({.out_time = out[0] / span_s, .in_time = 1 + in[0] / span_s},
                                          times_s[key], times_s[key + 1], components.first);
    out[1] = handles.out_value / channel.per_written - track.numbers[key];
    in[1] = handles.in_value / channel.per_written - track.numbers[key + 1];
  }
  const Vec3 saved = wanted.rest() / channel.per_written;
  const Curve curve =
      curve_of(animation, track, track.numbers, track.width, {&saved.x + channel.first, channel.width});
  const auto played = [&](double time_s, int component) {
    Vec3 value = saved;
    evaluate(curve, time_s, {&value.x + channel.first, channel.width});
    return value[component] * channel.per_written;
  };
  return wanted.follows(played, -1, animation.length_s + 1, components);
}

WrittenTrack straight_track(const WrittenTrack& like) {
  return {.type = like.type == WrittenTrack::Type::packed ? like.type : WrittenTrack::Type::value,
          .node_path = like.node_path,
          .bone = like.bone,
          .property = like.property,
          .component = like.component,
          .width = like.width};
}

void add_key(WrittenTrack& track, double time_s, const Channel& channel, const Vec3& value, bool is_held) {
  track.times_s.push_back(time_s);
  track.eases.push_back(is_held ? 0 : 1);
  for (std::size_t c = channel.first; c < channel.first + channel.width; ++c) {
    track.numbers.push_back(value[static_cast<int>(c)] / channel.per_written);
  }
}

WrittenTrack one_key_track(const WrittenTrack& like, const Channel& channel, const Vec3& value) {
  WrittenTrack track = straight_track(like);
  add_key(track, 0, channel, value);
  track.type = like.type;
  track.handles = {-0.25, 0, 0.25, 0};
  if (like.update == WrittenTrack::Update::discrete) track.update = like.update;
  return track;
}

}  // namespace riglint::godot
