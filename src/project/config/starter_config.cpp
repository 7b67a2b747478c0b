#include "project/config/starter_config.hpp"

#include <fmt/format.h>

#include <cmath>

#include "checks/registry.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

std::string toml_string(std::string_view text) {
  std::string out = "\"";
  for (const char c : valid_utf8(text)) {
    if (c == '"' || c == '\\') out += '\\';
    out += (c >= 0 && c < ' ') || c == '\x7F' ? fmt::format("\\u{:04x}", static_cast<int>(c))
                                              : std::string(1, c);
  }
  return out + '"';
}

}  // namespace

std::string starter_config_text() {
  std::string out =
      R"(# Settings for the rigs in this folder and below. None is needed: what is commented out shows a
# default or an example. Paths and globs start from this folder. `riglint explain ID` describes a check.

# exclude = ["wip/**"]
# baseline = "riglint-baseline.json"  # known findings; --write-baseline makes it
# fail_on = "error"             # or "warning", or "never"
# engine = "unreal"             # or "unity", "unity-humanoid", "godot" or "none"; else found from the project
# extend_select = ["motion"]    # loops that pop and feet that slide; "advice" gives notes on the craft
# loops = ["Idle*", "Walk"]     # clips in which drift is an error

# [floor]
# height = 0
# up = "y"
)";
  for (const Check* check : checks_named("default")) {
    out += fmt::format("\n# [checks.{}]\n", check->id);
    for (const Limit& limit : check->limits) {
      out += fmt::format("# {:<30}# {}\n", fmt::format("{} = {}", limit.name, limit.default_value),
                         limit.meaning);
    }
  }
  return out + R"(
# Settings for some files only.
# [[rig]]
# files = ["hero/hero.glb"]
# clips_from = ["hero/clips/*.glb"]
# checks.shear.error = 10

# Clips that the game plays together, linted as "Land+AimUp".
# [[mix]]
# files = ["hero/hero.glb"]
# clips = ["Land", "Run*"]
# over = "AimUp"                # its keys replace theirs
# from = "Spine"                # on this node and below

# A finding that is meant.
# [[allow]]
# check = "shear"
# files = ["ball.glb"]
# nodes = ["Squash"]
# reason = "The ball spins under its squash on purpose."

# A point that scale must not move. Declaring one makes a floating foot an error in place of a warning.
# [[contact]]
# files = ["props/rope.glb"]    # files, clips and frames are optional
# clips = ["Tug"]
# frames = [[0, 32]]
# node = "Rope"
# offset = [0, 1, 0]            # in the node's own space
# kind = "pinned"               # or "floor"
)";
}

std::string contact_table_text(const Rig& rig, const NodePoint& contact, std::string_view relative_path) {
  const std::string& name = rig.nodes[contact.node].name;
  std::vector<std::string> offset(rig.dimensions);
  for (int i = 0; i < rig.dimensions; ++i) {
    offset[i] = rounded(
        std::abs(contact.offset[i]) < 1e-5 * largest(glm::abs(contact.offset)) ? 0 : contact.offset[i], 5);
  }
  // A glob with no slash would match that name in every folder.
  const std::string_view anchor = relative_path.find('/') == std::string::npos ? "./" : "";
  return fmt::format("\n[[contact]]\nfiles = [{}]\nnode = {}\noffset = [{}]\nkind = \"floor\"\n",
                     toml_string(fmt::format("{}{}", anchor, relative_path)),
                     toml_string(find_nodes(rig, name).size() > 1 ? node_path(rig, contact.node) : name),
                     join(offset, ", "));
}

}  // namespace riglint
