#include "libjfr/api/parallel_pass.hpp"

namespace jfr::detail {

class ParallelPass::Task : public ChunkTask {
 public:
  Task(ParallelPass& pass, const Chunk& chunk) : pass_(pass), chunk_(chunk) {}

  // Walking to a slice's end is a second reading, and chunks of the usual size keep the threads busy without it.
  SliceSize slice_size() const override { return {1 << 20, 24 << 20}; }

  Delivery process(Bytes records) override {
    pass_.dispatch(chunk_, [&](Dispatcher& dispatcher) { dispatcher.events(chunk_, {&records, 1}); });
    return {};
  }

  Delivery finish() override {
    pass_.dispatch(chunk_, [&](Dispatcher& dispatcher) { dispatcher.end_chunk(chunk_); });
    return {};
  }

 private:
  ParallelPass& pass_;
  const Chunk& chunk_;
};

ParallelPass::Worker& ParallelPass::claim_worker() {
  const std::lock_guard lock(mutex_);
  // A thread's own is busy if a handler waits for other parallel work, and the thread takes a slice meanwhile.
  for (Worker& worker : workers_) {
    if (worker.thread == std::this_thread::get_id() && !worker.busy.exchange(true)) return worker;
  }
  Worker& worker = workers_.emplace_back();
  setup_(worker.handlers);
  worker.dispatcher.emplace(worker.handlers, shared_, stopped_);
  if (!interest_) interest_.emplace(worker.dispatcher->type_names());
  return worker;
}

// An error stops the other threads at once, so it cannot wait for its turn in the pipeline.
void ParallelPass::dispatch(const Chunk& chunk, absl::FunctionRef<void(Dispatcher&)> step) {
  if (stopped_) return;
  std::exception_ptr error;
  try {
    Worker& worker = claim_worker();
    step(*worker.dispatcher);
    worker.busy = false;
    return;
  } catch (const DecodeError& damage) {
    error = std::make_exception_ptr(chunk.locate(damage));
  } catch (...) {
    error = std::current_exception();
  }
  const std::lock_guard lock(mutex_);
  if (!error_) error_ = error;
  stopped_ = true;
}

std::unique_ptr<ChunkTask> ParallelPass::start(const Chunk& chunk) {
  shared_.remember(chunk.metadata());
  dispatch(chunk, [&](Dispatcher& dispatcher) {
    interest_->wanted(chunk.metadata());
    dispatcher.begin_chunk(chunk);
  });
  return std::make_unique<Task>(*this, chunk);
}

void ParallelPass::end() {
  const std::lock_guard lock(mutex_);
  if (error_) std::rethrow_exception(error_);
}

}  // namespace jfr::detail
