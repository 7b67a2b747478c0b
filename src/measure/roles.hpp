// Geometry cannot tell a shadow from a character, or a socket from a spare bone. Names can.
#pragma once

#include <string>
#include <vector>

namespace riglint {

/// Names or globs, matched in any letter case.
struct Roles {
  /// Parts that belong to no other figure, and stand on nothing.
  std::vector<std::string> scenery{"*shadow*", "*collider*", "UCX_*"};
  /// Nodes that will carry something in the game.
  std::vector<std::string> sockets{"SOCKET_*"};
};

}  // namespace riglint
