#include "libjfr/pipeline/parallel_for.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <exception>

#include "libjfr/pipeline/cpu_quota.hpp"
#include "libjfr/pipeline/stage_clock.hpp"

namespace jfr {
namespace {

bool in_pipeline() { return tbb::this_task_arena::current_thread_index() != tbb::task_arena::not_initialized; }

}  // namespace

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  const StageClock clock(Stage::parallel);
  const auto loop = [&] { tbb::parallel_for(std::size_t{0}, count, body); };
  if (in_pipeline()) return tbb::this_task_arena::isolate(loop);
  tbb::task_arena(static_cast<int>(default_thread_count())).execute(loop);
}

void parallel_in_order(std::size_t threads, const std::function<OrderedWork()>& next) {
  using Delivery = std::function<void()>;
  const auto failure = [] { return [error = std::current_exception()] { std::rethrow_exception(error); }; };
  bool has_failed = false;
  const auto take = [&](tbb::flow_control& flow) -> OrderedWork {
    const StageClock clock(Stage::split);
    try {
      if (OrderedWork work = has_failed ? nullptr : next()) return work;
    } catch (...) {
      has_failed = true;
      return [delivery = failure()] { return delivery; };
    }
    flow.stop();
    return nullptr;
  };
  const auto process = [&](const OrderedWork& work) -> Delivery {
    try {
      return work();
    } catch (...) {
      return failure();
    }
  };
  const auto deliver = [](const Delivery& step) {
    const StageClock clock(Stage::deliver);
    step();
  };
  const std::size_t count =
      threads == 0 ? default_thread_count() : std::min<std::size_t>(threads, tbb::info::default_concurrency());
  tbb::task_arena(static_cast<int>(count)).execute([&] {
    using enum tbb::filter_mode;
    tbb::parallel_pipeline(4 * count, tbb::make_filter<void, OrderedWork>(serial_in_order, take) &
                                          tbb::make_filter<OrderedWork, Delivery>(parallel, process) &
                                          tbb::make_filter<Delivery, void>(serial_in_order, deliver));
  });
}

std::size_t default_thread_count() {
  static const std::size_t count =
      std::min<std::size_t>(tbb::info::default_concurrency(), cpu_quota().value_or(SIZE_MAX));
  return count;
}

std::size_t thread_count() { return in_pipeline() ? tbb::this_task_arena::max_concurrency() : default_thread_count(); }

}  // namespace jfr
