// Godot's meshes have room for eight weights a vertex. The importer drops the rest, and says nothing.
#pragma once

#include <cstddef>
#include <vector>

#include "rig/import_settings.hpp"
#include "simulate/surface.hpp"

namespace riglint {

/// How many of a vertex's influences Godot keeps.
constexpr std::size_t most_imported_weights = 8;

/// Those, with their weights made to add up to 1 again.
std::vector<Influence> imported_influences(const Mesh& mesh, std::size_t vertex,
                                           const ImportSettings& settings);

/// The rig's geometry, with those alone.
Surface imported_surface(const Rig& rig);

}  // namespace riglint
