#pragma once

#include <map>
#include <vector>

#include "formats/spine/skeleton.hpp"
#include "formats/spine/timeline.hpp"

namespace riglint::spine {

/// The geometry of the worn attachments, and their deform keys.
class Shapes {
 public:
  /// Reads every attachment that a slot's `shown_keys` name.
  explicit Shapes(Skeleton& skeleton);

  /// The track that plays an attachment's deform keys. Nothing where no shown attachment follows them.
  std::optional<Track> add_deform(const Address& address, const Timeline& timeline);

  /// Hands the geometry over, as the rig's meshes and parts and the slots' splines.
  void finish();

 private:
  struct Shape {
    Mesh mesh;
    std::vector<Joint> joints;
    /// One parameter plays all of a shape's deform keys, in every animation: see `add_deform`.
    ParameterId deform = no_id;
    double next_free_value = 1;
    std::uint32_t rig_mesh = no_id;
  };
  struct Showing {
    const Attachment* attachment;
    Shape* shape;
  };

  void add_showing(const Attachment& attachment);
  [[nodiscard]] const Attachment& source_of(const Attachment& linked) const;
  [[nodiscard]] Shape read_shape(const Attachment& attachment) const;
  void read_vertices(JsonValue list, std::size_t count, Shape& shape) const;
  [[nodiscard]] Part part_of(const Showing& showing, std::size_t morph_count);
  void count_copies(std::size_t items, JsonValue place);

  Skeleton& skeleton_;
  std::map<Address, Shape> shapes_;  // by the attachment whose deform keys move them
  std::vector<Showing> showings_;
  double copied_items_ = 0;
};

/// Turns the worn point attachments that are named CONTACT_* or PIN_* into contacts.
void add_point_contacts(Skeleton& skeleton);

}  // namespace riglint::spine
