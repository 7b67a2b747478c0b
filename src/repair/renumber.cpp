#include "repair/renumber.hpp"

namespace riglint {

void renumber(Edit& edit, const Renumbering& to) {
  const auto keys = [&](std::size_t& clip, Property property, std::uint32_t& target) {
    clip = to.clip(static_cast<std::uint32_t>(clip));
    target = property == Property::parameter ? to.parameter(target) : to.node(target);
  };
  std::visit(
      [&](auto& change) {
        if constexpr (requires { change.track; }) {
          keys(change.clip, change.track.property, change.track.target);
        }
        if constexpr (requires { change.target; }) keys(change.clip, change.property, change.target);
        if constexpr (requires { change.node; }) change.node = to.node(change.node);
        if constexpr (requires { change.parent; }) change.parent = to.node(change.parent);
        if constexpr (requires { change.deformer; }) change.deformer = to.deformer(change.deformer);
        if constexpr (requires { change.pivot; }) {
          if (change.pivot.node != no_id) change.pivot.node = to.node(change.pivot.node);
        }
      },
      edit.change);
}

std::optional<std::size_t> clip_of(const Edit& edit) {
  if (const auto* set = std::get_if<SetTrack>(&edit.change)) return set->clip;
  if (const auto* removal = std::get_if<RemoveTrack>(&edit.change)) return removal->clip;
  return std::nullopt;
}

}  // namespace riglint
