#include "checks/remedy.hpp"

#include <algorithm>
#include <array>

namespace riglint {
namespace {

constexpr auto remedy_names = std::to_array<std::string_view>({"scale-a-leaf",
                                                               "scale-the-mesh",
                                                               "bake-scale",
                                                               "split-scale",
                                                               "stop-inheriting",
                                                               "reparent",
                                                               "apply-scale",
                                                               "apply-transform",
                                                               "scale-evenly",
                                                               "squash-last",
                                                               "delete-key",
                                                               "remove-scale",
                                                               "remove-deformer",
                                                               "remove-shape",
                                                               "close-loop",
                                                               "reset-scale",
                                                               "flatten-tangents",
                                                               "match-scale",
                                                               "scale-the-skeleton",
                                                               "size-a-parent",
                                                               "move-pivot",
                                                               "move-deformer-pivot",
                                                               "scale-from-contact",
                                                               "key-position",
                                                               "reshape",
                                                               "ease-scale",
                                                               "mark-contact",
                                                               "import-as-fbx",
                                                               "import-as-generic",
                                                               "animate-without-scale",
                                                               "stop-compensating",
                                                               "key-rest-scale",
                                                               "end-at-rest-scale",
                                                               "key-reset",
                                                               "write-defaults",
                                                               "scale-the-picture",
                                                               "change-import-settings",
                                                               "import-first",
                                                               "key-turn-and-scale",
                                                               "rest-at-full-size",
                                                               "key-last-frame",
                                                               "key-first-frame",
                                                               "bake-keys",
                                                               "limit-weights",
                                                               "weight-vertices",
                                                               "normalise-weights",
                                                               "transpose-binds",
                                                               "rebind-skin",
                                                               "flip-faces",
                                                               "drop-first-frame",
                                                               "unwrap-keys",
                                                               "start-at-first-key",
                                                               "repeat-first-frame",
                                                               "match-first-pose",
                                                               "plant-foot",
                                                               "steady-foot",
                                                               "match-stride",
                                                               "squash-another",
                                                               "squash-a-parent",
                                                               "squash-less",
                                                               "waive"});
static_assert(remedy_names.size() == static_cast<std::size_t>(Remedy::Kind::waive) + 1);

}  // namespace

std::string_view remedy_name(Remedy::Kind kind) { return remedy_names[static_cast<std::size_t>(kind)]; }

std::optional<Remedy::Kind> remedy_named(std::string_view name) {
  const auto found = std::ranges::find(remedy_names, name);
  if (found == remedy_names.end()) return std::nullopt;
  return static_cast<Remedy::Kind>(found - remedy_names.begin());
}

Remedy remedy_for_all(Remedy::Kind kind, std::vector<std::string> names) {
  Remedy remedy{kind, std::move(names.front())};
  names.erase(names.begin());
  remedy.others = std::move(names);
  return remedy;
}

}  // namespace riglint
