#include "formats/primitives.hpp"

#include <algorithm>
#include <cmath>

namespace riglint {
namespace {

/// A polygon of n sides lacks (2 pi / n)^2 / 6 of its circle's area: 0.16% here.
constexpr std::uint32_t sides = 64;
constexpr std::uint32_t quarter = sides / 4;

/// Built from one quadrant, so that the four ends are exact.
Vec2 on_circle(std::uint32_t step) {
  const double angle = to_radians(360.0 / sides) * (step % quarter);
  Vec2 point{std::cos(angle), std::sin(angle)};
  for (std::uint32_t turn = 0; turn < step / quarter; ++turn) point = {-point.y, point.x};
  return point;
}

void add_quad(Mesh& mesh, std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d) {
  mesh.triangles.push_back({a, b, c});
  mesh.triangles.push_back({a, c, d});
}

/// Turns an outline of radii (x) and heights (y), from the top down, about y.
Mesh turned_outline(const std::vector<Vec2>& outline) {
  Mesh mesh;
  for (const Vec2& point : outline) {
    for (std::uint32_t i = 0; i < sides; ++i) {
      const Vec2 round = on_circle(i) * point.x;
      mesh.positions.emplace_back(round.x, point.y, -round.y);
    }
  }
  for (std::uint32_t upper = 0; upper + sides < mesh.positions.size(); upper += sides) {
    for (std::uint32_t i = 0; i < sides; ++i) {
      const std::uint32_t next = (i + 1) % sides;
      add_quad(mesh, upper + i, upper + sides + i, upper + sides + next, upper + next);
    }
  }
  return mesh;
}

}  // namespace

Mesh cylinder_mesh(double top_radius, double bottom_radius, double height) {
  const double top = height / 2;
  return turned_outline({{0, top}, {top_radius, top}, {bottom_radius, -top}, {0, -top}});
}

Mesh capsule_mesh(double radius, double height) {
  const double cap_level = std::max(height / 2 - radius, 0.0);
  std::vector<Vec2> outline;
  for (const std::uint32_t first : {0U, quarter}) {
    for (std::uint32_t step = first; step <= first + quarter; step += 2) {
      const Vec2 from_top = on_circle(step) * radius;
      outline.emplace_back(from_top.y, from_top.x + (first == 0 ? cap_level : -cap_level));
    }
  }
  return turned_outline(outline);
}

Mesh unit_square() {
  Mesh mesh{.positions = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}}};
  add_quad(mesh, 0, 1, 2, 3);
  return mesh;
}

Mesh unit_cube() {
  Mesh mesh;
  for (const float z : {-1.0F, 1.0F}) {
    for (const Vec3f& corner : unit_square().positions) mesh.positions.emplace_back(corner.x, corner.y, z);
  }
  add_quad(mesh, 3, 2, 1, 0);
  add_quad(mesh, 4, 5, 6, 7);
  for (std::uint32_t i = 0; i < 4; ++i) add_quad(mesh, i, (i + 1) % 4, (i + 1) % 4 + 4, i + 4);
  return mesh;
}

Mesh unit_disc() {
  Mesh mesh;
  for (std::uint32_t i = 0; i < sides; ++i) mesh.positions.emplace_back(on_circle(i), 0);
  for (std::uint32_t i = 1; i + 1 < sides; ++i) mesh.triangles.push_back({0, i, i + 1});
  return mesh;
}

Mesh unit_sphere() {
  constexpr std::uint32_t rings = sides / 2 - 1;
  constexpr std::uint32_t top = rings * sides;
  constexpr std::uint32_t bottom = top + 1;
  Mesh mesh;
  for (std::uint32_t ring = 0; ring < rings; ++ring) {
    const Vec2 from_top = on_circle(ring + 1);
    for (std::uint32_t i = 0; i < sides; ++i) {
      mesh.positions.emplace_back(on_circle(i) * from_top.y, from_top.x);
    }
  }
  mesh.positions.insert(mesh.positions.end(), {{0, 0, 1}, {0, 0, -1}});
  for (std::uint32_t i = 0; i < sides; ++i) {
    const std::uint32_t next = (i + 1) % sides;
    mesh.triangles.push_back({top, i, next});
    for (std::uint32_t upper = 0; upper + sides < top; upper += sides) {
      add_quad(mesh, upper + i, upper + sides + i, upper + sides + next, upper + next);
    }
    mesh.triangles.push_back({bottom, top - sides + next, top - sides + i});
  }
  return mesh;
}

}  // namespace riglint
