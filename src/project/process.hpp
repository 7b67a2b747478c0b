#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace riglint {

struct ProcessResult {
  bool succeeded = false;
  std::string output;
};

enum class Stream : std::uint8_t { output, errors };

/// Runs a program from the PATH, with no shell and no input, and keeps one of its streams, byte for
/// byte. Nothing where it could not be started.
std::optional<ProcessResult> run_process(const std::vector<std::string>& command, Stream kept);

}  // namespace riglint
