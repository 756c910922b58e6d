#include "apps/shell/interrupt.hpp"

#include <atomic>
#include <csignal>

namespace jfr::app {
namespace {

std::atomic<bool> pending = false;

}  // namespace

void catch_interrupts() {
  // Without SA_RESTART, so that a wait for the keyboard ends too.
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { pending = true; };
  ::sigaction(SIGINT, &action, nullptr);
}

bool interrupted() { return pending.load(std::memory_order_relaxed); }
void forget_interrupt() { pending = false; }

}  // namespace jfr::app
