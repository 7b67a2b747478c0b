#include "simulate/borrow_clips.hpp"

#include <algorithm>
#include <cmath>

#include "simulate/borrow/bake.hpp"
#include "simulate/borrow/match.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace riglint {
namespace borrow {
namespace {

/// Bones that differ in length by more than this factor are in other units, and not of other proportions.
constexpr double most_length_ratio = 5;
/// The log of the ratio from which other proportions get a notice: about a tenth.
constexpr double least_noticed_log_ratio = 0.1;

class Borrower {
 public:
  Borrower(const Rig& rig, const Rig& donor)
      : ours_{rig, motions_in(rig, rig.clips)},
        theirs_{donor, motions_in(donor, donor.clips)},
        nodes_(match_nodes(rig, donor)),
        parameters_(match_parameters(rig, donor)),
        binding_(borrow::bind(ours_, theirs_, nodes_)),
        baker_(ours_, theirs_, binding_.pairs),
        copied_to_(nodes_.size(), no_id) {
    for (const NodePair& pair : binding_.pairs) {
      if (pair.keys_fit) copied_to_[pair.donor_node] = pair.rig_node;
      if (pair.inherit == rig.nodes[pair.rig_node].rest.inherit) continue;
      inherits_.push_back(
          {Property::inherit, pair.rig_node, 0, constant_curve({static_cast<double>(pair.inherit)})});
    }
  }

  void rebind(Clip& clip) {
    std::vector<Track> baked = baker_.bake(clip);
    for_each_track_list(clip, [&](std::vector<Track>& tracks) { tracks = copy_tracks(std::move(tracks)); });
    std::ranges::move(baked, std::back_inserter(clip.tracks));
    // First, so that the clip's own keys for it win.
    clip.tracks.insert(clip.tracks.begin(), inherits_.begin(), inherits_.end());
  }

  /// Fails where the clips would play as something that nobody animated.
  void refuse_misfit() const {
    const std::vector<std::string> lost = moving_names(unmatched_nodes());
    const auto moves = [&](const NodePair& pair) { return theirs_.motions[pair.donor_node].changed.any(); };
    const bool is_still = lost.empty() && lost_parameters_.empty();
    const bool any_fits = binds_a_parameter_ || std::ranges::any_of(binding_.pairs, moves);
    if (!any_fits && !(is_still && !binding_.pairs.empty())) {
      fail(ErrorCode::malformed, "its clips move no node that the rig has: they key {}, and the rig has {}",
           listed(lost.empty() ? all_names(theirs_.rig) : lost), listed(all_names(ours_.rig)));
    }
    if (binding_.length_ratio > most_length_ratio || binding_.length_ratio < 1 / most_length_ratio) {
      fail(ErrorCode::malformed,
           "its bones are {} times as long as the rig's, in the units that each file states; export both at "
           "one scale",
           rounded(binding_.length_ratio));
    }
  }

  [[nodiscard]] std::vector<std::string> mismatches() const {
    std::vector<std::string> said;
    const auto say = [&](std::span<const std::string> names, std::string_view before,
                         std::string_view after) {
      if (!names.empty()) said.push_back(fmt::format("{} {}{}", before, listed(names), after));
    };
    say(moving_names(unmatched_nodes()), "keys", ", which the rig lacks");
    say(std::vector(lost_parameters_.begin(), lost_parameters_.end()), "keys", ", which the rig lacks");
    say(moving_names(binding_.moved_elsewhere), "has another parent than the rig for",
        "; those keys are left out");
    say(moving_names(binding_.misaligned), "has other bone axes or proportions than the rig at", "");
    say(moving_names({baker_.sheared().begin(), baker_.sheared().end()}, true), "shears",
        " through nodes that the rig lacks; that shear is left out");
    if (std::abs(std::log(binding_.length_ratio)) > least_noticed_log_ratio) {
      said.push_back(fmt::format("keys bones {} times as long as the rig's", rounded(binding_.length_ratio)));
    }
    return said;
  }

 private:
  std::vector<Track> copy_tracks(std::vector<Track> tracks) {
    std::vector<Track> copied;
    for (Track& track : tracks) {
      if (track.property == Property::parameter) {
        copy_parameters(std::move(track), copied);
      } else if (copied_to_[track.target] != no_id) {
        track.target = copied_to_[track.target];
        copied.push_back(std::move(track));
      }
    }
    return copied;
  }

  void copy_parameters(Track track, std::vector<Track>& out) {
    const auto targets =
        std::span(parameters_).subspan(track.target + track.first_component, track.curve.width);
    const auto is_gap = [](ParameterId a, ParameterId b) { return b == no_id || b != a + 1; };
    if (targets[0] != no_id && std::ranges::adjacent_find(targets, is_gap) == targets.end()) {
      binds_a_parameter_ = true;
      return out.push_back({Property::parameter, targets[0], 0, std::move(track.curve)});
    }
    for (std::size_t i = 0; i < targets.size(); ++i) {
      const Parameter& parameter = theirs_.rig.parameters[track.target + track.first_component + i];
      if (targets[i] == no_id) {
        lost_parameters_.insert(parameter.owner + "." + parameter.name);
      } else {
        binds_a_parameter_ = true;
        out.push_back({Property::parameter, targets[i], 0, single_component(track.curve, i)});
      }
    }
  }

  [[nodiscard]] std::vector<NodeId> unmatched_nodes() const {
    std::vector<NodeId> ids;
    for (NodeId id = 0; id < nodes_.size(); ++id) {
      if (nodes_[id] == no_id) ids.push_back(id);
    }
    return ids;
  }

  /// Exporters key every node, so only those that move are worth a word.
  [[nodiscard]] std::vector<std::string> moving_names(const std::vector<NodeId>& ids,
                                                      bool even_if_still = false) const {
    std::vector<std::string> names;
    for (const NodeId id : ids) {
      if (even_if_still || theirs_.motions[id].changed.any()) names.push_back(theirs_.rig.nodes[id].name);
    }
    return names;
  }

  static std::vector<std::string> all_names(const Rig& rig) {
    std::vector<std::string> names(rig.nodes.size());
    std::ranges::transform(rig.nodes, names.begin(), &Node::name);
    return names.empty() ? std::vector<std::string>{"no node"} : names;
  }

  AnimatedRig ours_;
  AnimatedRig theirs_;
  std::vector<NodeId> nodes_;
  std::vector<ParameterId> parameters_;
  Binding binding_;
  Baker baker_;
  std::vector<NodeId> copied_to_;  // by donor node
  std::vector<Track> inherits_;    // make the rig pass scale down as the donor does
  std::set<std::string> lost_parameters_;
  bool binds_a_parameter_ = false;
};

}  // namespace
}  // namespace borrow

bool has_skeleton_of(const Rig& rig, const Rig& donor) {
  using namespace borrow;
  const Binding binding = borrow::bind({rig, motions_in(rig, rig.clips)},
                                       {donor, motions_in(donor, donor.clips)}, match_nodes(rig, donor));
  return binding.moved_elsewhere.empty() && 4 * binding.misaligned.size() <= binding.pairs.size() &&
         std::abs(std::log(binding.length_ratio)) <= least_noticed_log_ratio;
}

std::vector<Clip> borrow_clips(Rig& rig, Rig donor, std::string_view donor_name) {
  if (donor.dimensions != rig.dimensions) {
    fail(ErrorCode::malformed, "it is {}D, and the rig is {}D", donor.dimensions, rig.dimensions);
  }
  borrow::Borrower borrower(rig, donor);
  for (Clip& clip : donor.clips) borrower.rebind(clip);
  borrower.refuse_misfit();
  for (const std::string& mismatch : borrower.mismatches()) {
    rig.notices.push_back(fmt::format("{} {}", donor_name, mismatch));
  }
  for (const std::string& feature : donor.unsimulated) {
    if (std::ranges::count(rig.unsimulated, feature) == 0) {
      rig.unsimulated.push_back(fmt::format("{}, in {}", feature, donor_name));
    }
  }
  return std::move(donor.clips);
}

}  // namespace riglint
