#pragma once

#include <list>
#include <thread>

#include "libjfr/api/dispatcher.hpp"

namespace jfr::detail {

// Calls handlers on the pipeline's own threads, each of which gets a set of its own.
class ParallelPass : public Pass {
 public:
  ParallelPass(const std::function<void(Handlers&)>& setup, ContextState& shared) : setup_(setup), shared_(shared) {}

  std::unique_ptr<ChunkTask> start(const Chunk& chunk) override;
  bool satisfied() const override { return stopped_; }
  void end() override;

  std::set<std::string> undeclared() const { return interest_ ? interest_->undeclared() : std::set<std::string>(); }

 private:
  class Task;

  // Aligned, as each is written for every event.
  struct alignas(128) Worker {
    std::thread::id thread = std::this_thread::get_id();
    std::atomic<bool> busy = true;
    Handlers handlers;
    std::optional<Dispatcher> dispatcher;
  };

  Worker& claim_worker();
  void dispatch(const Chunk& chunk, absl::FunctionRef<void(Dispatcher&)> step);

  const std::function<void(Handlers&)>& setup_;
  ContextState& shared_;
  std::atomic<bool> stopped_ = false;

  std::mutex mutex_;
  std::list<Worker> workers_;
  std::optional<Interest> interest_;
  std::exception_ptr error_;
};

}  // namespace jfr::detail
