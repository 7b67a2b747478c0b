#include "repair/proof/picture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "compare/difference.hpp"
#include "repair/proof/mixing.hpp"
#include "repair/proof/replant.hpp"
#include "repair/proof/survey.hpp"
#include "repair/repairs/repairs.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

using Objection = std::optional<std::string>;
using ClipIndex = std::optional<std::size_t>;

/// Mixes are tried from the moments at which a repair changes most: one in each of this many clips...
constexpr std::size_t most_mixed_moments = 4;
/// ...each with this many moments, shared among the other clips, of which each gets 1 to 8.
constexpr std::size_t blends_per_moment = 256;
constexpr std::size_t most_blends_per_clip = 8;

std::string percent_text(double share) { return rounded(100 * share, 2) + "%"; }

Objection past(double most, const Farthest& found, std::string_view what, std::string_view where) {
  if (found.share_of_height <= std::max(most, still_share)) return std::nullopt;
  const std::string moved = percent_text(found.share_of_height);
  return fmt::format("it would move {} by {}{} of the height, {}; the limit is {}", what,
                     moved == percent_text(most) ? "just over " : "", moved, where, percent_text(most));
}

/// The rest pose comes last.
std::vector<ClipIndex> clips_and_rest(std::size_t count) {
  std::vector<ClipIndex> all(count + 1);
  for (std::size_t clip = 0; clip < count; ++clip) all[clip] = clip;
  return all;
}

void keep_farther(Movement& moved, const Rig& rig, ClipIndex clip, const Farthest& vertices) {
  if (vertices.share_of_height <= std::max(moved.share_of_height, still_share)) return;
  moved = {vertices.share_of_height, std::nullopt, vertices.frame, vertices.name};
  if (clip) moved.clip = rig.clips[*clip].name;
}

class PictureJudge {
 public:
  PictureJudge(const RigChange& change, const PictureTerms& terms, ThreadPool& pool)
      : terms_(terms),
        allowance_(terms.proposal.allowance),
        pool_(pool),
        pair_(change, terms.islands, clips_to_cut(change, terms),
              allowance_.keeps_picture() ? terms.elsewhere.unedited : UneditedClips{}),
        rig_(pair_.before.rig()),
        own_clips_(pair_.before.clips().size()) {}

  PictureVerdict judge() {
    for (const ClipIndex clip : clips_and_rest(rig_.clips.size())) {
      if (is_elsewhere(clip) ? terms_.footprint.changes_the_rig : terms_.footprint.covers(in_whole(clip))) {
        played_.push_back({clip});
      }
    }
    pool_.for_each(played_.size(), [&](std::size_t i) {
      const ClipIndex clip = played_[i].clip;
      const bool is_fine = !is_elsewhere(clip) && may_move(clip);
      played_[i].found = survey(pair_, clip, is_fine ? Sampling::fine : Sampling::frames, terms_.fps, pool_);
    });
    PictureVerdict verdict{first_objection(&PictureJudge::object_to_pose)};
    if (!verdict.objection) {
      verdict.objection = first_objection(&PictureJudge::object_to_footing);
      if (verdict.objection) verdict.replanted = replanted_proposal();
    }
    if (!verdict.objection) verdict.objection = first_objection(&PictureJudge::object_to_jump);
    if (!verdict.objection && allowance_.keeps_picture()) verdict.objection = object_to_mixes();
    for (const Played& each : played_) keep_farther(verdict.moved, rig_, each.clip, each.found.gaps.vertices);
    if (allowance_.keeps_picture()) verdict.attachments = attachments();
    return verdict;
  }

 private:
  struct Played {
    ClipIndex clip;
    Survey found;
  };

  static KeptIndices clips_to_cut(const RigChange& change, const PictureTerms& terms) {
    KeptIndices clips;
    if (terms.footprint.changes_the_rig || terms.proposal.allowance.keeps_picture()) {
      clips = change.before.clips_on(terms.islands);
    }
    for (const std::size_t clip : terms.footprint.clips) {
      if (clip < change.new_cutters.size()) clips.push_back(static_cast<std::uint32_t>(clip));
    }
    clips.settle();
    return clips;
  }

  [[nodiscard]] bool is_elsewhere(ClipIndex clip) const { return clip && *clip >= own_clips_; }
  [[nodiscard]] ClipIndex in_whole(ClipIndex clip) const {
    return clip ? ClipIndex(pair_.before.clips()[*clip]) : std::nullopt;
  }

  /// A clip that came into reach only with another variant's geometry moves with the rest pose.
  [[nodiscard]] bool may_move(ClipIndex clip) const {
    return allowance_.moves_rest_pose || is_elsewhere(clip) ||
           (clip && std::ranges::binary_search(allowance_.clips, *in_whole(clip)));
  }

  [[nodiscard]] std::string name_of(ClipIndex clip) const {
    if (!clip) return "the rest pose";
    const std::string& name = rig_.clips[*clip].name;
    return is_elsewhere(clip) ? fmt::format("{} in {}", name, terms_.elsewhere.files[*clip - own_clips_])
                              : name;
  }

  [[nodiscard]] std::string when(ClipIndex clip, const Farthest& found, std::string_view on = "on") const {
    return clip ? fmt::format("{} frame {} of {}", on, found.frame, name_of(clip)) : "at rest";
  }

  [[nodiscard]] Objection first_objection(Objection (PictureJudge::*object)(const Played&) const) const {
    for (const Played& each : played_) {
      if (Objection objection = (this->*object)(each)) return with_way_out(objection, each.clip);
    }
    return std::nullopt;
  }

  [[nodiscard]] Objection with_way_out(Objection objection, ClipIndex clip) const {
    if (objection && is_elsewhere(clip)) {
      *objection +=
          "; under --in-place, a clip file is repaired with the rig where clips_from links it, or both are "
          "FBX and it is named as Hero@run.fbx is";
    }
    return objection;
  }

  template <typename Where>
  [[nodiscard]] Objection object_to_gaps(const PoseGaps& gaps, Where where) const {
    Objection objection = past(allowance_.vertices, gaps.vertices, "vertices", where(gaps.vertices));
    if (objection || !allowance_.keeps_picture()) return objection;
    return past(allowance_.vertices, gaps.sockets, "what " + gaps.sockets.name + " carries",
                where(gaps.sockets));
  }

  [[nodiscard]] Objection object_to_pose(const Played& played) const {
    const PoseGaps& gaps = played.found.gaps;
    const std::string name = name_of(played.clip);
    if (!gaps.is_finite) {
      return fmt::format("{} could not be compared: it is not finite, or too large to measure", name);
    }
    if (!gaps.switched_part.empty()) {
      return fmt::format("it would change where {} is drawn in {}", gaps.switched_part, name);
    }
    const double moved =
        std::max(gaps.vertices.share_of_height, allowance_.moves_origins ? 0 : gaps.joints.share_of_height);
    if (!may_move(played.clip) && moved > still_share) {
      return fmt::format("it would move {}, which needs no repair, by {} of the height", name,
                         percent_text(moved));
    }
    Objection objection =
        object_to_gaps(gaps, [&](const Farthest& found) { return when(played.clip, found); });
    if (objection || is_elsewhere(played.clip)) return objection;
    return past(allowance_.joints, gaps.joints, gaps.joints.name, when(played.clip, gaps.joints));
  }

  [[nodiscard]] Objection object_to_footing(const Played& played) const {
    const Farthest& lifted = played.found.lifted;
    const Farthest& unplanted = played.found.unplanted;
    const Objection objection = past(allowance_.contacts, lifted, lifted.name, when(played.clip, lifted));
    return objection ? objection
                     : past(allowance_.planted, unplanted, unplanted.name, when(played.clip, unplanted));
  }

  [[nodiscard]] Objection object_to_jump(const Played& played) const {
    // No joint moves, so each jump is the clip's own.
    if (allowance_.rebinds) return std::nullopt;
    const Survey& found = played.found;
    if (found.jump.share_of_height > least_jump_share) {
      return fmt::format("it would make {} jump by {} of the height, {}", found.jump.name,
                         percent_text(found.jump.share_of_height), when(played.clip, found.jump));
    }
    return past(most_unsheared_contact_share, found.strayed, found.strayed.name,
                when(played.clip, found.strayed, "between the frames around"));
  }

  [[nodiscard]] std::optional<Proposal> replanted_proposal() const {
    if (terms_.proposal.replants_from == no_id) return std::nullopt;
    Lifts lifts;
    for (const Played& each : played_) {
      if (!object_to_footing(each)) continue;
      lifts.of_declared_contacts |= each.found.lifts_declared_contact;
      lifts.at_rest |= !each.clip;
      if (each.clip) lifts.clips.push_back(*each.clip);
    }
    return replanted(pair_, terms_.proposal, lifts);
  }

  [[nodiscard]] Objection object_to_mixes() const {
    std::vector<const Played*> peaks;
    for (const Played& each : played_) {
      if (each.clip && !is_elsewhere(each.clip) && each.found.peak_share > still_share) {
        peaks.push_back(&each);
      }
    }
    std::ranges::stable_sort(peaks, {}, [](const Played* each) { return -each->found.peak_share; });
    peaks.resize(std::min(peaks.size(), most_mixed_moments));
    const std::vector<ClipIndex> others = clips_and_rest(rig_.clips.size());
    const auto count =
        static_cast<int>(std::clamp<std::size_t>(blends_per_moment / others.size(), 1, most_blends_per_clip));
    std::vector<Objection> objections(peaks.size() * others.size());
    pool_.for_each(objections.size(), [&](std::size_t i) {
      const Played& peak = *peaks[i / others.size()];
      const ClipIndex other = others[i % others.size()];
      if (other != peak.clip) {
        objections[i] =
            with_way_out(object_to_mix({peak.clip.value_or(0), peak.found.peak_s}, other, count), other);
      }
    });
    const auto first =
        std::ranges::find_if(objections, [](const Objection& each) { return each.has_value(); });
    return first == objections.end() ? std::nullopt : *first;
  }

  /// The rig's own clips have gained the keys that undo a repaired one. Those of other files have not.
  [[nodiscard]] Objection object_to_mix(const ClipMoment& from, ClipIndex other, int count) const {
    const auto where = [&](std::string_view how) {
      return [&, how](const Farthest& found) {
        return fmt::format("when the game {} frame {} of {} to {}", how, found.frame, name_of(from.clip),
                           name_of(other));
      };
    };
    if (other && is_elsewhere(other)) {
      if (Objection objection = object_to_gaps(gaps_after_cut(pair_, from, *other), where("cuts from"))) {
        return objection;
      }
    }
    return object_to_gaps(gaps_in_blend(pair_, from, other, count), where("has faded halfway from"));
  }

  [[nodiscard]] std::vector<AttachmentMove> attachments() const {
    std::vector<AttachmentMove> moves;
    for (NodeId node = 0; node < rig_.nodes.size(); ++node) {
      double share = 0;
      for (const Played& each : played_) share = std::max(share, each.found.gaps.attachments[node]);
      if (share > default_tolerance) moves.push_back({rig_.nodes[node].name, share});
    }
    std::ranges::stable_sort(moves, std::ranges::greater{}, &AttachmentMove::share_of_height);
    return moves;
  }

  const PictureTerms& terms_;
  const Allowance& allowance_;
  ThreadPool& pool_;
  CutPair pair_;
  const Rig& rig_;
  std::size_t own_clips_;  // those of other files follow
  std::vector<Played> played_;
};

}  // namespace

PictureVerdict judge_picture(const RigChange& change, const PictureTerms& terms, ThreadPool& pool) {
  return PictureJudge(change, terms, pool).judge();
}

Movement movement_on(const RigChange& change, const IslandList& islands, const KeptIndices& clips,
                     std::optional<double> fps, ThreadPool& pool) {
  const CutPair pair(change, islands, clips);
  const std::vector<ClipIndex> played = clips_and_rest(clips.size());
  std::vector<Farthest> found(played.size());
  pool.for_each(played.size(), [&](std::size_t i) {
    found[i] = survey(pair, played[i], Sampling::fine, fps, pool).gaps.vertices;
  });
  Movement moved;
  for (std::size_t i = 0; i < played.size(); ++i) keep_farther(moved, pair.before.rig(), played[i], found[i]);
  return moved;
}

}  // namespace riglint
