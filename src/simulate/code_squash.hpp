// Games squash in code by writing a node's scale. That is a deformer on the node's own axes, about its own
// pivot, which keeps the volume.
#pragma once

#include "simulate/pose.hpp"

namespace riglint {

constexpr double default_squash_amount = 0.7;

inline bool is_squash_amount(double amount) { return amount >= 0.01 && amount <= 100; }
constexpr std::string_view squash_amount_rule = "a positive number from 0.01 to 100, such as 0.7";

/// The node's own axis that is nearest to up.
int upright_axis(const Rig& rig, const Pose& rest, NodeId node);

/// It holds in the rest pose and in every clip. Returns its index in `Rig::deformers`.
std::uint32_t add_code_squash(Rig& rig, const Pose& rest, NodeId node, double amount);

inline bool is_code_squash(const Rig& rig, ScaleSource source) {
  return source.type == ScaleSource::Type::deformer && rig.deformers[source.index].is_code_squash;
}

/// A clip, or with none the rest pose, in which that deformer has this amount.
Clip squashed_clip(const Rig& rig, const Clip* clip, std::uint32_t deformer, double amount);

}  // namespace riglint
