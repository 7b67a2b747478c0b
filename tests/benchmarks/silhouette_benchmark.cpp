// silhouette_benchmark RIG: one silhouette by riglint and by Clipper's exact union, on poses from all over
// the rig's clips, and how far apart their areas are.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>

#include "formats/load.hpp"
#include "helpers/exact_area.hpp"
#include "simulate/player.hpp"
#include "simulate/silhouette.hpp"

namespace riglint {
namespace {

/// Many, so that the branch predictor cannot learn them.
constexpr std::size_t pose_count = 48;

std::vector<PosedMesh> meshes_of(const Surface& surface) {
  const Rig& rig = surface.rig;
  std::vector<PosedMesh> meshes(pose_count);
  for (std::size_t i = 0; i < pose_count; ++i) {
    const Clip* clip = rig.clips.empty() ? nullptr : &rig.clips[i * rig.clips.size() / pose_count];
    const double time_s =
        clip == nullptr ? 0 : std::lerp(clip->start_s, clip->end_s, static_cast<double>(i % 7) / 7);
    meshes[i].skin(surface, Player(rig, clip).pose(time_s));
  }
  return meshes;
}

double exact_area(const PosedMesh& posed, std::size_t view) {
  std::vector<Vec3f> points;
  std::vector<Triangle> triangles;
  for (const PosedMesh::Piece& piece : posed.pieces()) {
    const auto first = static_cast<std::uint32_t>(points.size());
    for (const Float4 p : posed.points(piece)) points.emplace_back(p[0], p[1], p[2]);
    for (const Triangle& t : piece.mesh->triangles) {
      triangles.push_back({first + t[0], first + t[1], first + t[2]});
    }
  }
  return testing::exact_union_area(points, triangles, view_axes[view]);
}

void time_riglint(benchmark::State& state, const std::vector<PosedMesh>& meshes) {
  Silhouette silhouette;
  while (state.KeepRunningBatch(static_cast<std::int64_t>(meshes.size() * view_axes.size()))) {
    for (const PosedMesh& posed : meshes) benchmark::DoNotOptimize(silhouette.areas(posed));
  }
}

void time_clipper(benchmark::State& state, const std::vector<PosedMesh>& meshes) {
  std::vector<ViewAreas> measured(meshes.size());
  std::ranges::transform(meshes, measured.begin(),
                         [](const PosedMesh& posed) { return Silhouette().areas(posed); });
  double worst = 0;
  for (std::size_t i = 0; state.KeepRunning(); ++i) {
    const double exact = exact_area(meshes[i / 3], i % 3);
    if (exact > 0) worst = std::max(worst, std::abs(measured[i / 3][i % 3] / exact - 1));
  }
  state.counters["worst_error_percent"] = 100 * worst;
}

}  // namespace
}  // namespace riglint

int main(int argc, char** argv) {
  using namespace riglint;
  benchmark::Initialize(&argc, argv);
  if (argc != 2) {
    fmt::print(stderr, "usage: silhouette_benchmark RIG [--benchmark_...]\n");
    return 2;
  }
  const Rig rig = load_rig(disk_files(), argv[1]);
  const Surface surface(rig);
  const std::vector<PosedMesh> meshes = meshes_of(surface);
  benchmark::RegisterBenchmark("riglint", time_riglint, meshes)->Unit(benchmark::kMicrosecond)->MinTime(2);
  benchmark::RegisterBenchmark("clipper", time_clipper, meshes)
      ->Unit(benchmark::kMicrosecond)
      ->Iterations(3 * pose_count);
  benchmark::RunSpecifiedBenchmarks();
  return 0;
}
