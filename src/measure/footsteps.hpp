// Nothing in a file says what a foot is. Here it is whatever stays on the floor, and it slides only as far as
// the stillest spot of its sole does. So a heel that rolls, and a foot that twists, hold their place.
#pragma once

#include <vector>

#include "measure/box.hpp"
#include "measure/frame.hpp"
#include "measure/travel.hpp"

namespace riglint {

/// One stay of one foot on the floor.
struct Footstep {
  struct Moment {
    std::size_t from_index;
    std::size_t frame_index;
    Vec3 slid;  // since it came down, over the ground, in the world
  };

  NodeId foot = no_id;     // the topmost of its nodes
  bool is_on_sole = true;  // for the most part; else it is a hand, a head or a knee
  std::vector<Moment> moments;

  [[nodiscard]] const Moment& farthest() const;
};

/// One figure's steps in one clip.
struct Gait {
  std::vector<Footstep> steps;
  NodeId root = no_id;  // that travels; none in a clip that plays in place
  Vec3 travel{0.0};
  Vec3 ground_velocity{0.0};  // in place, the steady one that suits most of the steps; in units a second
};

/// Follows one figure through a clip.
class Footsteps {
 public:
  /// `rest` is the rest pose, and must outlive it.
  Footsteps(const ClipRun& run, const Figure& figure, Snapshot& rest)
      : run_(run), figure_(figure), rest_(rest) {}

  /// Frames must come in order.
  void observe(Frame& frame);

  [[nodiscard]] Gait gait(const ClipEnds& ends) const;

 private:
  /// Of the parts that touch, only those that are best placed bear weight. Beside a flat foot, a toe that
  /// pushes off or a hand that trails is not standing.
  enum class Bearing : std::uint8_t { no_sole, tipped, flat };

  /// What the lowest vertices of one node do from one drawing to the next.
  struct Tread {
    NodeId node = no_id;
    double level = 0;  // above the figure's floor
    Box moves;
    Box places;
    double yaw_rad = 0;
    Bearing bearing = Bearing::no_sole;
  };
  struct Stride {
    std::size_t from_index;
    std::size_t to_index;
    double duration_s;
    std::vector<Tread> treads;
  };
  /// How far the spots of one foot go in one stride.
  struct Move {
    const Stride* stride;
    Box box;
    bool on_sole;
  };
  struct Stand {
    NodeId foot = no_id;
    std::vector<Move> moves;
  };

  void find_soles();
  void add_stride(std::size_t to_index);
  [[nodiscard]] std::vector<Tread> find_treads() const;
  [[nodiscard]] double ground_level() const;
  [[nodiscard]] std::vector<Stand> find_stands() const;
  [[nodiscard]] Vec3 ground_velocity(const std::vector<Stand>& stands) const;

  const ClipRun& run_;
  const Figure& figure_;
  Snapshot& rest_;
  std::vector<bool> stands_at_rest_;   // as the figure's nodes
  std::vector<std::uint32_t> owners_;  // by point: an index into the figure's nodes
  std::vector<NodePose> nodes_before_;
  std::vector<NodePose> nodes_;
  std::vector<Vec3> points_before_;
  std::vector<Vec3> points_;
  std::size_t before_index_ = 0;
  std::vector<Stride> strides_;
};

}  // namespace riglint
