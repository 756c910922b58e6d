#include <cstdio>
#include <cstdlib>

#include "apps/cli/run.hpp"
#include "apps/process.hpp"

// Before the libraries' static objects, which allocate too.
[[gnu::used, gnu::section(".preinit_array")]] static void (*const first_step)() = jfr::app::handle_lack_of_memory;

int main(int argc, char** argv) {
  jfr::app::prepare_process();
  const int status = jfr::app::run({argv + 1, argv + argc});
#ifndef __SANITIZE_ADDRESS__
  // Every output is complete. Stopping threads and freeing tables in an orderly way would only take time.
  std::fflush(nullptr);
  std::_Exit(status);
#endif
  return status;
}
