#include "simulate/silhouette.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <limits>
#include <random>

#include "helpers/exact_area.hpp"
#include "simulate/player.hpp"

namespace riglint {
namespace {

/// Loose triangles under one node.
class Soup {
 public:
  void add(const Vec3& a, const Vec3& b, const Vec3& c) {
    const auto first = static_cast<std::uint32_t>(mesh_.positions.size());
    mesh_.positions.insert(mesh_.positions.end(), {Vec3f(a), Vec3f(b), Vec3f(c)});
    mesh_.triangles.push_back({first, first + 1, first + 2});
  }

  void add_quad(const Vec3& corner, const Vec3& across, const Vec3& up) {
    add(corner, corner + across, corner + across + up);
    add(corner, corner + across + up, corner + up);
  }

  [[nodiscard]] const Mesh& mesh() const { return mesh_; }

  [[nodiscard]] ViewAreas areas(const Vec3& position = Vec3{0.0}) const {
    Rig rig{
        .nodes = {Node{.rest = {.translation = position}}}, .meshes = {mesh_}, .parts = {Part{.node = 0}}};
    const Surface surface(rig);
    PosedMesh posed;
    posed.skin(surface, Player(rig, nullptr).pose(0));
    return Silhouette().areas(posed);
  }

  void check_against_clipper() const {
    const ViewAreas measured = areas();
    for (std::size_t view = 0; view < measured.size(); ++view) {
      const double exact = testing::exact_union_area(mesh_.positions, mesh_.triangles, view_axes[view]);
      CAPTURE(view);
      CHECK(std::abs(measured[view] - exact) <= 0.005 * exact + 1e-9);
    }
  }

 private:
  Mesh mesh_;
};

class Scatter {
 public:
  explicit Scatter(unsigned seed) : random_(seed) {}
  double number(double low, double high) {
    return low + (high - low) * static_cast<double>(random_()) / 0x1p32;
  }
  Vec3 vector(double size) { return {number(-size, size), number(-size, size), number(-size, size)}; }

 private:
  std::mt19937 random_;
};

TEST_CASE("the silhouette of a random triangle soup is within 0.5% of Clipper's union") {
  for (unsigned seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    Scatter scatter(seed);
    const double size = std::exp(scatter.number(-4, 0));
    Soup soup;
    for (auto count = static_cast<int>(std::exp(scatter.number(0, 6))); count > 0; --count) {
      const Vec3 centre = scatter.vector(1);
      soup.add(centre + scatter.vector(size), centre + scatter.vector(size), centre + scatter.vector(size));
    }
    soup.check_against_clipper();
  }
}

TEST_CASE("triangles that share corners in any way, and face any way, cancel only where they should") {
  for (unsigned seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    Scatter scatter(seed);
    std::vector<Vec3> corners(9);
    for (Vec3& corner : corners) corner = scatter.vector(1);
    const auto any = [&] { return corners[static_cast<std::size_t>(scatter.number(0, 9))]; };
    Soup soup;
    for (unsigned i = 0; i < 3 + 2 * seed; ++i) soup.add(any(), any(), any());
    soup.check_against_clipper();
  }
}

TEST_CASE("thin parts are measured at every angle, that of the scanlines too") {
  for (const double slope : {0.0, 1.0, -0.3719, -0.37, 0.3719, 1e3}) {
    CAPTURE(slope);
    const Vec3 along = glm::normalize(Vec3{1, slope, 0});
    const Vec3 across{-along.y, along.x, 0};
    Soup soup;
    soup.add_quad({0, 0, 0}, {1, 0, 0}, {0, 1, 0});
    for (int i = 0; i < 5; ++i) soup.add_quad(across * (2 + 0.37 * i), along * 20.0, across * 0.002);
    soup.check_against_clipper();
  }
}

TEST_CASE("small parts far apart are measured") {
  Soup soup;
  for (const Vec3& corner : {Vec3{0, 0, 0}, Vec3{900, 4000, 0}, Vec3{-2000, 70, 0}}) {
    soup.add_quad(corner, {1, 0, 0}, {0, 1, 0});
  }
  CHECK(soup.areas()[0] == doctest::Approx(3).epsilon(0.005));
}

TEST_CASE("a line that crosses hundreds of edges is measured") {
  Soup soup;
  for (int i = 0; i < 400; ++i) soup.add_quad({0.01 * i, 0, 0}, {0.004, 0, 0}, {0, 10, 0});
  CHECK(soup.areas()[0] == doctest::Approx(400 * 0.004 * 10).epsilon(0.005));
}

TEST_CASE("overlaps count once, a flat rig has no side, and distance from the origin costs no precision") {
  Soup soup;
  soup.add_quad({0, 0, 0}, {2, 0, 0}, {0, 1, 0});
  soup.add_quad({1, 0, 0}, {0, 1, 0}, {2, 0, 0});
  const ViewAreas areas = soup.areas({1e9, -1e9, 0});
  CHECK(areas[0] == doctest::Approx(3).epsilon(0.001));
  CHECK(areas[1] == 0);
  CHECK(areas[2] == 0);
}

TEST_CASE("a triangle with a corner that is not finite is left out") {
  Soup soup;
  soup.add({1, 1, 0}, {1, 0, 0}, {1e30, 0, 0});  // before its neighbour, and the last one after
  soup.add_quad({0, 0, 0}, {1, 0, 0}, {0, 1, 0});
  soup.add({0, 0, 0}, {1, 0, 0}, {std::numeric_limits<double>::quiet_NaN(), -5, 0});
  soup.add({0, 0, 0}, {0, 1, 0}, {-1e30, 0, 0});
  CHECK(soup.areas()[0] == doctest::Approx(1).epsilon(0.001));
}

TEST_CASE("welding joins a seam, but not vertices that a morph will part") {
  Soup soup;
  soup.add_quad({0, 0, 0}, {1, 0, 0}, {0, 1, 0});
  Mesh mesh = soup.mesh();
  CHECK(weld(mesh).vertex_count == 4);
  CHECK(weld(mesh).shared_edge_count == 1);
  mesh.morphs.push_back({.indices = {0}, .offsets = {{0, 1, 0}}});
  CHECK(weld(mesh).vertex_count == 5);
  CHECK(weld(mesh).shared_edge_count == 0);
}

}  // namespace
}  // namespace riglint
