// Channels are never taken away, since a clip's length and frame rate are read from their key times, and an
// animation must have one. Samplers and accessors may be shared, so new keys get accessors of their own.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/gltf/patch.hpp"
#include "formats/gltf/targets.hpp"

namespace riglint::gltf {

/// Nodes go by their index in the file.
class AnimationPatch {
 public:
  explicit AnimationPatch(Patch& patch);

  /// The curve has every component of the property.
  void set_keys(std::size_t animation, std::size_t node, Property property, const Curve& curve);

  /// Holds one morph weight at a value, wherever the animation keys it.
  void hold_weight(std::size_t animation, std::size_t node, std::size_t weight, double value);

  /// For a mesh that moves to another node.
  void move_weights(std::size_t from_node, std::size_t to_node);

 private:
  struct Channel {
    std::size_t index = 0;
    std::optional<std::size_t> weight;  // where it keys only one
    std::optional<JsonValue> old_sampler;
  };
  struct Animation {
    std::map<std::pair<std::size_t, Property>, std::vector<Channel>> by_node;
    std::map<std::size_t, int> sampler_uses;
  };

  std::vector<double> old_numbers(const JsonValue& accessor, std::string_view type);
  std::size_t times_accessor(const std::vector<double>& times_s);
  PatchJson& own_sampler(std::size_t animation, std::size_t channel);

  Patch& patch_;
  std::vector<Animation> animations_;
  std::map<std::vector<double>, std::size_t> accessors_by_times_;
};

}  // namespace riglint::gltf
