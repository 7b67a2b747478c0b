#include "math/triangulate.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "math/rotation.hpp"

namespace riglint {
namespace {

std::vector<Triangle> triangles_of(const std::vector<Vec3f>& outline) {
  std::vector<std::uint32_t> corners(outline.size());
  std::iota(corners.begin(), corners.end(), 0);
  std::vector<Triangle> triangles;
  triangulate(outline, corners, triangles);
  return triangles;
}

/// Without signs, so it equals the outline's area only if no triangle strays outside.
double covered_area(const std::vector<Vec3f>& outline) {
  const std::vector<Triangle> triangles = triangles_of(outline);
  CHECK(triangles.size() == outline.size() - 2);
  double area = 0;
  for (const Triangle& t : triangles) {
    const Vec3 a = outline[t[0]];
    area += glm::length(glm::cross(Vec3(outline[t[1]]) - a, Vec3(outline[t[2]]) - a)) / 2;
  }
  return area;
}

double shoelace_area(const std::vector<Vec3f>& outline) {
  double sum = 0;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    sum += glm::cross(Vec3(outline[i]), Vec3(outline[(i + 1) % outline.size()])).z;
  }
  return std::abs(sum) / 2;
}

void check_from_every_corner(std::vector<Vec3f> outline, double area) {
  for (int winding = 0; winding < 2; ++winding, std::ranges::reverse(outline)) {
    for (std::size_t i = 0; i < outline.size(); ++i) {
      std::rotate(outline.begin(), outline.begin() + 1, outline.end());
      CHECK(covered_area(outline) == doctest::Approx(area));
    }
  }
}

TEST_CASE("a convex polygon becomes a fan from its first corner, and two corners become nothing") {
  CHECK(triangles_of({{0, 0, 0}, {2, 0, 0}, {3, 1, 0}, {1, 3, 0}, {-1, 1, 0}}) ==
        std::vector<Triangle>{{0, 1, 2}, {0, 2, 3}, {0, 3, 4}});
  CHECK(triangles_of({{0, 0, 0}, {2, 0, 0}}).empty());
}

TEST_CASE("a concave polygon is covered exactly, in any plane") {
  // A 3 by 2 box with a 1 by 1 notch.
  std::vector<Vec3f> notched{{0, 0, 0}, {3, 0, 0}, {3, 2, 0}, {2, 2, 0},
                             {2, 1, 0}, {1, 1, 0}, {1, 2, 0}, {0, 2, 0}};
  for (int tilt = 0; tilt < 4; ++tilt) {
    check_from_every_corner(notched, 5);
    for (Vec3f& point : notched) point = rotation_from_euler({50, 70, 20}) * Vec3(point);
  }
}

TEST_CASE("repeated points, straight runs and bridged holes add no area") {
  // A 2 by 2 box less a 1 by 1 corner, with its inward corner given twice and a point along its base.
  check_from_every_corner(
      {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {2, 1, 0}, {1, 1, 0}, {1, 1, 0}, {1, 2, 0}, {0, 2, 0}}, 3);
  // A 3 by 3 box with a 1 by 1 hole.
  check_from_every_corner({{0, 0, 0},
                           {3, 0, 0},
                           {3, 3, 0},
                           {0, 3, 0},
                           {0, 0, 0},
                           {1, 1, 0},
                           {1, 2, 0},
                           {2, 2, 0},
                           {2, 1, 0},
                           {1, 1, 0}},
                          8);
}

TEST_CASE("random skylines on a grid are covered exactly") {
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    std::vector<Vec3f> outline{{8, 0, 0}, {0, 0, 0}};
    for (int x = 0; x < 8; ++x) {
      const auto height = 1 + random() % 3;
      outline.insert(outline.end(), {{x, height, 0}, {x + 1, height, 0}});
    }
    std::rotate(outline.begin(), outline.begin() + round % 18, outline.end());
    CHECK(covered_area(outline) == doctest::Approx(shoelace_area(outline)));
  }
}

TEST_CASE("a comb and a spiral of 100,000 corners are covered exactly") {
  constexpr int count = 100'000;
  std::vector<Vec3f> comb{{count, -1, 0}, {0, -1, 0}};
  std::vector<Vec3f> spiral(count);
  for (int i = 0; i <= count; ++i) comb.emplace_back(i, i % 2 * 1000, 0);
  for (int i = 0; i < count / 2; ++i) {
    const double angle = i * 0.01;
    const Vec3 direction{std::cos(angle), std::sin(angle), 0};
    spiral[i] = direction * (10 + angle);
    spiral[count - 1 - i] = direction * (13 + angle);
  }
  CHECK(covered_area(comb) == doctest::Approx(shoelace_area(comb)));
  CHECK(covered_area(spiral) == doctest::Approx(shoelace_area(spiral)));
}

TEST_CASE("an outline that crosses itself, or has no extent, still gives its triangles") {
  CHECK(triangles_of({{0, 0, 0}, {2, 2, 0}, {2, 0, 0}, {0, 2, 0}, {1, 5, 0}, {1, -5, 0}}).size() == 4);
  CHECK(triangles_of(std::vector<Vec3f>(1000, Vec3f{1})).size() == 998);
  CHECK(triangles_of({{0, 0, 0}, {NAN, 2, 0}, {2, 0, 0}, {0, 2, 0}}).size() == 2);
}

}  // namespace
}  // namespace riglint
