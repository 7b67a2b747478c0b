#include "simulate/godot/weights.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <numeric>
#include <utility>

namespace riglint {

std::vector<Influence> imported_influences(const Mesh& mesh, std::size_t vertex,
                                           const ImportSettings& settings) {
  std::vector<Influence> kept(mesh.influences.begin() + mesh.influence_starts[vertex],
                              mesh.influences.begin() + mesh.influence_starts[vertex + 1]);
  if (kept.size() <= most_imported_weights) return kept;
  // Of a glTF file it takes the first two sets, whatever they hold.
  if (settings.is_fbx) std::ranges::stable_sort(kept, std::greater(), &Influence::weight);
  kept.resize(most_imported_weights);
  const float sum = std::accumulate(kept.begin(), kept.end(), 0.0F,
                                    [](float so_far, const Influence& each) { return so_far + each.weight; });
  for (Influence& influence : kept) influence.weight /= sum > 0 ? sum : 1;
  return kept;
}

Surface imported_surface(const Rig& rig) {
  const ImportSettings* settings = rig.documents.front().import_settings.get();
  std::vector<WeldedMesh> welded;
  welded.reserve(rig.meshes.size());
  for (const Mesh& in_file : rig.meshes) {
    Mesh mesh = in_file;
    if (settings != nullptr && !mesh.position_per_influence) {
      mesh.influences.clear();
      for (std::size_t vertex = 0; vertex + 1 < mesh.influence_starts.size(); ++vertex) {
        std::ranges::copy(imported_influences(in_file, vertex, *settings),
                          std::back_inserter(mesh.influences));
        mesh.influence_starts[vertex + 1] = static_cast<std::uint32_t>(mesh.influences.size());
      }
    }
    welded.push_back(weld(mesh));
  }
  return {rig, std::move(welded)};
}

}  // namespace riglint
