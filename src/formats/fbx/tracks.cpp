#include "formats/fbx/tracks.hpp"

#include <algorithm>
#include <cmath>

#include "formats/fbx/curves.hpp"

namespace riglint::fbx {
namespace {

std::optional<Property> node_property(const Object& model, std::string_view name) {
  if (name == "Lcl Translation") return Property::translation;
  if (name == "Lcl Rotation") return Property::euler_deg;
  if (name == "Lcl Scaling") return Property::scale;
  if (name == "RotationOffset") return Property::rotation_offset;
  if (name == "RotationPivot") return Property::rotation_pivot;
  if (name == "ScalingOffset") return Property::scaling_offset;
  if (name == "ScalingPivot") return Property::scaling_pivot;
  if (name == "PreRotation" && uses_rotation_space(model)) return Property::pre_rotation_deg;
  if (name == "PostRotation" && uses_rotation_space(model)) return Property::post_rotation_deg;
  return std::nullopt;
}

void make_room_for(Property property, Rig& rig, Node& node) {
  const bool is_pivot =
      property != Property::translation && property != Property::euler_deg && property != Property::scale;
  if (!is_pivot || node.pivots != no_id) return;
  node.pivots = static_cast<std::uint32_t>(rig.pivots.size());
  rig.pivots.emplace_back();
}

bool have_same_timing(const Curve& a, const Curve& b) {
  const auto same = [](Extrapolation x, Extrapolation y) { return x.mode == y.mode && x.copies == y.copies; };
  return a.times_s == b.times_s && a.interpolation == b.interpolation && a.segments == b.segments &&
         same(a.before, b.before) && same(a.after, b.after);
}

/// One curve of three components, which is searched once for all of them.
Curve interleave(const std::array<Curve, 3>& curves) {
  Curve whole = curves[0];
  whole.width = 3;
  whole.values.resize(3 * curves[0].values.size());
  whole.handles.resize(3 * curves[0].handles.size());
  for (std::size_t i = 0; i < whole.values.size(); ++i) whole.values[i] = curves[i % 3].values[i / 3];
  for (std::size_t i = 0; i < whole.handles.size(); ++i) whole.handles[i] = curves[i % 3].handles[i / 3];
  return whole;
}

}  // namespace

void TrackReader::append(const Animated& animated, bool is_additive, std::vector<Track>& out) {
  const Object& object = *animated.object;
  if (const auto amount = import_.amounts.find({&object, animated.property});
      amount != import_.amounts.end()) {
    const double fallback = is_additive ? 0 : 100 * import_.rig.parameters[amount->second].rest;
    return out.push_back({Property::parameter, amount->second, 0, read_share(animated, fallback)});
  }
  if (object.type != "Model") return;
  const std::optional<Property> property = node_property(object, animated.property);
  if (!property) return note_if_geometry_moves(animated);

  const NodeId node = import_.nodes.at(&object);
  make_room_for(*property, import_.rig, import_.rig.nodes[node]);
  const double neutral = property == Property::scale ? 1 : 0;
  const Vec3 fallback = is_additive ? Vec3{neutral} : object.properties.vector(animated.property, neutral);
  std::array<Curve, 3> curves;
  for (int i = 0; i < 3; ++i) curves[i] = read_component(animated, i, fallback[i]);
  if (have_same_timing(curves[0], curves[1]) && have_same_timing(curves[0], curves[2])) {
    return out.push_back({*property, node, 0, interleave(curves)});
  }
  for (std::uint32_t i = 0; i < 3; ++i) out.push_back({*property, node, i, std::move(curves[i])});
}

Curve TrackReader::read_share(const Animated& animated, double fallback_percent) {
  Curve curve = read_component(animated, 0, fallback_percent);
  for (double& value : curve.values) value /= 100;
  for (Handles& handles : curve.handles) {
    handles.out_value /= 100;
    handles.in_value /= 100;
  }
  return curve;
}

Curve TrackReader::read_component(const Animated& animated, std::size_t component, double fallback) {
  const Animated::Component& source = animated.components[component];
  ReadCurve read;
  if (source.keys != nullptr) {
    import_.count_steps(source.keys->children.size());
    read = read_curve(*source.keys, ticks_per_second_);
  }
  if (read.is_damaged) import_.leave_out("damaged keys", animated.object->name);
  if (!read.curve) {
    return constant_curve({std::isfinite(source.fallback.value_or(NAN)) ? *source.fallback : fallback});
  }
  capacity::require(key_count_ += static_cast<double>(read.curve->values.size()), capacity::key_values,
                    "the takes");
  return std::move(*read.curve);
}

void TrackReader::note_if_geometry_moves(const Animated& animated) {
  const std::string_view name = animated.property;
  if (name != "GeometricTranslation" && name != "GeometricRotation" && name != "GeometricScaling") return;
  const Vec3 fixed = animated.object->properties.vector(name, name == "GeometricScaling" ? 1 : 0);
  for (int i = 0; i < 3; ++i) {
    const auto differs = [&](double value) {
      return std::abs(value - fixed[i]) > 1e-5 * (1 + std::abs(value));
    };
    if (std::ranges::any_of(read_component(animated, i, fixed[i]).values, differs)) {
      return import_.leave_out("animated geometric transforms", animated.object->name);
    }
  }
}

}  // namespace riglint::fbx
