// Flesh moves aside when it is squashed. In logarithms, keeping volume means that the other axes add up to
// minus the one that leads; the ratio between them is the exponent that is judged.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "checks/advice/advice.hpp"
#include "measure/frame.hpp"
#include "measure/motion/stretch.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

constexpr double growth_exponent = -0.25;  // below it the other axes follow the lead: growth, and no squash
constexpr double same_axis_cosine = 0.5;   // 60 degrees: a longest axis that jumps farther is another axis
constexpr double smear_travel = 0.9;  // diameters a drawing: a stretch this fast bridges a gap, as a smear

/// A stretch as one axis that leads, and the others' answer to it.
struct LeadingAxis {
  double log_along = 0;
  double log_others = 0;  // summed
  Vec3 axis{0.0};

  /// 1 keeps volume, 0 does not compensate, and below 0 the others follow: the part is changing size.
  [[nodiscard]] double exponent() const { return -log_others / log_along; }
};

/// In 2D the axis farther from rest leads; in 3D, the odd one out.
LeadingAxis lead_of(const PrincipalStretch& stretch, int dimensions) {
  const Vec3 logs{std::log(stretch.factors.x), std::log(stretch.factors.y), std::log(stretch.factors.z)};
  const double sum = logs.x + logs.y + logs.z;
  const auto oddness = [&](int i) { return std::abs(logs[i] - (dimensions == 2 ? 0 : sum / 3)); };
  int lead = 0;
  for (int i = 1; i < dimensions; ++i) lead = oddness(i) > oddness(lead) ? i : lead;
  return {logs[lead], sum - logs[lead], stretch.axes[lead]};
}

double uncompensated(const Vec3& factors, int dimensions) {
  const double volume = factors.x * factors.y * (dimensions == 2 ? 1 : factors.z);
  return std::min(std::abs(std::log(std::max(volume, 1e-9))), unevenness(factors, dimensions));
}

/// Drawings in a row in which a node is stretched one way. Only the extreme is judged, because straight
/// in-betweens of sound keys do not keep volume either.
struct StretchPeak {
  NodeId node = no_id;
  std::size_t first = 0, peak = 0, last = 0;
  LeadingAxis lead;
  double unevenness = 0;
  Vec3 longest{0.0};  // the axis that is stretched most, in the node's own axes
  ScaleSource cause;
  double travel = 0;  // along the lead, into or out of the peak
};

class VolumeAdvice {
 public:
  VolumeAdvice(const ClipRun& run, const Limits& limits)
      : run_(run),
        drawings_(run.motion().drawings),
        bodies_(run.motion().bodies()),
        limits_(limits),
        least_log_(std::log1p(limits.at("min_scale"))),
        open_(run_.rig.nodes.size()),
        pops_(run_.rig.nodes.size()) {}

  Outcome advise() {
    for (std::size_t i = 0; i < drawings_.size(); ++i) {
      std::swap(rest_, rest_before_);
      run_.player.pose(drawings_.time_s(i), run_.motion().unsmeared, played_);
      run_.player.pose(drawings_.time_s(i), run_.rest_scale(), rest_);
      blame_.find(run_, played_, uncompensated);
      for (NodeId id = 0; id < open_.size(); ++id) {
        if (bodies_.mass(id) > 0) observe(id, i);
      }
    }
    for (StretchPeak& extreme : open_) close(extreme);
    return report();
  }

 private:
  void observe(NodeId id, std::size_t index) {
    const int dimensions = run_.rig.dimensions;
    StretchPeak& open = open_[id];
    const Vec3 step = index == 0 ? Vec3{0.0} : bodies_.centre(rest_, id) - bodies_.centre(rest_before_, id);
    if (open.peak + 1 == index) open.travel = std::max(open.travel, std::abs(glm::dot(step, open.lead.axis)));
    const std::optional<PrincipalStretch> stretch = drawn_stretch(run_.rig, played_, rest_, id);
    if (!stretch || is_popping(smallest_size(stretch->factors, dimensions))) pops_[id] = true;
    if (pops_[id]) return;
    const double uneven = unevenness(stretch->factors, dimensions);
    if (uneven < least_log_) return close(open);
    int longest = 0;
    for (int i = 1; i < dimensions; ++i) {
      longest = stretch->factors[i] > stretch->factors[longest] ? i : longest;
    }
    const LeadingAxis lead = lead_of(*stretch, dimensions);
    const Vec3 own_axis = stretch->axes[longest] * rest_.nodes[id].turn;
    const double travel = std::abs(glm::dot(step, lead.axis));
    const StretchPeak now{id, index, index, index, lead, uneven, own_axis, blame_.of(id).source, travel};
    // A squash may turn into a stretch between two drawings.
    if (lead.log_along * open.lead.log_along < 0 &&
        std::abs(glm::dot(now.longest, open.longest)) < same_axis_cosine) {
      close(open);
    }
    const std::size_t first = open.node == no_id ? index : open.first;
    if (uneven > open.unevenness + 1e-5) open = now;
    open.first = first;
    open.last = index;
  }

  void close(StretchPeak& extreme) {
    if (extreme.node != no_id && is_faulty(extreme)) faulty_.push_back(extreme);
    extreme = {};
  }

  [[nodiscard]] bool is_faulty(const StretchPeak& extreme) const {
    const LeadingAxis& lead = extreme.lead;
    if (extreme.cause.index == no_id ||
        std::abs(std::expm1(lead.log_along)) < limits_.at("min_scale") - 1e-6) {
      return false;
    }
    const NodeId scaled = extreme.cause.type == ScaleSource::Type::node ? extreme.cause.index : extreme.node;
    const bool is_keyed_smear = lead.log_along > 0 && run_.facts.has_geometry() &&
                                extreme.travel >= smear_travel * bodies_.diameter(scaled);
    const double least = limits_.at("exponent") - 1e-3;
    return !is_keyed_smear &&
           ((lead.exponent() > growth_exponent && lead.exponent() < least) || lead.exponent() * least > 1);
  }

  Outcome report() {
    std::erase_if(faulty_, [&](const StretchPeak& extreme) { return pops_[extreme.node]; });
    std::map<ScaleSource, std::map<NodeId, double>> shares;
    for (const StretchPeak& extreme : faulty_) {
      shares[extreme.cause][extreme.node] = bodies_.mass(extreme.node) / bodies_.mass_around(extreme.node);
    }
    std::map<ScaleSource, double> totals;
    for (const auto& [cause, by_node] : shares) {
      for (const auto& [node, share] : by_node) totals[cause] += share;
    }
    WorstFindings notes;
    for (const StretchPeak& extreme : faulty_) {
      if (totals[extreme.cause] >= limits_.at("min_share")) notes.add(describe(extreme));
    }
    return std::move(notes).outcome();
  }

  [[nodiscard]] Finding describe(const StretchPeak& extreme) const {
    const LeadingAxis& lead = extreme.lead;
    const bool is_flat = run_.rig.dimensions == 2;
    const double others = is_flat ? 1 : 2;
    const double least = limits_.at("exponent");
    const bool is_over = lead.exponent() > 1;
    const ScaleSource::Type type = extreme.cause.type;
    Finding note = new_note(run_, is_over ? "overcompensated" : "uncompensated", extreme.cause,
                            type == ScaleSource::Type::node ? extreme.cause.index : extreme.node,
                            {drawings_.frames(extreme.peak).first, std::exp(lead.log_along + lead.log_others),
                             std::exp(lead.log_along * (1 - (is_over ? 1 / least : least))), "ratio"});
    note.subject.node = extreme.node;
    note.frames = {{drawings_.frames(extreme.first).first, drawings_.frames(extreme.last).last}};
    const std::string_view other_axes = is_flat ? "the other axis" : "the other two axes";
    const std::string_view bulk = is_flat ? "area" : "volume";
    note.headline =
        fmt::format("{} {} one axis to {} at frame {} with {} at {}", cause_text(note),
                    lead.log_along < 0 ? "squashes" : "stretches", rounded(std::exp(lead.log_along)),
                    note.worst_frame, other_axes, rounded(std::exp(lead.log_others / others)));
    note.add(Detail::Kind::consequence,
             fmt::format("the part {} {}% of its {}", note.value < 1 ? "loses" : "gains",
                         rounded(100 * std::abs(note.value - 1), 2), bulk));
    note.fix = fmt::format("{} {} to {} to keep the {}, or to {} for a softer look",
                           type == ScaleSource::Type::node ? "key" : "have " + note.cause + " scale",
                           other_axes, rounded(std::exp(-lead.log_along / others), 4), bulk,
                           rounded(std::exp(-lead.log_along * std::min(least + 0.1, 1.0) / others), 4));
    if (type == ScaleSource::Type::deformer) {
      note.fix = fmt::format("set the exponent of {} to 1: {}", note.cause, note.fix);
    }
    return note;
  }

  const ClipRun& run_;
  const Drawings& drawings_;
  const Bodies& bodies_;
  const Limits& limits_;
  double least_log_;
  Pose played_, rest_, rest_before_;
  StretchBlame blame_;
  std::vector<StretchPeak> open_;  // by node
  std::vector<bool> pops_;
  std::vector<StretchPeak> faulty_;
};

Outcome advise_on_volume(const ClipRun& run, const Limits& limits) {
  return run.scale_sources().empty() ? Outcome{} : VolumeAdvice(run, limits).advise();
}

/// On the node that the finding names, unless its subject hangs below that and has more scale on it.
Gauge volume_gauge(const ClipRun& run, const Limits& /*limits*/, const Finding& finding) {
  const auto volume_of = [&run](NodeId node, Frame& frame) {
    const std::optional<PrincipalStretch> stretch =
        drawn_stretch(run.rig, frame.unsmeared().pose(), frame.at_rest_scale().pose(), node);
    return stretch ? stretch->factors.x * stretch->factors.y * stretch->factors.z : 1.0;
  };
  Frame worst(run);
  worst.seek(run.timeline.index_of(finding.worst_frame));
  const NodeId subject = finding.subject.node;
  const bool are_alike =
      std::abs(volume_of(subject, worst) - volume_of(finding.node_id, worst)) <= rest_scale_noise;
  const NodeId node = are_alike ? finding.node_id : subject;
  return {fmt::format("{} of {}", run.rig.dimensions == 2 ? "Area" : "Volume", run.rig.nodes[node].name),
          [=](Frame& frame) { return volume_of(node, frame); }};
}

constexpr std::array volume_limits{
    Limit{"exponent", 0.6, "the softest compensation accepted: 1 keeps volume, and 0 is none"},
    Limit{"min_scale", 0.15, "share by which an axis must be off rest for it to show"},
    Limit{"min_share", 0.33, "share of a body's surface that the scale must reach"},
};

}  // namespace

extern const Check volume_check{
    .id = "volume",
    .summary = "One axis is scaled without the others making up for it.",
    .what =
        "At the extreme of each squash or stretch by k, the other axis should be 1/k in 2D, and the other "
        "two 1/sqrt(k) in 3D: a squash to 0.6 widens by 1.291. `uncompensated` is less than that by more "
        "than a softened exponent allows, and `overcompensated` is as far beyond it, as when the 2D rule is "
        "used in 3D. All scale that reaches a part counts together. Smears, even growth, small parts such as "
        "eyelids, and parts that flip or vanish are exempt.",
    .why =
        "Flesh and rubber move their bulk aside, and do not lose it. A body that gets shorter and no wider "
        "reads as shrinking, and not as squashing.",
    .fix =
        "Key the other axes with the first, or drive them from it. For a deformer, set `exponent` between "
        "0.6 and 1.",
    .limits = volume_limits,
    .kinds = {{.name = "uncompensated",
               .meaning = "the other axes fall short of making up for a scale",
               .gauge = volume_gauge},
              {.name = "overcompensated",
               .meaning = "the other axes go far beyond making up for it",
               .gauge = volume_gauge}},
    .group = &advice_group,
    .start = start_advice<advise_on_volume>};

}  // namespace riglint
