#include "formats/spine/shapes.hpp"

#include <algorithm>

#include "support/capacity.hpp"
#include "support/text.hpp"

namespace riglint::spine {
namespace {

using Type = Attachment::Type;

Vec3f position(double x, double y, JsonValue place) { return {to_float(x, place), to_float(y, place), 0}; }

Mesh region_mesh(JsonValue region) {
  const Vec3 centre{region.number_or("x", 0), region.number_or("y", 0), 0};
  const Vec3 half{region.number_or("scaleX", 1) * region.number_or("width", 0) / 2,
                  region.number_or("scaleY", 1) * region.number_or("height", 0) / 2, 0};
  const Mat3 turn = rotation_from_euler({0, 0, region.number_or("rotation", 0)});
  Mesh mesh{.triangles = {{0, 1, 2}, {0, 2, 3}}};
  for (const Vec3& side : {Vec3{-1, -1, 0}, Vec3{1, -1, 0}, Vec3{1, 1, 0}, Vec3{-1, 1, 0}}) {
    const Vec3 corner = centre + turn * (side * half);
    mesh.positions.push_back(position(corner.x, corner.y, region));
  }
  return mesh;
}

std::vector<Triangle> read_triangles(JsonValue list, std::size_t vertex_count) {
  if (list.size() % 3 != 0) {
    list.fail(fmt::format("expected three indices to a triangle, found {} in all", list.size()));
  }
  std::vector<Triangle> triangles(list.size() / 3);
  for (std::size_t i = 0; i < list.size(); ++i) {
    triangles[i / 3][i % 3] = static_cast<std::uint32_t>(list[i].index(vertex_count, "vertex"));
  }
  return triangles;
}

/// A key's displacements, which start part-way through the list of x, y pairs.
Morph read_morph(JsonValue key, std::size_t position_count) {
  const JsonValue numbers = key.array_or_empty("vertices");
  std::size_t at = key.count_or("offset", 0);
  if (numbers.size() > 0 && at + numbers.size() > 2 * position_count) {
    key.fail(fmt::format("the key runs to number {}, and the attachment has {}", at + numbers.size(),
                         2 * position_count));
  }
  Morph morph;
  for (const JsonValue item : numbers) {
    const auto index = static_cast<std::uint32_t>(at / 2);
    const auto axis = static_cast<int>(at++ % 2);
    if (item.number() == 0) continue;
    if (morph.indices.empty() || morph.indices.back() != index) {
      morph.indices.push_back(index);
      morph.offsets.emplace_back(0.0F);
    }
    morph.offsets.back()[axis] = to_float(item.number(), item);
  }
  return morph;
}

/// The values of a deform parameter that stand for the way from one key to the next.
struct Interval {
  double origin;  // stands for the first key, and origin + 1 for the second
  double low;     // how far along the way the curve goes: past 0 and 1 where it overshoots
  double high;
};

/// A key's weight rises along the interval that leads to it, falls along its own, and is 0 everywhere else.
std::vector<Vec2> response_of(const std::optional<Interval>& before, const Interval& own) {
  const double first = before ? before->origin + before->low : own.origin + own.low;
  const double last = own.origin + own.high;
  std::vector<Vec2> response{{first - 1, 0}, {first - 0.5, 0}};
  if (before) {
    response.insert(response.end(), {{first, before->low}, {before->origin + before->high, before->high}});
  }
  response.insert(
      response.end(),
      {{own.origin + own.low, 1 - own.low}, {last, 1 - own.high}, {last + 0.5, 0}, {last + 1, 0}});
  return response;
}

Spline spline_of(JsonValue path, const Mesh& mesh, Part part) {
  Spline spline{mesh, std::move(part), path.boolean_or("closed", false),
                path.boolean_or("constantSpeed", true), path.array_or_empty("lengths").numbers()};
  std::vector<double>& lengths = spline.stored_lengths;
  if (lengths.size() > spline.curve_count()) lengths.resize(spline.curve_count());
  if (!spline.constant_speed && (lengths.size() < spline.curve_count() || !std::ranges::is_sorted(lengths))) {
    path.fail(fmt::format("\"lengths\" must hold a running total for each of its {}",
                          counted(spline.curve_count(), "curve")));
  }
  return spline;
}

}  // namespace

Shapes::Shapes(Skeleton& skeleton) : skeleton_(skeleton) {
  for (std::uint32_t index = 0; index < skeleton.slots.size(); ++index) {
    const Slot& slot = skeleton.slots[index];
    if (!skeleton.bones[slot.bone].active) continue;
    for (const std::string_view key : slot.shown_keys) {
      const Attachment* attachment = skeleton.skins.worn(index, key);
      if (attachment == nullptr) continue;
      if (attachment->draws() || (attachment->type == Type::path && slot.splines)) add_showing(*attachment);
    }
  }
}

void Shapes::add_showing(const Attachment& attachment) {
  constexpr int longest_chain = 32;
  const Attachment* geometry = &attachment;
  const Attachment* deformed = &attachment;
  for (int links = 0; geometry->type == Type::linked_mesh; ++links) {
    if (links == longest_chain) attachment.json.fail("the linked meshes form a cycle");
    const bool follows =
        geometry->json.boolean_or(skeleton_.version >= Version::v4_1 ? "timelines" : "deform", true);
    const Attachment* source = &source_of(*geometry);
    if (follows && deformed == geometry) deformed = source;
    geometry = source;
  }
  const auto [entry, is_new] = shapes_.try_emplace(deformed->address);
  Shape& shape = entry->second;
  if (is_new) shape = read_shape(*geometry);
  count_copies(shape.mesh.positions.size() + shape.mesh.triangles.size(), attachment.json);
  showings_.push_back({&attachment, &shape});
}

const Attachment& Shapes::source_of(const Attachment& linked) const {
  const JsonValue json = linked.json;
  const JsonValue key = json.at(skeleton_.version >= Version::v4_3 ? "source" : "parent");
  const std::string_view skin_name = json.string_or("skin", "default");
  const std::optional<JsonValue> slot = json.find("slot");
  const Attachment* source =
      skeleton_.skins.find({skeleton_.skins.find_skin(skin_name).value_or(no_id),
                            slot ? skeleton_.slot_names.named_by(*slot) : linked.address.slot, key.string()});
  if (source == nullptr || (source->type != Type::mesh && source->type != Type::linked_mesh)) {
    key.fail(fmt::format("no mesh named \"{}\" in that slot of the skin \"{}\"", key.string(), skin_name));
  }
  return *source;
}

Shapes::Shape Shapes::read_shape(const Attachment& attachment) const {
  const JsonValue json = attachment.json;
  Shape shape;
  if (attachment.type == Type::region) {
    shape.mesh = region_mesh(json);
  } else if (attachment.type == Type::mesh) {
    const std::size_t count = json.at("uvs").size() / 2;
    read_vertices(json.at("vertices"), count, shape);
    shape.mesh.triangles = read_triangles(json.at("triangles"), count);
  } else {
    const JsonValue count = json.at("vertexCount");
    if (count.count() == 0 || count.count() % 3 != 0) count.fail("a path needs three vertices to each knot");
    read_vertices(json.at("vertices"), count.count(), shape);
  }
  shape.mesh.is_sprite = true;
  return shape;
}

void Shapes::read_vertices(JsonValue list, std::size_t count, Shape& shape) const {
  Mesh& mesh = shape.mesh;
  const auto add_position = [&](std::size_t at) {
    mesh.positions.push_back(position(list[at].number(), list[at + 1].number(), list));
  };
  if (list.size() == 2 * count) {
    for (std::size_t at = 0; at < list.size(); at += 2) add_position(at);
    return;
  }
  mesh.position_per_influence = true;
  mesh.influence_starts.push_back(0);
  std::map<NodeId, std::uint32_t> joint_of;
  for (std::size_t at = 0; at < list.size();) {
    for (std::size_t left = list[at++].count(); left > 0; --left, at += 4) {
      const auto bone = static_cast<NodeId>(list[at].index(skeleton_.bones.size(), "bone"));
      const auto [entry, is_new] =
          joint_of.try_emplace(bone, static_cast<std::uint32_t>(shape.joints.size()));
      if (is_new) shape.joints.push_back({bone});
      add_position(at + 1);
      mesh.influences.push_back({entry->second, to_float(list[at + 3].number(), list)});
    }
    mesh.influence_starts.push_back(static_cast<std::uint32_t>(mesh.influences.size()));
  }
  if (mesh.vertex_count() != count) {
    list.fail(fmt::format("expected {} vertices, found {} with weights", count, mesh.vertex_count()));
  }
}

/// Each key becomes a morph. A weight for each would be copied on every pose, so one parameter plays them
/// all: the way from each key to the next gets an interval of its values, and each morph responds to two.
std::optional<Track> Shapes::add_deform(const Address& address, const Timeline& timeline) {
  const auto found = shapes_.find(address);
  if (found == shapes_.end()) return std::nullopt;
  Shape& shape = found->second;
  if (shape.deform == no_id) {
    shape.deform = add_parameter(skeleton_.rig, {std::string(skeleton_.slots[address.slot].name),
                                                 fmt::format("deform {}", address.key)});
    skeleton_.rig.parameters[shape.deform].is_weight = false;
  }
  Track track{.property = Property::parameter, .target = shape.deform, .curve = empty_curve()};
  std::optional<Interval> before;
  for (std::size_t i = 0; i < timeline.size(); ++i) {
    constexpr double widest_overshoot = 1000;  // keeps the intervals apart within a double's precision
    std::vector<Vec2> corners = timeline.corners(i, 0, 0, 1);
    Interval own{0, 0, 1};
    for (Vec2& corner : corners) {
      corner.y = std::clamp(corner.y, -widest_overshoot, widest_overshoot);
      own = {0, std::min(own.low, corner.y), std::max(own.high, corner.y)};
    }
    own.origin = shape.next_free_value - own.low;
    shape.next_free_value = own.origin + own.high + 1;
    for (Vec2& corner : corners) corner.y += own.origin;
    append_corners(track.curve, corners);

    Morph morph = read_morph(timeline.key(i), shape.mesh.positions.size());
    morph.response = response_of(before, own);
    if (!morph.indices.empty()) shape.mesh.morphs.push_back(std::move(morph));
    before = own;
  }
  return track;
}

Part Shapes::part_of(const Showing& showing, std::size_t morph_count) {
  const Attachment& attachment = *showing.attachment;
  const Slot& slot = skeleton_.slots[attachment.address.slot];
  constexpr std::size_t positions_per_joint = 9;  // in memory
  count_copies(showing.shape->joints.size() * positions_per_joint + morph_count, attachment.json);
  return {.name = std::string(attachment.address.key),
          .mesh = showing.shape->rig_mesh,
          .node = slot.bone,
          .joints = showing.shape->joints,
          .morph_parameters = std::vector<ParameterId>(morph_count, showing.shape->deform),
          .shown_by = slot.attachment,
          .shown_at = key_number(attachment.address.key),
          .faded_by = slot.alpha == no_id ? std::vector<ParameterId>() : std::vector{slot.alpha},
          .opacity = alpha_of(attachment.json, "color") * (slot.alpha == no_id ? slot.setup_alpha : 1),
          .image = std::string(
              attachment.json.string_or("path", attachment.json.string_or("name", attachment.address.key))),
          .layer = attachment.address.slot};
}

void Shapes::finish() {
  Rig& rig = skeleton_.rig;
  for (const Showing& showing : showings_) {
    Shape& shape = *showing.shape;
    const Attachment& attachment = *showing.attachment;
    if (attachment.type == Type::path) {
      Spline spline = spline_of(attachment.json, shape.mesh, part_of(showing, shape.mesh.morphs.size()));
      if (spline.curve_count() > 0) {
        skeleton_.slots[attachment.address.slot].splines->push_back(std::move(spline));
      }
      continue;
    }
    if (shape.rig_mesh == no_id) {
      shape.rig_mesh = static_cast<std::uint32_t>(rig.meshes.size());
      rig.meshes.push_back(std::move(shape.mesh));
    }
    rig.parts.push_back(part_of(showing, rig.meshes[shape.rig_mesh].morphs.size()));
  }
}

/// A linked mesh is a few bytes in the file, however large its source.
void Shapes::count_copies(std::size_t items, JsonValue place) {
  copied_items_ += static_cast<double>(items);
  require_capacity(copied_items_, capacity::vertices, place);
}

void add_point_contacts(Skeleton& skeleton) {
  for (const Attachment* point : skeleton.skins.all_worn()) {
    const NodeId bone = skeleton.slots[point->address.slot].bone;
    if (point->type != Type::point || !skeleton.bones[bone].active) continue;
    // In a skin, the key is the placeholder's name, and the point has one of its own.
    const std::string_view key = point->address.key;
    const std::string_view name = marked_contact(key) ? key : point->json.string_or("name", key);
    if (const auto kind = marked_contact(name)) {
      const Vec3 offset = position(point->json.number_or("x", 0), point->json.number_or("y", 0), point->json);
      skeleton.rig.contacts.push_back({.name = std::string(name), .kind = *kind, .point = {bone, offset}});
    }
  }
}

}  // namespace riglint::spine
