// JSON exports of Spine 3.8 to 4.3.
#include <vector>

#include "formats/source.hpp"
#include "formats/spine/animations.hpp"
#include "formats/spine/origin.hpp"

namespace riglint {
namespace {

/// Timelines are the only lists in an animation.
bool has_keys(JsonValue animations) {
  std::vector<JsonValue> left{animations};
  while (!left.empty()) {
    const JsonValue value = left.back();
    left.pop_back();
    if (value.is_array() && value.size() > 0) return true;
    if (!value.is_object()) continue;
    for (const JsonValue member : value) left.push_back(member);
  }
  return false;
}

/// Other tools' files have a "skeleton" too, and even a "spine" in it, which is then a joint, not a version.
bool recognises(const Source& source) {
  const std::optional<JsonValue> skeleton = source.json ? source.json->find("skeleton") : std::nullopt;
  if (!skeleton || !skeleton->is_object()) return false;
  const std::optional<JsonValue> version = skeleton->find("spine");
  const std::string_view text = version && version->is_string() ? version->string() : "";
  const std::size_t digits = text.find_first_not_of("0123456789");
  if (digits > 0 && digits < text.size() && text[digits] == '.') return true;
  if (!source.json->find("bones") || !(source.json->find("slots") || skeleton->find("hash"))) return false;
  // Paint programs write their layers in this form, for Spine to import. That is no export, and no rig.
  const std::optional<JsonValue> animations = source.json->find("animations");
  return version || (animations && has_keys(*animations));
}

Rig read(const Source& source) {
  spine::Skeleton skeleton(*source.json, source.options);
  spine::Constraints constraints(skeleton);
  spine::gather_shown_keys(skeleton);
  spine::Shapes shapes(skeleton);
  spine::read_animations(skeleton, constraints, shapes);
  shapes.finish();
  if (source.options.extent != Extent::surfaces) spine::read_draw_orders(skeleton);
  constraints.mark_those_that_scale();
  spine::add_point_contacts(skeleton);

  Rig& rig = skeleton.rig;
  rig.dimensions = 2;
  for (std::string& name : skeleton.skins.names_worth_linting()) {
    rig.variants.push_back({Variant::Kind::skin, std::move(name)});
  }
  rig.variant = {Variant::Kind::skin, skeleton.skins.worn_name()};
  rig.documents.front().origin = spine_origin;
  return std::move(rig);
}

}  // namespace

extern const Editor spine_editor;

extern const Format spine_format{
    .name = "spine",
    .title = "Spine JSON",
    .recognises = recognises,
    .read = read,
    .editor = &spine_editor,
    .json_signs = {" skeleton ", " skeleton ",
                   " animations bones constraints events ik path physics skins slots transform ",
                   " attachments bones deform drawOrder slots "}};

}  // namespace riglint
