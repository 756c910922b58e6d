#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "libjfr/writing/event_pass.hpp"
#include "libjfr/writing/rewrite_pass.hpp"

namespace jfr {

enum class EventOrder : std::uint8_t {
  file,
  end_time,  // Within each chunk, as the JDK prints them. Events that end together stay in file order.
};

// Appends one event's text. For one thread.
using EventRenderer = std::function<void(Buffer& out, const Type& type, const Record& event)>;
// Makes a renderer for each slice of one chunk, from many threads at once.
using RendererFactory = std::function<EventRenderer()>;

// Writes each treated event as text, in bounded memory however far the events expand.
class TextPass : public EventPass {
 public:
  TextPass(Treatment treatment, OutputOpener open, EventOrder order = EventOrder::file)
      : EventPass(std::move(treatment)), open_(std::move(open)), order_(order) {}

  void begin() override;
  // One chunk's text keeps many threads busy, and each chunk has its caches.
  std::size_t most_chunk_bytes() const override { return 30 << 20; }
  // Events of undeclared types, which cannot be rendered.
  std::uint64_t undeclared_events() const { return undeclared_events_; }

 protected:
  // For several chunks at once.
  virtual RendererFactory renderers(const Chunk& chunk, const EventSelector& selector) = 0;

  void conclude() override;
  Output& output() { return *output_; }

 private:
  class Task;

  std::unique_ptr<ChunkTask> read(const Chunk& chunk, EventSelector selector) final;
  Buffer take_buffer();
  void give_back(Buffer buffer);

  OutputOpener open_;
  EventOrder order_;
  std::unique_ptr<Output> output_;
  std::atomic<std::size_t> slice_bytes_ = 4 << 10;
  std::atomic<std::uint64_t> undeclared_events_ = 0;
  std::mutex mutex_;
  std::vector<Buffer> spare_buffers_;
};

}  // namespace jfr
