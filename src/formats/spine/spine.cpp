#include "formats/spine/spine.hpp"

#include "formats/spine/animations.hpp"

namespace riglint {
namespace {

FixWords spine_words() {
  FixWords words;
  words.keyed_shear =
      "in Setup mode, untick Scale under Inherit for {node}; or key the scale on a new childless bone under "
      "{cause}, and move {cause}'s slots and weights to that bone";
  words.prop_shear =
      "in Setup mode, untick Scale under Inherit for {node}, or parent it to a bone that is not scaled";
  words.rest_shear =
      "in Setup mode, give {cause} the same Scale X and Y and scale its attachments instead; or untick Scale "
      "under Inherit for {node}";
  words.constraint_shear =
      "in Setup mode, untick Scale under Inherit for {node}; or stop {cause} from stretching one axis: "
      "Uniform or no Stretch for IK, Chain in place of Chain Scale for a path, or a Scale mix of 0";
  words.double_scale =
      "keep the scale on {node} alone: delete the Scale keys of {cause} (for a constraint, set its Scale mix "
      "to 0), or untick Scale under Inherit for the lower bone";
  words.drift = "in the Dopesheet, copy the first Scale key of {cause} to the animation's last frame";
  words.pivot = "in Setup mode, with Bones and Images compensation on, move {cause}";
  return words;
}

/// Animators see their skew in the editor and keep much of it, and often scale a whole selection of bones.
/// docs/spine.md gives what these limits flag on public rigs.
void set_default_limits(Rig& rig) {
  rig.default_limits = {{"shear.warn", 10},
                        {"shear.error", 30},
                        {"shear.min_share", 0.01},
                        {"shear.pop_scale", 0.1},
                        {"shear.foreshortening", 0.6},
                        {"area-drift.double_scale", 0.05},
                        {"area-drift.double_scale_match", 0.5},
                        {"area-drift.double_scale_error", 0},
                        {"anchor-displacement.inferred_share", 0.5}};
}

/// Other tools' files have a "skeleton" too, and even a "spine" in it, which is then a joint and not a
/// version.
bool recognises(const Source& source) {
  const std::optional<JsonValue> skeleton = source.json ? source.json->find("skeleton") : std::nullopt;
  if (!skeleton || !skeleton->is_object()) return false;
  const std::optional<JsonValue> version = skeleton->find("spine");
  const std::string_view text = version && version->is_string() ? version->string() : "";
  const std::size_t digits = text.find_first_not_of("0123456789");
  if (digits > 0 && digits < text.size() && text[digits] == '.') return true;
  return source.json->find("bones") && (source.json->find("slots") || skeleton->find("hash"));
}

Rig read(const Source& source) {
  spine::Skeleton skeleton(*source.json, source.options);
  spine::Constraints constraints(skeleton);
  spine::gather_shown_keys(skeleton);
  spine::Shapes shapes(skeleton);
  spine::read_animations(skeleton, constraints, shapes);
  shapes.finish();
  constraints.mark_those_that_scale();
  spine::add_point_contacts(skeleton);

  Rig& rig = skeleton.rig;
  rig.dimensions = 2;
  rig.skins = skeleton.wardrobe.names_worth_linting();
  rig.skin = skeleton.wardrobe.worn_name();
  rig.fix_words = spine_words();
  set_default_limits(rig);
  return std::move(rig);
}

}  // namespace

const Format spine_format{"spine", recognises, read};

}  // namespace riglint
