// The one table of wording. A program that has no words of its own for a remedy takes the plain ones.
#include "checks/remedy_words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/text.hpp"

namespace riglint {
namespace {

/// `{cause}` stands for the remedy's node, and `{node}` for its others.
struct Wording {
  Program program;
  Remedy::Kind kind;
  std::string_view words;
};

constexpr auto wordings = std::to_array<Wording>({
    {Program::blender, Remedy::Kind::scale_a_leaf,
     "key the scale on a new childless bone under {cause} and give it {cause}'s vertex group; or parent "
     "{node} to an unscaled bone. Inherit Scale is not exported"},
    {Program::blender, Remedy::Kind::apply_scale,
     "select {cause} and use Object > Apply > Scale (for a bone, Pose > Apply > Pose as Rest Pose)"},
    {Program::blender, Remedy::Kind::remove_scale,
     "keep the scale on {node} alone: clear the scale keys of {cause}, or set its Copy Scale constraint to "
     "World Space"},
    {Program::blender, Remedy::Kind::close_loop,
     "copy the first scale key of {cause} to the action's last frame"},
    {Program::blender, Remedy::Kind::move_pivot, "move the head of {cause} (for an object, its origin)"},
    {Program::maya, Remedy::Kind::scale_a_leaf,
     "key the scale on a new leaf joint or group under {cause} that carries only its skin or shape; or, "
     "between joints, turn on Segment Scale Compensate for the children of {cause}, if your engine keeps it"},
    {Program::maya, Remedy::Kind::reparent,
     "take {node} out from under {cause}, drive it with Constrain > Parent, and export with Bake Animation"},
    {Program::maya, Remedy::Kind::apply_scale,
     "select {cause} and use Modify > Freeze Transformations with Scale ticked (unbind any skin first)"},
    {Program::maya, Remedy::Kind::remove_scale,
     "keep the scale on {node} alone: use Break Connections on the scale channels of {cause}, or delete its "
     "scale constraint"},
    {Program::maya, Remedy::Kind::close_loop,
     "in the Graph Editor, give the last scale keys of {cause} the values of its first"},
    {Program::maya, Remedy::Kind::move_pivot,
     "move the scale pivot of {cause} (for a joint, the joint itself)"},
    {Program::max, Remedy::Kind::scale_a_leaf,
     "key the scale on a new childless bone linked to {cause}, and put that bone in the Skin modifier in "
     "place of {cause}; or link {node} to an unscaled bone"},
    {Program::max, Remedy::Kind::reparent,
     "use Select and Link to link {node} to a bone that is not scaled, instead of {cause}"},
    {Program::max, Remedy::Kind::apply_scale,
     "unlink the children of {cause}, use Utilities > Reset XForm on it (for a bone, Bone Tools > Reset "
     "Scale), and link them again"},
    {Program::max, Remedy::Kind::remove_scale,
     "keep the scale on {node} alone: in Track View, delete the Scale keys of {cause}, or the wire that "
     "drives them"},
    {Program::max, Remedy::Kind::close_loop,
     "in Track View, copy the first Scale key of {cause} to the last frame"},
    {Program::max, Remedy::Kind::move_pivot,
     "with Hierarchy > Pivot > Affect Pivot Only, move the pivot of {cause}"},
    {Program::motion_builder, Remedy::Kind::scale_a_leaf,
     "key Scaling (Lcl) on a new childless skeleton node under {cause} that carries its skin; or parent "
     "{node} to an unscaled node, and plot the take again"},
    {Program::motion_builder, Remedy::Kind::reparent,
     "unparent {node} from {cause}, attach it with a Parent/Child constraint, and plot the take again"},
    {Program::motion_builder, Remedy::Kind::apply_scale,
     "give {cause} the same Scaling (Lcl) on every axis, or freeze its scale in the program that modelled "
     "it"},
    {Program::motion_builder, Remedy::Kind::remove_scale,
     "keep the scale on {node} alone: clear the Scaling (Lcl) keys of {cause}, or the constraint that "
     "drives them, and plot the take again"},
    {Program::motion_builder, Remedy::Kind::close_loop,
     "in the FCurves window, copy the first Scaling (Lcl) key of {cause} to the take's last frame"},
    {Program::motion_builder, Remedy::Kind::move_pivot, "move the scaling pivot of {cause}"},
    {Program::spine, Remedy::Kind::scale_a_leaf,
     "in Setup mode, untick Scale under Inherit for {node}; or key the scale on a new childless bone under "
     "{cause}, and move {cause}'s slots and weights to that bone"},
    {Program::spine, Remedy::Kind::reparent,
     "in Setup mode, untick Scale under Inherit for {node}, or parent it to a bone that is not scaled"},
    {Program::spine, Remedy::Kind::apply_scale,
     "in Setup mode, give {cause} the same Scale X and Y and scale its attachments instead; or untick Scale "
     "under Inherit for {node}"},
    {Program::spine, Remedy::Kind::scale_evenly,
     "in Setup mode, untick Scale under Inherit for {node}; or stop {cause} from stretching one axis: "
     "Uniform or no Stretch for IK, Chain in place of Chain Scale for a path, or a Scale mix of 0"},
    {Program::spine, Remedy::Kind::remove_scale,
     "keep the scale on {node} alone: delete the Scale keys of {cause} (for a constraint, set its Scale mix "
     "to 0), or untick Scale under Inherit for the lower bone"},
    {Program::spine, Remedy::Kind::close_loop,
     "in the Dopesheet, copy the first Scale key of {cause} to the animation's last frame"},
    {Program::spine, Remedy::Kind::move_pivot,
     "in Setup mode, with Bones and Images compensation on, move {cause}"},
    {Program::text_editor, Remedy::Kind::scale_a_leaf,
     R"(set "inherit_scale" to "none" or "decompose" on {node}; or replace the scale keys of {cause} with a )"
     R"(squash deformer whose "apply" is "world")"},
    {Program::text_editor, Remedy::Kind::reparent,
     R"(set "inherit_scale" to "none" or "decompose" on {node}; or replace the scale keys of {cause} with a )"
     R"(squash deformer whose "apply" is "world")"},
    {Program::text_editor, Remedy::Kind::apply_scale,
     R"(set "inherit_scale" to "none" or "decompose" on {node}; or size the shapes of {cause}, )"
     R"(and leave its "scale" even)"},
    {Program::text_editor, Remedy::Kind::squash_last,
     R"(set "apply" to "world" on {cause}, to squash in a final pass; or set )"
     R"("inherit_scale" to "none" or "decompose" on {node})"},
    {Program::text_editor, Remedy::Kind::remove_scale,
     "keep the squash on {node} alone: delete the track that scales {cause}"},
    {Program::text_editor, Remedy::Kind::close_loop,
     "give the last key of {cause} the same value as its first"},
    {Program::text_editor, Remedy::Kind::move_pivot,
     R"(move the origin of {cause} (its "position", with an "offset" to keep its shapes in place))"},
    {Program::unknown, Remedy::Kind::scale_a_leaf,
     "key the scale on a childless bone under {cause}, and bind {cause}'s skin to that bone; or take {node} "
     "out of the chain, and parent it to an unscaled bone"},
    {Program::unknown, Remedy::Kind::reparent,
     "parent {node} to a bone that is not scaled, instead of {cause}"},
    {Program::unknown, Remedy::Kind::apply_scale,
     "apply the scale of {cause} to what it holds, so that it is 1 on every axis, and export again"},
    {Program::unknown, Remedy::Kind::scale_evenly,
     "make {cause} scale evenly, or stop {node} from inheriting scale"},
    {Program::unknown, Remedy::Kind::squash_last,
     "apply {cause} as a final pass, with \"apply\" set to \"world\""},
    {Program::unknown, Remedy::Kind::remove_scale,
     "keep the scale on {node} alone: delete the scale keys of {cause}, or the constraint that copies them"},
    {Program::unknown, Remedy::Kind::close_loop,
     "give {cause} the same scale on the last frame as on the first"},
    {Program::unknown, Remedy::Kind::move_pivot, "move the origin of {cause}"},
    {Program::unknown, Remedy::Kind::apply_transform,
     "apply the transform of {cause}, and the scale of its parent, before export: most engines drop a "
     "matrix's shear"},
    {Program::unknown, Remedy::Kind::delete_key,
     "If the scale key on frame {frame} is a stray, just delete it"},
    {Program::unknown, Remedy::Kind::remove_deformer,
     "keep one of the two: take the scale off {node}, or remove {cause}"},
    {Program::unknown, Remedy::Kind::move_deformer_pivot, "move the \"pivot\" of {cause}"},
    {Program::unknown, Remedy::Kind::key_position,
     "key the scale on a node that starts there, or key the position to make up for it"},
    {Program::unknown, Remedy::Kind::check_chain,
     "look between {cause} and the contact for position keys that make up for the scale, or a node that does "
     "not inherit it"},
    {Program::unknown, Remedy::Kind::mark_contact,
     "none is needed unless the rig stands on what {cause} scales; if it does, mark a contact there"},
    {Program::unknown, Remedy::Kind::waive, "If it is meant, add an [[allow]] to riglint.toml"},
});

std::string remedy_text(const Rig& rig, const Remedy& remedy) {
  const auto* const wording = std::ranges::find_if(wordings, [&](const Wording& row) {
    return row.kind == remedy.kind && (row.program == rig.origin.program || row.program == Program::unknown);
  });
  std::string node = remedy.node;
  std::string others = listed(remedy.others);
  if (remedy.kind == Remedy::Kind::remove_scale) std::swap(node, others);
  if (remedy.kind == Remedy::Kind::remove_deformer) {
    const bool is_pass =
        std::ranges::find(rig.deformers, node, &Deformer::name)->stage == Deformer::Stage::world;
    node.insert(0, is_pass ? "the final pass " : "the deformer ");
  }
  std::string text = fmt::format(fmt::runtime(wording->words), fmt::arg("cause", node),
                                 fmt::arg("node", others), fmt::arg("frame", remedy.frame.value_or(0)));
  if (!remedy.amount) return text;
  const double length = glm::length(*remedy.amount);
  const double rise = glm::dot(*remedy.amount, rig.up);
  return fmt::format("{} {} {}, to {}", text,
                     std::abs(rise) < length / 2 ? "by"
                     : rise < 0                  ? "down by"
                                                 : "up by",
                     rounded(length),
                     remedy.others.empty() ? "where the rig meets the floor" : "the contact");
}

}  // namespace

void set_remedies(Finding& finding, const Rig& rig, std::vector<Remedy> remedies) {
  finding.fix = remedies.empty() ? "none is needed if it is meant" : "";
  for (const Remedy& remedy : remedies) {
    const bool is_aside = remedy.kind == Remedy::Kind::waive || remedy.kind == Remedy::Kind::delete_key;
    finding.fix += (finding.fix.empty() ? "" : is_aside ? ". " : "; or ") + remedy_text(rig, remedy);
  }
  finding.remedies = std::move(remedies);
}

}  // namespace riglint
