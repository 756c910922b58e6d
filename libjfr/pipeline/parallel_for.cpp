#include "libjfr/pipeline/parallel_for.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "libjfr/pipeline/cpu_quota.hpp"

namespace jfr {
namespace {

bool in_pipeline() { return tbb::this_task_arena::current_thread_index() != tbb::task_arena::not_initialized; }

}  // namespace

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  const auto loop = [&] { tbb::parallel_for(std::size_t{0}, count, body); };
  if (in_pipeline()) return tbb::this_task_arena::isolate(loop);
  tbb::task_arena(static_cast<int>(default_thread_count())).execute(loop);
}

std::size_t default_thread_count() {
  static const std::size_t count =
      std::min<std::size_t>(tbb::info::default_concurrency(), cpu_quota().value_or(SIZE_MAX));
  return count;
}

std::size_t thread_count() { return in_pipeline() ? tbb::this_task_arena::max_concurrency() : default_thread_count(); }

}  // namespace jfr
