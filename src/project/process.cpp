#include "project/process.hpp"

#define BOOST_PROCESS_USE_STD_FS
#if __has_include(<boost/process/v1.hpp>)
#include <boost/process/v1.hpp>
namespace bp = boost::process::v1;
#else
#include <boost/process.hpp>
namespace bp = boost::process;
#endif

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

}  // namespace

std::optional<ProcessResult> run_process(const std::vector<std::string>& command, Stream kept) try {
  const Path program = find_program(command.front());
  if (program.empty()) return std::nullopt;
  std::vector<Path::string_type> arguments;  // UTF-16 on Windows
  for (std::size_t i = 1; i < command.size(); ++i) arguments.push_back(path_from_utf8(command[i]).native());

  bp::pipe pipe;
  const auto start = [&](auto&&... streams) {
    return bp::child(bp::exe = program.native(), bp::args = arguments, (bp::std_in < bp::null), streams...);
  };
  bp::child child = kept == Stream::output ? start(bp::std_out > pipe, bp::std_err > bp::null)
                                           : start(bp::std_out > bp::null, bp::std_err > pipe);
  ProcessResult result;
  char buffer[16384];
  while (const int size = pipe.read(buffer, sizeof buffer)) result.output.append(buffer, size);
  child.wait();
  result.succeeded = child.native_exit_code() == 0;
  return result;
} catch (const bp::process_error&) {
  return std::nullopt;
}

}  // namespace riglint
