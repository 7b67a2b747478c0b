#include "checks/remedy.hpp"

#include <algorithm>
#include <array>

namespace riglint {
namespace {

constexpr auto remedy_names = std::to_array<std::string_view>(
    {"scale-a-leaf", "reparent", "apply-scale", "apply-transform", "scale-evenly", "squash-last",
     "delete-key", "remove-scale", "remove-deformer", "close-loop", "move-pivot", "move-deformer-pivot",
     "key-position", "check-chain", "mark-contact", "waive"});
static_assert(remedy_names.size() == static_cast<std::size_t>(Remedy::Kind::waive) + 1);

}  // namespace

std::string_view remedy_name(Remedy::Kind kind) { return remedy_names[static_cast<std::size_t>(kind)]; }

std::optional<Remedy::Kind> remedy_named(std::string_view name) {
  const auto found = std::ranges::find(remedy_names, name);
  if (found == remedy_names.end()) return std::nullopt;
  return static_cast<Remedy::Kind>(found - remedy_names.begin());
}

}  // namespace riglint
