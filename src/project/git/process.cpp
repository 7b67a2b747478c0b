#include "project/git/process.hpp"

// Boost.Process uses these, and does not include them.
#include <algorithm>
#include <boost/system/error_code.hpp>

#define BOOST_PROCESS_USE_STD_FS
// Boost 1.86 moved these into v1/, and 1.88 took away their old names.
#include <boost/version.hpp>
#if BOOST_VERSION >= 108600
#include <boost/process/v1/args.hpp>
#include <boost/process/v1/child.hpp>
#include <boost/process/v1/env.hpp>
#include <boost/process/v1/exe.hpp>
#include <boost/process/v1/io.hpp>
#include <boost/process/v1/search_path.hpp>
namespace bp = boost::process::v1;
#else
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/env.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/io.hpp>
#include <boost/process/search_path.hpp>
namespace bp = boost::process;
#endif

#include <mutex>

#include "support/files.hpp"

namespace riglint {
namespace {

/// Only on the PATH: left to itself, Windows would first try the working folder, which is the user's art.
Path find_program(const std::string& name) {
#ifdef _WIN32
  // Boost's search would also take a batch file, and crashes where PATHEXT is not set.
  for (const Path& folder : boost::this_process::path()) {
    Path program = folder / path_from_utf8(name + ".exe");
    if (std::error_code ignored; !folder.empty() && is_regular_file(program, ignored)) return program;
  }
  return {};
#else
  return bp::search_path(name);
#endif
}

/// Held from making a child's pipes until it has started. Another child that began in between would inherit
/// their ends, and keep them open.
std::mutex starting;

template <typename... Streams>
bp::child start(const std::vector<std::string>& command, const Variables& variables, Streams&&... streams) {
  // UTF-16 on Windows.
  const auto native = [](const std::string& text) { return path_from_utf8(text).native(); };
  const Path program = find_program(command.front());
  if (program.empty()) throw bp::process_error(std::make_error_code(std::errc::no_such_file_or_directory));
  std::vector<Path::string_type> arguments;
  for (std::size_t i = 1; i < command.size(); ++i) arguments.push_back(native(command[i]));
#ifndef _WIN32
  // Boost takes the address of each argument's first character, which an empty one lacks.
  for (std::string& argument : arguments) {
    if (argument.empty()) argument.push_back('\0');
  }
#endif
  bp::basic_environment<Path::value_type> environment = bp::basic_native_environment<Path::value_type>();
  for (const auto& [name, value] : variables) {
    environment.erase(native(name));
    if (!value.empty()) environment[native(name)] = native(value);
  }
  return bp::child(bp::exe = program.native(), bp::args = arguments, environment, streams...);
}

}  // namespace

std::optional<ProcessResult> run_process(const std::vector<std::string>& command, Stream kept,
                                         const Variables& variables) try {
  std::unique_lock lock(starting);
  bp::pipe pipe;
  bp::child child =
      kept == Stream::output
          ? start(command, variables, (bp::std_in < bp::null), bp::std_out > pipe, bp::std_err > bp::null)
          : start(command, variables, (bp::std_in < bp::null), bp::std_out > bp::null, bp::std_err > pipe);
  lock.unlock();
  ProcessResult result;
  char buffer[16384];
  while (const int size = pipe.read(buffer, sizeof buffer)) result.output.append(buffer, size);
  child.wait();
  result.succeeded = child.native_exit_code() == 0;
  return result;
} catch (const bp::process_error&) {
  return std::nullopt;
}

struct Conversation::Running {
  bp::pipe input;
  bp::pipe output;
  bp::child child;  // its destructor ends the program
};

Conversation::Conversation(const std::vector<std::string>& command, const Variables& variables) {
  const std::lock_guard lock(starting);
  try {
    auto made = std::make_unique<Running>();
    made->child = start(command, variables, (bp::std_in < made->input), bp::std_out > made->output,
                        bp::std_err > bp::null);
    running_ = std::move(made);
  } catch (const bp::process_error&) {
    running_.reset();
  }
}

Conversation::~Conversation() = default;

std::optional<std::string> Conversation::ask(const std::string& line) try {
  if (!running_) return std::nullopt;
  running_->input.write((line + '\n').c_str(), static_cast<int>(line.size() + 1));
  std::string answer;
  while (const std::optional<std::string> next = read(1)) {
    if (*next == "\n") return answer;
    answer += *next;
  }
  return std::nullopt;
} catch (const bp::process_error&) {
  return std::nullopt;
}

std::optional<std::string> Conversation::read(std::size_t size) try {
  if (!running_) return std::nullopt;
  constexpr std::size_t most_at_once = 1 << 20;
  std::string bytes(size, '\0');
  for (std::size_t at = 0; at < size;) {
    const int count = running_->output.read(&bytes[at], static_cast<int>(std::min(size - at, most_at_once)));
    if (count <= 0) return std::nullopt;
    at += static_cast<std::size_t>(count);
  }
  return bytes;
} catch (const bp::process_error&) {
  return std::nullopt;
}

}  // namespace riglint
