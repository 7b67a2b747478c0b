#include "simulate/borrow/binding.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "rig/scale.hpp"
#include "simulate/keys.hpp"
#include "support/capacity.hpp"

namespace riglint::borrow {
namespace {

/// A turn may agree this much less than the best one and still fit, for skeletons of other proportions.
constexpr double agreement_slack = 0.35;
/// Below this mean cosine, some 25 degrees, a node's children lie in other directions than in the rig.
constexpr double least_aligned_agreement = 0.9;
/// Sizes within this log of their ratio, about a factor of 2, are in the same unit of length.
constexpr double same_unit_log_ratio = 0.7;

/// The 24 rotations that take axes to axes.
const std::vector<Mat3>& quarter_turns() {
  static const std::vector<Mat3> all = [] {
    const std::array<Vec3, 6> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}};
    std::vector<Mat3> turns;
    for (const Vec3& x : axes) {
      for (const Vec3& y : axes) {
        if (glm::dot(x, y) == 0) turns.emplace_back(x, y, glm::cross(x, y));
      }
    }
    return turns;
  }();
  return all;
}

/// 1 for equal rotations, and 1/3 for two a quarter turn apart.
double likeness(const Mat3& a, const Mat3& b) {
  return (glm::dot(a[0], b[0]) + glm::dot(a[1], b[1]) + glm::dot(a[2], b[2])) / 3;
}

bool is_near(const Vec3& a, const Vec3& b) { return glm::length(a - b) <= 1e-5 * (1 + glm::length(b)); }

bool is_identity(const Affine& a) {
  const Mat3 change = a.linear - Mat3{1.0};
  return is_near(column_lengths(change), Vec3{0.0}) && is_near(a.translation, Vec3{0.0});
}

double size_of(const Mat3& m) { return std::cbrt(std::abs(glm::determinant(m))); }

/// The ratio between two units of length that `ratio` is, if it is one.
std::optional<double> as_unit_ratio(double ratio) {
  for (const double imperial : {1.0, 2.54, 1 / 2.54, 3.048, 1 / 3.048}) {
    const double exact = imperial * std::pow(10, std::round(std::log10(ratio / imperial)));
    if (std::abs(ratio / exact - 1) < 1e-4) return exact;
  }
  return std::nullopt;
}

/// What we work out once about each file.
struct Skeleton {
  explicit Skeleton(const AnimatedRig& side)
      : rig(side.rig), motions(side.motions), is_joint(skin_joints(rig)) {
    set_rest_values(rig, rest);
  }

  /// The node's usual size, even if it is at rest before it appears.
  [[nodiscard]] double size(NodeId id) const {
    const double at_rest = size_of(scale_columns(Mat3{1.0}, rig.nodes[id].rest_scale()));
    return is_popping(at_rest, motions[id].largest_scale) ? motions[id].largest_scale : at_rest;
  }

  [[nodiscard]] Mat3 signed_turn(NodeId id) const {
    const Local local = local_of(rig, rest, id);
    return scale_columns(local.turn, signs(local.scale));
  }

  [[nodiscard]] Pivots pivots(NodeId id) const {
    return rig.nodes[id].pivots == no_id ? Pivots{} : rig.pivots[rig.nodes[id].pivots];
  }

  const Rig& rig;
  const std::vector<Motion>& motions;
  std::vector<bool> is_joint;
  Channels rest;
};

/// Where one child lies in its parent's space, in each file. No pose changes it, so it shows how the spaces
/// differ even where the files were saved on different frames.
struct Offset {
  Vec3 theirs;
  Vec3 ours;
  bool is_keyed;
};

/// The mean cosine between the offsets, were the spaces to differ by `turn`.
double agreement(std::span<const Offset> offsets, const Mat3& turn) {
  double sum = 0;
  for (const Offset& offset : offsets) {
    sum += glm::dot(glm::normalize(offset.theirs), turn * glm::normalize(offset.ours));
  }
  return offsets.empty() ? 1 : sum / static_cast<double>(offsets.size());
}

class Binder {
 public:
  Binder(const AnimatedRig& ours, const AnimatedRig& theirs, std::span<const NodeId> matches)
      : ours_(ours),
        theirs_(theirs),
        matches_(matches),
        world_(world_basis(ours.rig, theirs.rig)),
        bases_(matches.size()),
        offsets_(matches.size()),
        is_matched_(ours.rig.nodes.size()) {
    for (NodeId id = 0; id < matches.size(); ++id) {
      if (matches[id] == no_id) continue;
      is_matched_[matches[id]] = true;
      note_offset(id);
    }
  }

  Binding run() && {
    for (NodeId id = 0; id < matches_.size(); ++id) {
      if (matches_[id] != no_id) add_pair(id);
    }
    if (!length_ratios_.empty()) {
      std::ranges::sort(length_ratios_);
      binding_.length_ratio = length_ratios_[length_ratios_.size() / 2];
    }
    return std::move(binding_);
  }

 private:
  void note_offset(NodeId id) {
    const NodeId node = matches_[id];
    const NodeId parent = theirs_.rig.nodes[id].parent;
    if (parent == no_id || matches_[parent] == no_id || matches_[parent] != ours_.rig.nodes[node].parent) {
      return;
    }
    if (theirs_.motions[id].changed.place || ours_.motions[node].changed.place) return;
    if (has_pivot_point(theirs_.rig, id) || has_pivot_point(ours_.rig, node)) return;
    const Offset offset{local_of(theirs_.rig, theirs_.rest, id).origin,
                        local_of(ours_.rig, ours_.rest, node).origin, theirs_.motions[id].keyed.place};
    const double shorter = std::min(glm::length(offset.theirs), glm::length(offset.ours));
    if (shorter > 1e-5 && std::isfinite(glm::length(offset.theirs) * glm::length(offset.ours))) {
      offsets_[parent].push_back(offset);
    }
  }

  void step() { capacity::require(++steps_, {10'000'000, "nodes to pass over"}, "matching the nodes"); }

  void add_pair(NodeId id) {
    NodePair pair{.donor_node = id, .rig_node = matches_[id]};
    NodeId their_anchor = theirs_.rig.nodes[id].parent;
    for (; their_anchor != no_id && matches_[their_anchor] == no_id; step()) {
      pair.folded.push_back(their_anchor);
      their_anchor = theirs_.rig.nodes[their_anchor].parent;
    }
    Affine anchor_from_parent;
    NodeId our_anchor = ours_.rig.nodes[pair.rig_node].parent;
    for (; our_anchor != no_id && !is_matched_[our_anchor]; step()) {
      anchor_from_parent = local_of(ours_.rig, ours_.rest, our_anchor).matrix() * anchor_from_parent;
      our_anchor = ours_.rig.nodes[our_anchor].parent;
    }
    const Basis above = their_anchor == no_id ? world_ : bases_[their_anchor];
    bases_[id] = above;
    if (our_anchor != (their_anchor == no_id ? no_id : matches_[their_anchor])) {
      return binding_.moved_elsewhere.push_back(id);
    }
    pair.rig_from_donor = inverse(anchor_from_parent).value_or(Affine{}) *
                          Affine{glm::transpose(above.donor_from_rig) / above.size};
    const Affine conversion = parent_conversion(pair, theirs_.rig, theirs_.rest);
    bases_[id] = pair.basis = {turn_of(pair, conversion, above), size_of_unit(pair, conversion)};
    pair.inherit = inherit_of(pair);
    pair.keys_fit = is_identity(conversion) && pair.basis.is_identity() && have_same_terms(pair);
    judge_offsets(pair);
    binding_.pairs.push_back(std::move(pair));
  }

  [[nodiscard]] Mat3 turn_of(const NodePair& pair, const Affine& conversion, const Basis& above) const {
    const Mat3 same{1.0};
    const Mat3 at_rest =
        glm::transpose(polar_turn(conversion.linear).value_or(same) * theirs_.signed_turn(pair.donor_node)) *
        ours_.signed_turn(pair.rig_node);
    const std::vector<Offset>& offsets = offsets_[pair.donor_node];
    double best_agreement = -1;
    for (const Mat3& turn : quarter_turns()) {
      best_agreement = std::max(best_agreement, agreement(offsets, turn));
    }
    // A child that was simply moved must not turn a node whose own axes agree, to within some 30 degrees.
    const auto fits = [&](const Mat3& turn) {
      return agreement(offsets, turn) >= best_agreement - agreement_slack ||
             (turn == same && likeness(turn, at_rest) > 0.9);
    };

    // Exporters treat all bones alike, and a pose is no guide: a bone may have been saved mid-turn.
    const NodeId parent = theirs_.rig.nodes[pair.donor_node].parent;
    if (is_joint(pair.donor_node) && is_joint(parent) && fits(above.donor_from_rig)) {
      return above.donor_from_rig;
    }
    const bool is_posed_alike = ours_.rig.origin().format == theirs_.rig.origin().format &&
                                is_identity(conversion) && theirs_.motions[pair.donor_node].changed.turn;
    if ((is_joint(pair.donor_node) || is_posed_alike) && fits(same)) return same;

    const auto merit = [&](const Mat3& turn) {
      const double like = likeness(turn, at_rest);
      const bool is_usual = turn == same || turn == above.donor_from_rig;
      return (fits(turn) ? 8 : 0) + (like > 0.9999 ? 4 : 0) + (is_usual ? 2 : 0) + like;
    };
    return *std::ranges::max_element(quarter_turns(), {}, merit);
  }

  [[nodiscard]] double size_of_unit(const NodePair& pair, const Affine& conversion) const {
    const double carried = 1 / size_of(conversion.linear);
    const double at_rest = carried * ours_.size(pair.rig_node) / theirs_.size(pair.donor_node);
    if (!std::isnormal(carried)) return 1;
    const auto snapped = [](double size) { return std::abs(size - 1) < 1e-5 ? 1 : size; };
    if (!std::isnormal(at_rest)) return snapped(carried);
    const bool is_steady =
        !theirs_.motions[pair.donor_node].changed.size && !ours_.motions[pair.rig_node].changed.size;
    const std::optional<double> unit = as_unit_ratio(at_rest / carried);
    if (is_steady && unit) return snapped(carried * *unit);
    // Either this node's scale is the change of unit, or the change goes on down.
    return std::abs(std::log(at_rest)) < std::abs(std::log(at_rest / carried)) ? 1 : snapped(carried);
  }

  [[nodiscard]] Inherit inherit_of(const NodePair& pair) const {
    const Node& theirs = theirs_.rig.nodes[pair.donor_node];
    const Node& ours = ours_.rig.nodes[pair.rig_node];
    if (ours.parent == no_id || theirs.rest.inherit == ours.rest.inherit) return ours.rest.inherit;
    // A parent that holds a change of unit must not be skipped.
    const bool is_same_parent =
        theirs.parent != no_id && matches_[theirs.parent] == ours.parent &&
        std::abs(std::log(ours_.size(ours.parent) / theirs_.size(theirs.parent))) < same_unit_log_ratio;
    return is_same_parent ? theirs.rest.inherit : Inherit::full;
  }

  [[nodiscard]] bool have_same_terms(const NodePair& pair) const {
    const Node& theirs = theirs_.rig.nodes[pair.donor_node];
    const Node& ours = ours_.rig.nodes[pair.rig_node];
    const Pivots a = theirs_.pivots(pair.donor_node);
    const Pivots b = ours_.pivots(pair.rig_node);
    return theirs.euler_order == ours.euler_order && (theirs.pivots == no_id || ours.pivots != no_id) &&
           is_near(a.rotation_offset, b.rotation_offset) && is_near(a.rotation_pivot, b.rotation_pivot) &&
           is_near(a.scaling_offset, b.scaling_offset) && is_near(a.scaling_pivot, b.scaling_pivot) &&
           is_near(a.pre_rotation_deg, b.pre_rotation_deg) &&
           is_near(a.post_rotation_deg, b.post_rotation_deg) &&
           std::ranges::none_of(pair.folded, [&](NodeId id) { return theirs_.motions[id].changed.any(); });
  }

  void judge_offsets(const NodePair& pair) {
    const std::vector<Offset>& offsets = offsets_[pair.donor_node];
    if (agreement(offsets, pair.basis.donor_from_rig) < least_aligned_agreement) {
      binding_.misaligned.push_back(pair.donor_node);
    }
    for (const Offset& offset : offsets) {
      if (offset.is_keyed) {
        length_ratios_.push_back(glm::length(offset.theirs) / pair.basis.size / glm::length(offset.ours));
      }
    }
  }

  [[nodiscard]] bool is_joint(NodeId donor_node) const {
    return donor_node != no_id && (theirs_.is_joint[donor_node] ||
                                   (matches_[donor_node] != no_id && ours_.is_joint[matches_[donor_node]]));
  }

  Skeleton ours_;
  Skeleton theirs_;
  std::span<const NodeId> matches_;
  Basis world_;
  std::vector<Basis> bases_;                  // by donor node
  std::vector<std::vector<Offset>> offsets_;  // of each donor node's children
  std::vector<bool> is_matched_;              // by rig node
  std::vector<double> length_ratios_;
  double steps_ = 0;
  Binding binding_;
};

}  // namespace

Basis world_basis(const Rig& rig, const Rig& donor) {
  const auto axes = [](const Rig& r) { return Mat3{glm::cross(r.up, r.front), r.up, r.front}; };
  const Mat3 turn = axes(donor) * glm::transpose(axes(rig));
  return {glm::determinant(turn) > 0.5 ? turn : Mat3{1.0}, rig.metres_per_unit / donor.metres_per_unit};
}

Binding bind(const AnimatedRig& ours, const AnimatedRig& theirs, std::span<const NodeId> matches) {
  return Binder(ours, theirs, matches).run();
}

bool has_pivot_point(const Rig& rig, NodeId id) {
  if (rig.nodes[id].pivots == no_id) return false;
  const Pivots& p = rig.pivots[rig.nodes[id].pivots];
  return p.rotation_pivot != Vec3{0.0} || p.scaling_pivot != Vec3{0.0} || p.scaling_offset != Vec3{0.0};
}

Local local_of(const Rig& rig, const Channels& values, NodeId id) {
  const Node& node = rig.nodes[id];
  const Transform& own = values.nodes[id];
  Local local = unskewed_local(rig, values, id);
  local.turn = local.turn * skewed_axes(own.skew_deg) * node.baked_axes.value_or(Mat3{1.0});
  return local;
}

Affine parent_conversion(const NodePair& pair, const Rig& donor, const Channels& values) {
  Affine folded;
  for (const NodeId id : pair.folded) folded = local_of(donor, values, id).matrix() * folded;
  return pair.rig_from_donor * folded;
}

}  // namespace riglint::borrow
