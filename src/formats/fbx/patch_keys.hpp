// New keys go into a take's base layer, one curve for each component. A curve that would play as it does is
// left as it is written, and so is every layer above.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "formats/fbx/scene_patch.hpp"
#include "rig/clip.hpp"

namespace riglint::fbx {

/// A property that can be animated, of an old object or a new one.
struct Animatable {
  ObjectId id = 0;
  std::string_view property;
  std::vector<double> unkeyed;  // its static value: three numbers, or one
  std::string owner_name;
};

class KeyPatch {
 public:
  /// The file's own clips come first.
  KeyPatch(ScenePatch& patch, const std::vector<Clip>& clips);

  /// `curve` has the components from `first_component` on. Later keys replace earlier ones.
  void set_keys(std::size_t clip, const Animatable& target, std::size_t first_component, const Curve& curve);
  [[nodiscard]] bool has_keys(std::size_t clip, const Animatable& target) const;

  void finish();

 private:
  struct Wanted {
    Animatable target;
    std::vector<std::optional<Curve>> components;
  };

  [[nodiscard]] std::vector<const Object*> layers_of(std::size_t clip) const;
  [[nodiscard]] const Object* curve_node_in(const Object& layer, const Animatable& target) const;
  void refuse_lost_layers(std::size_t clip, const Animatable& target) const;
  void write_new_node(const Clip& clip, const Object& layer, const Wanted& wanted);
  void write_into_node(const Clip& clip, const Object& curve_node, const Wanted& wanted);
  ObjectId add_curve(const Clip& clip, const Curve& curve);
  void rewrite_curve(const Clip& clip, const Record& record, const std::optional<Curve>& old,
                     const Curve& curve);

  ScenePatch& patch_;
  const std::vector<Clip>& clips_;
  double ticks_per_second_;
  std::vector<const Object*> stacks_;
  std::map<std::tuple<std::size_t, ObjectId, std::string_view>, Wanted> wanted_;  // by clip first
};

}  // namespace riglint::fbx
