// Other programs, such as git, are run with no shell between, so no file's name is ever read as a command.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace riglint {

struct ProcessResult {
  bool succeeded = false;
  std::string output;
};

enum class Stream : std::uint8_t { output, errors };

/// How a program's environment differs from ours. An empty value removes the variable.
using Variables = std::map<std::string, std::string>;

/// Runs a program from the PATH, with no shell and no input, and keeps one of its streams, byte for
/// byte. Nothing where it could not be started.
std::optional<ProcessResult> run_process(const std::vector<std::string>& command, Stream kept,
                                         const Variables& variables = {});

/// A program that stays running, and answers each line that it is sent. For one thread at a time. Each call
/// gives nothing once the program has ended, or if it never started.
class Conversation {
 public:
  Conversation(const std::vector<std::string>& command, const Variables& variables);
  ~Conversation();
  Conversation(const Conversation&) = delete;
  Conversation& operator=(const Conversation&) = delete;

  /// The next line of output. Neither line has its newline.
  std::optional<std::string> ask(const std::string& line);
  /// Exactly so much more of the output.
  std::optional<std::string> read(std::size_t size);

 private:
  struct Running;
  std::unique_ptr<Running> running_;
};

}  // namespace riglint
