// A rig may be made of several files: a mesh and its clip files, a scene and the scenes that it instances,
// and the tables of riglint.toml. Each node, clip and deformer records which one it came from, so that a
// finding can point at the file to edit, and a repair can land there.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "rig/origin.hpp"

namespace riglint {

struct ImportSettings;

struct Document {
  enum class Role : std::uint8_t {
    own,       // the rig's file, or one that it names
    linked,    // a clip file that the project lends it, and that other rigs may play too
    mesh,      // the one that a clip file was found to belong to, which is never edited through it
    settings,  // riglint.toml, which is never edited
  };

  std::string path;  // as it was opened
  Origin origin;
  Role role = Role::own;
  bool has_unread_clips = false;  // others took their place
  /// How Godot imports it. Null for another engine, and for a file that passes through no importer.
  std::shared_ptr<const ImportSettings> import_settings;
};

struct Place {
  std::uint32_t document = 0;  // into `Rig::documents`
  std::uint32_t index = 0;     // among its kind in that file
  int line = 0;                // in a text file that people edit; else 0
};

}  // namespace riglint
