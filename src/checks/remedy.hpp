// A remedy is data, so that reports can group by it and a repair can act on it. `remedy_words` makes the
// sentence.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "math/affine.hpp"

namespace riglint {

struct Remedy {
  enum class Kind : std::uint8_t {
    scale_a_leaf,
    reparent,
    apply_scale,
    apply_transform,
    scale_evenly,
    squash_last,
    delete_key,
    remove_scale,
    remove_deformer,
    close_loop,
    move_pivot,
    move_deformer_pivot,
    key_position,
    check_chain,
    mark_contact,
    waive,
  };

  Kind kind = Kind::waive;
  std::string node;                 // what to edit: a node, deformer or constraint
  std::vector<std::string> others;  // the nodes that the edit concerns besides
  std::optional<Vec3> amount;       // a move, in the world
  std::optional<int> frame;
};

/// "move-pivot". The names are public: they are a report's `remedies[].kind`.
std::string_view remedy_name(Remedy::Kind kind);
std::optional<Remedy::Kind> remedy_named(std::string_view name);

}  // namespace riglint
