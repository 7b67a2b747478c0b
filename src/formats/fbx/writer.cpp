#include "formats/fbx/writer.hpp"

#include "formats/blender_words.hpp"
#include "formats/fbx/scene.hpp"
#include "support/text.hpp"

namespace riglint::fbx {
namespace {

Writer writer_named(std::string_view name) {
  const std::string lower = ascii_lower(name);
  const auto has = [&](std::string_view word) { return lower.find(word) != std::string::npos; };
  if (has("blender")) return Writer::blender;
  if (has("maya")) return Writer::maya;
  if (has("3ds max") || has("3dsmax")) return Writer::max;
  return has("motionbuilder") ? Writer::motion_builder : Writer::other;
}

FixWords maya_words() {
  FixWords words;
  words.keyed_shear =
      "key the scale on a new leaf joint or group under {cause} that carries only its skin or shape; or, "
      "between joints, turn on Segment Scale Compensate for the children of {cause}, if your engine keeps it";
  words.prop_shear =
      "take {node} out from under {cause}, drive it with Constrain > Parent, and export with Bake Animation";
  words.rest_shear =
      "select {cause} and use Modify > Freeze Transformations with Scale ticked (unbind any skin first)";
  words.double_scale =
      "keep the scale on {node} alone: use Break Connections on the scale channels of {cause}, or delete its "
      "scale constraint";
  words.drift = "in the Graph Editor, give the last scale keys of {cause} the values of its first";
  words.pivot = "move the scale pivot of {cause} (for a joint, the joint itself)";
  return words;
}

FixWords max_words() {
  FixWords words;
  words.keyed_shear =
      "key the scale on a new childless bone linked to {cause}, and put that bone in the Skin modifier in "
      "place of {cause}; or link {node} to an unscaled bone";
  words.prop_shear = "use Select and Link to link {node} to a bone that is not scaled, instead of {cause}";
  words.rest_shear =
      "unlink the children of {cause}, use Utilities > Reset XForm on it (for a bone, Bone Tools > Reset "
      "Scale), and link them again";
  words.double_scale =
      "keep the scale on {node} alone: in Track View, delete the Scale keys of {cause}, or the wire that "
      "drives them";
  words.drift = "in Track View, copy the first Scale key of {cause} to the last frame";
  words.pivot = "with Hierarchy > Pivot > Affect Pivot Only, move the pivot of {cause}";
  return words;
}

FixWords motion_builder_words() {
  FixWords words;
  words.keyed_shear =
      "key Scaling (Lcl) on a new childless skeleton node under {cause} that carries its skin; or parent "
      "{node} to an unscaled node, and plot the take again";
  words.prop_shear =
      "unparent {node} from {cause}, attach it with a Parent/Child constraint, and plot the take again";
  words.rest_shear =
      "give {cause} the same Scaling (Lcl) on every axis, or freeze its scale in the program that modelled "
      "it";
  words.double_scale =
      "keep the scale on {node} alone: clear the Scaling (Lcl) keys of {cause}, or the constraint that "
      "drives them, and plot the take again";
  words.drift = "in the FCurves window, copy the first Scaling (Lcl) key of {cause} to the take's last frame";
  words.pivot = "move the scaling pivot of {cause}";
  return words;
}

}  // namespace

Writer find_writer(const Record& root) {
  const Record& header = root["FBXHeaderExtension"];
  const Properties info(header["SceneInfo"].exists() ? header["SceneInfo"] : root["Objects"]["SceneInfo"]);
  for (const std::string_view name : {header["Creator"].text(), info.text("LastSaved|ApplicationName"),
                                      info.text("Original|ApplicationName"), root["Creator"].text()}) {
    if (const Writer writer = writer_named(name); writer != Writer::other) return writer;
  }
  return Writer::other;
}

FixWords fix_words_of(Writer writer) {
  switch (writer) {
    case Writer::blender: return blender_words();
    case Writer::maya: return maya_words();
    case Writer::max: return max_words();
    case Writer::motion_builder: return motion_builder_words();
    case Writer::other: break;
  }
  return {};
}

}  // namespace riglint::fbx
