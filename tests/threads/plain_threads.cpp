// Runs the pipeline's stage functions on plain threads, for ThreadSanitizer, which cannot see how oneTBB synchronises.
// These definitions take the place of the library's. All that the flow graph may run at once gets a thread of its own.

#include <deque>
#include <future>
#include <vector>

#include "libjfr/pipeline/parallel_for.hpp"
#include "libjfr/pipeline/slices.hpp"
#include "libjfr/pipeline/stages.hpp"

namespace jfr {
namespace {

// Returns the job's next pass, if the unit ends one.
std::shared_ptr<Reading> carry(const std::shared_ptr<Unit>& unit, const std::function<void()>& wait_for_turn) {
  index_stage(*unit);
  std::deque<Piece> pieces;
  std::vector<std::shared_future<void>> processed;
  while (unit->active() && !unit->slicer->done()) {
    const bool whole = unit->task->slice_size().target == SIZE_MAX;
    const SliceSize size = whole ? SliceSize::whole_chunk() : SliceSize{16 << 10, 16 << 10};
    Piece& piece = pieces.emplace_back(Piece{.unit = unit, .records = unit->slicer->next(size)});
    processed.emplace_back(std::async(std::launch::async, process_stage, std::ref(piece)));
  }
  Piece& closing = pieces.emplace_back(Piece{.unit = unit, .closing = true});
  processed.emplace_back(std::async(std::launch::async, [&closing, slices = processed] {
    for (const auto& slice : slices) slice.wait();
    process_stage(closing);
  }));

  try {
    wait_for_turn();
  } catch (...) {
    processed.back().wait();
    throw;
  }
  for (std::size_t index = 0; index < pieces.size(); ++index) {
    processed[index].wait();
    deliver_stage(pieces[index]);
  }
  return unit->ends_reading ? end_reading(*unit->reading) : nullptr;
}

}  // namespace

void run_jobs(const std::function<std::optional<Job>()>& next_job, const PipelineOptions& /*options*/) {
  std::shared_future<std::shared_ptr<Reading>> latest;
  while (std::optional<Job> job = next_job()) {
    const std::size_t passes = job->passes.size();
    auto reading = std::make_shared<Reading>();
    reading->job = std::move(*job);
    while (reading) {
      const auto unit = std::make_shared<Unit>();
      unit->reading = reading;
      split_stage(*unit);
      latest = std::async(std::launch::async, carry, unit, [earlier = latest] {
        if (earlier.valid()) earlier.get();
      });
      if (unit->ends_reading) reading = reading->pass_index + 1 < passes ? latest.get() : nullptr;
    }
  }
  if (latest.valid()) latest.get();
}

void run_job(Job job, const PipelineOptions& options) {
  std::optional<Job> only = std::move(job);
  run_jobs([&] { return std::exchange(only, std::nullopt); }, options);
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  std::vector<std::future<void>> calls(count);
  for (std::size_t index = 0; index < count; ++index) calls[index] = std::async(std::launch::async, body, index);
  for (std::future<void>& call : calls) call.get();
}

void parallel_in_order(std::size_t /*threads*/, const std::function<OrderedWork()>& next) {
  std::shared_future<void> latest;
  while (OrderedWork work = next()) {
    latest = std::async(std::launch::async, [work = std::move(work), earlier = latest] {
      const std::function<void()> delivery = work();
      if (earlier.valid()) earlier.get();
      delivery();
    });
  }
  if (latest.valid()) latest.get();
}

std::size_t default_thread_count() { return 4; }
std::size_t thread_count() { return default_thread_count(); }

}  // namespace jfr
