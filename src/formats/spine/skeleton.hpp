// The set-up pose, and what the other parts of this reader share. A skin decides which bones are active.
#pragma once

#include <memory>
#include <set>
#include <vector>

#include "formats/spine/fields.hpp"
#include "formats/spine/skins.hpp"
#include "rig/rig.hpp"

namespace riglint::spine {

struct Bone {
  double length = 0;
  bool active = true;  // false where it belongs to a skin that is not worn
};

struct Slot {
  std::string_view name;
  NodeId bone = no_id;
  std::optional<std::string_view> setup_key;
  double setup_alpha = 1;
  /// Those of the setup pose and of every animation. Attachments that only a game would show are left out.
  std::set<std::string_view> shown_keys;
  /// Only a slot that some animation keys has these.
  ParameterId attachment = no_id;
  ParameterId alpha = no_id;
  /// Its paths, where a constraint follows them.
  std::shared_ptr<std::vector<Spline>> splines;
};

/// The bones, slots and skins of a file, and the rig that is being built from it.
struct Skeleton {
  Skeleton(JsonValue file, const ReadOptions& options);

  /// The slot's parameters, which are made on first use.
  ParameterId attachment_parameter(Slot& slot);
  ParameterId alpha_parameter(Slot& slot);

  JsonValue root;
  Version version;
  Rig rig;
  Names bone_names{"bone"};
  Names slot_names{"slot"};
  std::vector<Bone> bones;  // as `rig.nodes`
  std::vector<Slot> slots;
  Skins skins;

 private:
  void read_bones();
  void read_slots();
  Skins read_up_to_skins(const ReadOptions& options);
  void activate_bones();
};

/// The value of a slot's attachment parameter while it holds this key, or none. It depends on the key alone,
/// so that it means the same in another export of the skeleton.
double key_number(std::optional<std::string_view> key);

/// The key that a member names, unless it is absent or null.
std::optional<std::string_view> optional_key(JsonValue object, std::string_view member);

}  // namespace riglint::spine
