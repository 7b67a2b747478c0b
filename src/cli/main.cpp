// Sets the process up, and turns whatever is thrown into one line on standard error and exit status 2.
#include <boost/nowide/args.hpp>

#include <csignal>
#include <cstdlib>
#include <exception>
#include <new>

#include "cli/command_line.hpp"
#include "cli/terminal.hpp"
#include "cli/windows.hpp"
#include "support/error.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#endif

namespace {

/// A third of a short run would go to page faults. So the heap starts as one block, which is kept and reused,
/// and which the kernel may fill with huge pages.
void prepare_heap() {
#ifdef __GLIBC__
  constexpr int block_bytes = 30 << 20;
  mallopt(M_MMAP_THRESHOLD, block_bytes + (1 << 20));
  mallopt(M_TRIM_THRESHOLD, 2 * block_bytes);
  void* const block = std::aligned_alloc(4096, block_bytes);
  madvise(block, block_bytes, MADV_HUGEPAGE);
  std::free(block);
#endif
}

}  // namespace

int main(int argc, char** argv) {
  prepare_heap();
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
