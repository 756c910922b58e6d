#include "libjfr/pipeline/parallel_for.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

namespace jfr {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, body); });
}

std::size_t thread_count() { return tbb::this_task_arena::max_concurrency(); }

}  // namespace jfr
