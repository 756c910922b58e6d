#pragma once

#include "libjfr/api/caller_thread.hpp"
#include "libjfr/api/context_state.hpp"
#include "libjfr/api/interest.hpp"

namespace jfr::detail {

// Is given a recording's events.
class EventSink {
 public:
  virtual ~EventSink() = default;

  virtual void begin_chunk(const Chunk& /*chunk*/) {}
  // The runs hold the wanted events, and may hold other records.
  virtual void events(const Chunk& chunk, std::span<const Bytes> runs) = 0;
  virtual void end_chunk(const Chunk& /*chunk*/) {}
  virtual bool stopped() const { return false; }
};

// Finds the wanted events in parallel, and gives them to a sink in file order, on the caller's thread.
class OrderedPass : public Pass {
 public:
  OrderedPass(EventSink& sink, Interest& interest, CallerThread& caller, ContextState& shared)
      : sink_(sink), interest_(interest), caller_(caller), shared_(shared) {}

  std::unique_ptr<ChunkTask> start(const Chunk& chunk) override;
  bool satisfied() const override { return sink_.stopped(); }

 private:
  class Task;

  EventSink& sink_;
  Interest& interest_;
  CallerThread& caller_;
  ContextState& shared_;
};

}  // namespace jfr::detail
