#include "simulate/borrow/match.hpp"

#include <map>
#include <unordered_map>

#include "support/normal_form.hpp"
#include "support/text.hpp"

namespace riglint::borrow {
namespace {

using Spelling = std::string (*)(std::string_view);

std::string as_written(std::string_view name) { return std::string(name); }
std::string bare(std::string_view name) { return composed(without_namespace(name)); }

/// Converters replace or drop what their target forbids: "mixamorig:Hips" becomes "mixamorig_Hips".
std::string without_punctuation(std::string_view name) {
  std::string kept = ascii_lower(composed(name));
  std::erase_if(kept, [](char c) { return std::string_view(" ._:|").find(c) != std::string::npos; });
  return kept;
}

/// How much of a node's ancestry tells it from others of its name.
enum class Context : std::uint8_t { path, parent, none };

/// Gives equal numbers to nodes that have the same name and context, in whichever rig.
class Labels {
 public:
  Labels(Spelling spelling, Context context) : spelling_(spelling), context_(context) {}

  std::vector<std::size_t> of(const Rig& rig) {
    std::vector<std::size_t> labels;
    for (const Node& node : rig.nodes) {
      std::size_t above = 0;
      if (node.parent != no_id && context_ == Context::path) above = labels[node.parent];
      if (node.parent != no_id && context_ == Context::parent) above = label(0, rig.nodes[node.parent]);
      labels.push_back(label(above, node));
    }
    return labels;
  }

 private:
  std::size_t label(std::size_t above, const Node& node) {
    return known_.try_emplace({above, spelling_(node.name)}, known_.size() + 1).first->second;
  }

  Spelling spelling_;
  Context context_;
  std::map<std::pair<std::size_t, std::string>, std::size_t> known_;
};

struct Matches {
  std::vector<NodeId> of_donor;
  std::vector<bool> is_taken;

  void pair(NodeId donor_node, NodeId rig_node) {
    of_donor[donor_node] = rig_node;
    is_taken[rig_node] = true;
  }
};

void match_by(Labels labels, const Rig& rig, const Rig& donor, Matches& matches) {
  const std::vector<std::size_t> in_rig = labels.of(rig);
  const std::vector<std::size_t> in_donor = labels.of(donor);
  std::multimap<std::size_t, NodeId> free;  // equal labels stay in the file's order
  for (NodeId id = 0; id < in_rig.size(); ++id) {
    if (!matches.is_taken[id]) free.emplace(in_rig[id], id);
  }
  for (NodeId id = 0; id < in_donor.size(); ++id) {
    const auto found = free.lower_bound(in_donor[id]);
    if (matches.of_donor[id] != no_id || found == free.end() || found->first != in_donor[id]) continue;
    matches.pair(id, found->second);
    free.erase(found);
  }
}

/// The object that holds a skeleton is often renamed from file to file.
void match_holders(const Rig& rig, const Rig& donor, Matches& matches) {
  for (NodeId id = 0; id < donor.nodes.size(); ++id) {
    if (matches.of_donor[id] == no_id) continue;
    const NodeId theirs = donor.nodes[id].parent;
    const NodeId ours = rig.nodes[matches.of_donor[id]].parent;
    if (theirs == no_id || ours == no_id || matches.of_donor[theirs] != no_id || matches.is_taken[ours]) {
      continue;
    }
    if (donor.nodes[theirs].parent == no_id && rig.nodes[ours].parent == no_id) matches.pair(theirs, ours);
  }
}

using Owners = std::map<std::string, std::vector<ParameterId>>;

/// Leaves out the parameters that pick a part, whose numbers mean something only in their own file.
Owners parameters_by_owner(const Rig& rig) {
  std::vector<bool> picks_a_part(rig.parameters.size());
  for (const Part& part : rig.parts) {
    if (part.shown_by != no_id) picks_a_part[part.shown_by] = true;
  }
  Owners owners;
  for (ParameterId id = 0; id < rig.parameters.size(); ++id) {
    if (!picks_a_part[id]) owners[bare(rig.parameters[id].owner)].push_back(id);
  }
  return owners;
}

/// Maya calls a shape "blendShape1.Smile", where others call it "Smile".
std::string without_deformer(const std::string& name) { return name.substr(name.find('.') + 1); }

void match_owned(const Rig& rig, std::span<const ParameterId> ours, const Rig& donor,
                 std::span<const ParameterId> theirs, std::vector<ParameterId>& matches) {
  std::unordered_map<std::string, ParameterId> by_name;
  std::unordered_map<std::string, ParameterId> by_short_name;
  for (const ParameterId id : ours) {
    by_name.try_emplace(bare(rig.parameters[id].name), id);
    by_short_name.try_emplace(without_deformer(bare(rig.parameters[id].name)), id);
  }
  // Where a file only numbers its shapes, their order is all there is to go by.
  const bool by_order = ours.size() == theirs.size() &&
                        (rig.parameters[ours[0]].name == "0" || donor.parameters[theirs[0]].name == "0");
  for (std::size_t i = 0; i < theirs.size(); ++i) {
    const std::string name = bare(donor.parameters[theirs[i]].name);
    ParameterId& match = matches[theirs[i]];
    if (by_order) match = ours[i];
    if (by_name.contains(without_deformer(name))) match = by_name.at(without_deformer(name));
    if (by_short_name.contains(name)) match = by_short_name.at(name);
    if (by_name.contains(name)) match = by_name.at(name);
  }
}

}  // namespace

std::vector<NodeId> match_nodes(const Rig& rig, const Rig& donor) {
  Matches matches{std::vector<NodeId>(donor.nodes.size(), no_id), std::vector<bool>(rig.nodes.size())};
  for (const Spelling spelling : {as_written, composed, bare, without_punctuation}) {
    for (const Context context : {Context::path, Context::parent, Context::none}) {
      match_by({spelling, context}, rig, donor, matches);
    }
  }
  match_holders(rig, donor, matches);
  return std::move(matches.of_donor);
}

std::vector<ParameterId> match_parameters(const Rig& rig, const Rig& donor) {
  std::vector<ParameterId> matches(donor.parameters.size(), no_id);
  const Owners ours = parameters_by_owner(rig);
  for (const auto& [owner, theirs] : parameters_by_owner(donor)) {
    if (ours.contains(owner)) match_owned(rig, ours.at(owner), donor, theirs, matches);
  }
  return matches;
}

}  // namespace riglint::borrow
