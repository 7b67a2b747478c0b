#include "formats/spine/skeleton.hpp"

#include "support/capacity.hpp"
#include "support/hash.hpp"

namespace riglint::spine {
namespace {

Transform setup_transform(JsonValue bone, Version version) {
  return {.translation = {bone.number_or("x", 0), bone.number_or("y", 0), 0},
          .euler_deg = {0, 0, bone.number_or("rotation", 0)},
          .scale = {bone.number_or("scaleX", 1), bone.number_or("scaleY", 1), 1},
          .skew_deg = {bone.number_or("shearX", 0), bone.number_or("shearY", 0)},
          .inherit = inherit_mode(bone, version >= Version::v4_2 ? "inherit" : "transform")};
}

}  // namespace

Skeleton::Skeleton(JsonValue file, const ReadOptions& options)
    : root(file), version(read_version(file.at("skeleton"))), skins(read_up_to_skins(options)) {
  activate_bones();
}

Skins Skeleton::read_up_to_skins(const ReadOptions& options) {
  read_bones();
  read_slots();
  return {root.array_or_empty("skins"), slot_names, options};
}

void Skeleton::read_bones() {
  const JsonValue list = root.array_or_empty("bones");
  capacity::require(static_cast<double>(list.size()), capacity::nodes, "/bones");
  // Names first, so that a parent which comes late is told from one that is missing.
  for (NodeId id = 0; id < list.size(); ++id) bone_names.add(list[id].at("name"), id);
  for (const JsonValue bone : list) {
    const auto id = static_cast<NodeId>(rig.nodes.size());
    const std::optional<JsonValue> parent = bone.find("parent");
    rig.nodes.push_back({.name = std::string(bone.at("name").string()),
                         .parent = parent ? bone_names.named_by(*parent) : no_id,
                         .place = {.index = id, .line = bone.line()},
                         .rest = setup_transform(bone, version),
                         .euler_order = EulerOrder::xyz});
    if (parent && rig.nodes[id].parent >= id) {
      parent->fail(fmt::format("the parent \"{}\" must come before its child", parent->string()));
    }
    bones.push_back({bone.number_or("length", 0), !bone.boolean_or("skin", false)});
  }
}

void Skeleton::read_slots() {
  for (const JsonValue json : root.array_or_empty("slots")) {
    slot_names.add(json.at("name"), static_cast<std::uint32_t>(slots.size()));
    Slot slot{.name = json.at("name").string(),
              .bone = bone_names.named_by(json.at("bone")),
              .setup_key = optional_key(json, "attachment"),
              .setup_alpha = alpha_of(json, "color")};
    if (slot.setup_key) slot.shown_keys.insert(*slot.setup_key);
    slots.push_back(std::move(slot));
  }
}

void Skeleton::activate_bones() {
  std::vector<bool> needed(bones.size());
  for (const JsonValue name : skins.worn_list("bones")) needed[bone_names.named_by(name)] = true;
  for (std::size_t id = bones.size(); id-- > 0;) {
    if (!needed[id]) continue;
    bones[id].active = true;
    if (rig.nodes[id].parent != no_id) needed[rig.nodes[id].parent] = true;
  }
}

ParameterId Skeleton::attachment_parameter(Slot& slot) {
  if (slot.attachment == no_id) {
    slot.attachment = add_parameter(rig, {std::string(slot.name), "attachment", key_number(slot.setup_key)});
  }
  return slot.attachment;
}

ParameterId Skeleton::alpha_parameter(Slot& slot) {
  if (slot.alpha == no_id) {
    slot.alpha = add_parameter(rig, {std::string(slot.name), "alpha", slot.setup_alpha});
  }
  return slot.alpha;
}

double key_number(std::optional<std::string_view> key) {
  if (!key) return -1;
  return static_cast<double>(hash_of(*key) >> 11);  // as many bits as a double holds exactly
}

std::optional<std::string_view> optional_key(JsonValue object, std::string_view member) {
  const std::optional<JsonValue> key = object.find(member);
  return key ? std::optional(key->string()) : std::nullopt;
}

}  // namespace riglint::spine
