#include "apps/process.hpp"

#include <alloca.h>
#include <fcntl.h>
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <exception>
#include <new>
#include <string_view>

#include "apps/batch/input_flags.hpp"
#include "apps/cli/command.hpp"

namespace jfr::app {
namespace {

// Needs no memory and no lock. Outputs have no name until they are complete, so none is left behind.
[[noreturn]] void give_up(std::string_view cause, std::string_view more = {}) {
  static std::atomic_flag said;
  while (said.test_and_set()) ::pause();
  for (const std::string_view part : {std::string_view("jfr-tool: error: "), cause, more, std::string_view("\n")}) {
    if (::write(STDERR_FILENO, part.data(), part.size()) < 0) break;
  }
  std::_Exit(exit_error);
}

// Abseil's tables and RE2 are not safe to use, or even to destroy, after an allocation has failed.
[[noreturn]] void on_no_memory() { give_up(shortage_in(std::bad_alloc())); }

// oneTBB's threads start one another, and throw where nobody can catch it if the system refuses.
[[noreturn]] void on_uncaught_exception() {
  if (!std::current_exception()) std::abort();
  try {
    throw;
  } catch (const std::exception& error) {
    if (const char* shortage = shortage_in(error)) give_up(shortage);
    give_up("internal error: ", error.what());
  }
}

// Otherwise the first files that we open would take their numbers, and messages would be written into those. The wrong
// end of a pipe fails as a closed descriptor does.
void occupy_closed_descriptors() {
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(standard, F_GETFD) >= 0) continue;
    std::array<int, 2> ends{};
    if (::pipe(ends.data()) != 0 || ::dup2(ends[standard == STDIN_FILENO ? 1 : 0], standard) < 0)
      give_up("a standard stream is closed");
    for (const int end : ends) {
      if (end != standard) ::close(end);
    }
  }
}

// A stack that cannot grow ends the process with a signal, so it takes its addresses while there are some.
[[gnu::noinline]] void grow_stack(std::size_t size) { *static_cast<volatile char*>(alloca(size)) = 0; }

void fit_address_limit() {
  rlimit addresses{};
  rlimit stack{};
  if (::getrlimit(RLIMIT_AS, &addresses) != 0 || addresses.rlim_cur == RLIM_INFINITY) return;
  // Each of malloc's arenas reserves 64 MiB.
  mallopt(M_ARENA_MAX, static_cast<int>(std::clamp<rlim_t>(addresses.rlim_cur >> 29, 1, 256)));
  constexpr rlim_t deepest = 2 << 20;
  void* room = std::malloc(deepest);
  if (room == nullptr) on_no_memory();
  *static_cast<volatile char*>(room) = 0;
  std::free(room);
  if (::getrlimit(RLIMIT_STACK, &stack) == 0) grow_stack(std::min(stack.rlim_cur / 2, deepest));
}

}  // namespace

void handle_lack_of_memory() { std::set_new_handler(on_no_memory); }

void prepare_process() {
  occupy_closed_descriptors();
  std::set_terminate(on_uncaught_exception);
  // A closed pipe and a file-size limit then come back from write() as errors.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  fit_address_limit();
  // Each chunk needs buffers like the last one's. Kept by malloc, they cost no page faults.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
}

}  // namespace jfr::app
