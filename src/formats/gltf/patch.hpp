// A glTF document that is being changed. Data is only ever added, so every index and offset in the file keeps
// its meaning, whatever extension uses it, and compressed data is never encoded again. New data goes at the
// end of a GLB's binary chunk, or else into a buffer in the JSON: other files may share an external one.
// Nodes, meshes, skins and animations go by their index in the file.
#pragma once

#include <nlohmann/json.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "formats/gltf/buffers.hpp"
#include "formats/gltf/glb.hpp"
#include "formats/json_patch.hpp"

namespace riglint::gltf {

using PatchJson = nlohmann::ordered_json;

/// Thrown where a sound file cannot take an edit. The message is the reason.
class CannotPatch : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Patch {
 public:
  /// What an accessor holds. glTF lets none serve two of these.
  enum class Use : std::uint8_t { times, keys, spline_keys, inverse_binds, joints, weights };

  explicit Patch(const Source& source);

  /// The file as it was.
  Buffers& old() { return buffers_; }
  /// A draft of the lists that edits touch. Only what comes to differ from the file is written.
  PatchJson& json() { return json_; }

  /// The index of an accessor of these floats, `width` to an element. Equal data is stored once.
  std::size_t add_floats(Use use, std::span<const double> numbers, std::size_t width);
  /// The same for four slots of a skin to a vertex, each of one byte or two.
  std::size_t add_joints(std::span<const std::uint32_t> slots, std::size_t slot_bytes);

  /// The whole new file. Call it once.
  std::string finish();

 private:
  std::size_t add_accessor(Use use, std::string bytes, const PatchJson& shape);

  const Source& source_;
  std::optional<Glb> glb_;
  std::optional<File> binary_chunk_;
  JsonPatch text_;
  Buffers buffers_;
  PatchJson json_;
  bool grows_binary_chunk_ = false;
  std::size_t buffer_ = 0;  // that takes the new data
  std::string bytes_;       // all of that buffer
  std::optional<Use> last_use_;
  std::map<std::tuple<Use, std::string, std::string>, std::size_t>
      accessors_;  // new ones, by shape and bytes
};

/// Channels are never taken away, since a clip's length and frame rate are read from their key times, and an
/// animation must have one. Samplers and accessors may be shared, so new keys never go into old accessors.
class AnimationPatch {
 public:
  explicit AnimationPatch(Patch& patch);

  [[nodiscard]] bool has_keys(std::size_t animation, std::size_t node, Property property) const;
  /// The curve has every component of the property.
  void set_keys(std::size_t animation, std::size_t node, Property property, const Curve& curve);

  /// Holds one morph weight at a value, wherever the animation keys it.
  void hold_weight(std::size_t animation, std::size_t node, std::size_t weight, double value);
  /// For a mesh that moves to another node.
  void move_weights(std::size_t from_node, std::size_t to_node);
  /// For a mesh that is copied.
  void copy_weights(std::size_t from_mesh, std::size_t to_mesh);

  void finish();

 private:
  struct Channel {
    std::size_t animation = 0;
    std::size_t index = 0;
    std::optional<std::size_t> weight;  // where it keys only one
    std::optional<JsonValue> old_sampler;
    std::vector<double> held_output;  // once a weight of it is held
  };

  const std::vector<double>& old_times(const Channel& channel);
  PatchJson& own_sampler(const Channel& channel);

  Patch& patch_;
  std::map<std::tuple<std::size_t, Property, std::size_t>, std::vector<Channel>> channels_;  // node first
  std::map<std::size_t, std::vector<Channel>> channels_by_mesh_;
  std::vector<std::map<std::size_t, int>> sampler_uses_;  // for each animation
  std::map<std::size_t, std::vector<double>> times_by_accessor_;
};

/// A leaf takes its parent's weights in every skin, and both have the same inverse bind.
class SkinPatch {
 public:
  explicit SkinPatch(Patch& patch);

  void add_leaf(std::size_t parent, std::size_t leaf);
  void change_inverse_binds(std::size_t node, const Mat3& new_from_old);
  void transpose_inverse_binds(std::size_t skin);
  void normalise_weights(std::size_t mesh);

  /// Returns notices for the user.
  std::vector<std::string> finish(AnimationPatch& animations);

 private:
  /// It gets inverse binds of its own, since skins may share them.
  struct EditedSkin {
    std::vector<double> inverse_binds;
    std::map<std::size_t, std::size_t> leaves;  // by their parent's slot
    bool is_transposed = false;
  };

  EditedSkin& edited_skin(std::size_t index);

  Patch& patch_;
  std::map<std::size_t, std::vector<std::pair<std::size_t, std::size_t>>> slots_;  // by node: skin and slot
  std::map<std::size_t, EditedSkin> skins_;
};

}  // namespace riglint::gltf
