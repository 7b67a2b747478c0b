#include "checks/anchor/anchors.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/glob.hpp"

namespace riglint {
namespace {

/// The length of `move`, negative where it is mostly downwards.
double signed_length(const Vec3& move, const Vec3& up) {
  const double length = glm::length(move);
  return glm::dot(move, up) < -length / 2 ? -length : length;
}

/// The lowest vertex's height above the floor.
double gap_under(const Rig& rig, Snapshot& shown, const PartSet& left_out) {
  return shown.vertical_span(left_out).value_or(Vec2{rig.floor_height}).x - rig.floor_height;
}

}  // namespace

bool reaches_into(std::span<const FrameRange> ranges, const Clip& clip) {
  return ranges.empty() || std::ranges::any_of(ranges, [&](const FrameRange& range) {
           return range.last > clip.start_s * clip.fps - 1 && range.first < clip.end_s * clip.fps + 1;
         });
}

std::vector<Anchor> Anchor::all_in(const ClipRun& run) {
  const Rig& rig = run.rig;
  std::vector<Anchor> anchors;
  for (std::uint32_t i = 0; i < rig.deformers.size(); ++i) {
    const std::optional<NodePoint>& contact = rig.deformers[i].contact;
    if (!contact) continue;
    Anchor& anchor = anchors.emplace_back(Anchor(run));
    anchor.kind = Kind::deformer;
    anchor.name = contact->node == no_id ? "its contact" : rig.nodes[contact->node].name;
    anchor.point = *contact;
    anchor.deformer = i;
    anchor.without_deformer_ = std::make_unique<Snapshot>(run);
  }
  // A deformer's contact guards only against that deformer, so keyed scale still needs the floor.
  const auto is_unguarded = [&](ScaleSource source) {
    return source.type != ScaleSource::Type::deformer || !rig.deformers[source.index].contact;
  };
  bool needs_floor = anchors.empty() || std::ranges::any_of(run.scale_sources(), is_unguarded);
  std::vector<NodePoint> floor_points;
  for (const Contact& contact : rig.contacts) {
    if (run.clip == nullptr || !reaches_into(contact.frames, *run.clip) ||
        (!contact.clips.empty() && !any_name_matches(contact.clips, run.clip->name))) {
      continue;
    }
    Anchor& anchor = anchors.emplace_back(Anchor(run));
    anchor.kind = contact.kind == Contact::Kind::pinned ? Kind::pinned : Kind::floor;
    anchor.name = contact.name;
    anchor.point = contact.point;
    anchor.contact_ = &contact;
    if (anchor.kind == Kind::pinned) {
      anchor.in_rest_pose_ = Player(rig, nullptr).pose(0, Held::everything()).drawn(contact.point);
    }
    // A point on a ball rolls off the floor while the ball stays on it. A pin, or frames, leave nothing open.
    needs_floor &= anchor.kind == Kind::floor && contact.frames.empty();
    floor_points.push_back(contact.point);
  }
  if (needs_floor && run.clip != nullptr && run.facts.has_geometry()) {
    anchors.emplace_back(Anchor(run)).stands_in_for_ = std::move(floor_points);
  }
  return anchors;
}

bool Anchor::is_declared_on(const Frame& frame) const {
  const double authored = frame.number() / run_->timeline.fps() * run_->clip->fps;
  return contact_->frames.empty() || std::ranges::any_of(contact_->frames, [&](const FrameRange& range) {
           return authored >= range.first - 1e-3 && authored <= range.last + 1e-3;
         });
}

bool Anchor::is_on_floor(double height) const {
  return std::abs(height - run_->rig.floor_height) <= 0.01 * run_->facts.height();
}

const PartSet& Anchor::left_out(Snapshot& rest) const {
  const Bystanders& parts = run_->bystanders();
  const std::optional<Vec2> span =
      parts.unreached.empty() ? std::nullopt : rest.vertical_span(parts.unreached);
  return span && is_on_floor(span->x) ? parts.unreached : parts.apart;
}

double Anchor::offset_of(Snapshot& shown, Snapshot& rest, const Vec3& began_at) const {
  const Rig& rig = run_->rig;
  if (kind == Kind::inferred) return gap_under(rig, shown, left_out(rest));
  const Vec3 position = shown.pose().drawn(point);
  if (kind == Kind::floor) return glm::dot(position, rig.up) - rig.floor_height;
  const double moved = signed_length(position - rest.pose().drawn(point), rig.up);
  if (kind == Kind::deformer) return moved;
  // Riggers often scale about the centre and key the position to keep the point in place, which is no fault.
  // In a clip that starts stretched, those keys have moved the start too, and only the rest pose tells the
  // place.
  return std::min(
      {moved, signed_length(position - began_at, rig.up), signed_length(position - in_rest_pose_, rig.up)},
      [](double a, double b) { return std::abs(a) < std::abs(b); });
}

std::optional<double> Anchor::floor_offset(Frame& frame) {
  const Rig& rig = run_->rig;
  const Pose& rest = frame.at_rest_scale().pose();
  const double rest_height = glm::dot(rest.drawn(point), rig.up);
  const bool by_frames = !contact_->frames.empty();
  if (!by_frames && !is_on_floor(rest_height)) return std::nullopt;
  // Scale elsewhere, such as a blink, is not to blame for where the point is.
  const Affine& played = frame.unsmeared().pose().drawn(point.node);
  const Affine& held = rest.drawn(point.node);
  if (largest(column_lengths(played.linear - held.linear)) <= 1e-4 * largest(column_lengths(held.linear)) &&
      glm::distance(played.translation, held.translation) <= 1e-4 * run_->facts.height()) {
    return 0;
  }
  const double height = offset_of(frame.unsmeared(), frame.at_rest_scale(), began);
  // Near the floor is all that we know, so a gap that is there at rest scale too does not count.
  const double change = height + rig.floor_height - rest_height;
  return !by_frames && std::abs(change) < std::abs(height) ? change : height;
}

std::optional<double> Anchor::lowest_vertex_offset(Frame& frame) {
  if (!frame.is_scaled() && (has_touched_ || !stands_in_for_.empty())) {
    return std::nullopt;  // there is nothing more to learn from skinning it
  }
  Snapshot& at_rest = frame.at_rest_scale();
  const auto touches = [&](const NodePoint& declared) {
    return is_on_floor(glm::dot(at_rest.pose().drawn(declared), run_->rig.up));
  };
  if (std::ranges::any_of(stands_in_for_, touches)) return std::nullopt;
  const PartSet& ignored = left_out(at_rest);
  const std::optional<Vec2> rest = at_rest.vertical_span(ignored);
  if (!rest || !is_on_floor(rest->x)) return std::nullopt;
  has_touched_ = true;
  return frame.is_scaled() ? gap_under(run_->rig, frame.unsmeared(), ignored) : 0;
}

std::optional<double> Anchor::offset(Frame& frame) {
  if (kind == Kind::inferred) return lowest_vertex_offset(frame);
  if (kind == Kind::deformer) {
    if (!frame.is_scaled()) return 0;
    without_deformer_->take(frame.index(), run_->smears_and({{ScaleSource::Type::deformer, deformer}}));
    // A stretch in mid-air moves every point but its pivot, and has no footing to keep.
    if (run_->rig.deformers[deformer].follows_motion() &&
        frame.pose().deformers[deformer].landing_speed == 0 &&
        !is_on_floor(glm::dot(without_deformer_->pose().drawn(point), run_->rig.up))) {
      return std::nullopt;
    }
    return offset_of(frame.unsmeared(), *without_deformer_, began);
  }
  const bool continues = std::exchange(was_in_contact_, is_declared_on(frame));
  if (!was_in_contact_) return std::nullopt;
  if (kind == Kind::floor) return floor_offset(frame);
  if (!continues) began = frame.at_rest_scale().pose().drawn(point);
  return offset_of(frame.unsmeared(), frame.at_rest_scale(), began);
}

}  // namespace riglint
