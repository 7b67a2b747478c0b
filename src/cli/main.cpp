#include <boost/nowide/args.hpp>

#include <csignal>
#include <exception>
#include <new>

#include "cli/command_line.hpp"
#include "cli/terminal.hpp"
#include "cli/windows.hpp"
#include "support/error.hpp"

int main(int argc, char** argv) {
#ifdef SIGPIPE
  std::signal(SIGPIPE, SIG_IGN);  // a closed pipe must not cost the other reports, or the exit status
#endif
#ifdef SIGXFSZ
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on file size is then an error, as a full disk is
#endif
  try {
#ifdef _WIN32
    riglint::windows::use_binary_streams();
#endif
    const boost::nowide::args as_utf8(argc, argv);
    return riglint::run_command_line({argv + 1, argv + argc});
  } catch (const riglint::InputError& error) {
    riglint::print_diagnostic(error.what());
  } catch (const std::bad_alloc&) {
    riglint::print_diagnostic("out of memory");
  } catch (const std::exception& error) {
    riglint::print_diagnostic(fmt::format("internal error: {}", error.what()));
  }
  return riglint::exit_could_not_lint;
}
