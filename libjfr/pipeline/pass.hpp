#pragma once

#include <absl/functional/any_invocable.h>

#include <memory>

#include "jfr/detail/chunk.hpp"

namespace jfr {

// What a parallel step leaves to be done in file order, by one thread at a time.
struct Delivery {
  absl::AnyInvocable<void()> step;
  std::size_t bytes = 0;  // The memory that it holds until then.
};

// A slice ends at a checkpoint where that is free. Only to keep a slice under `limit` are records walked.
struct SliceSize {
  std::size_t target = 512 << 10;
  std::size_t limit = 4 << 20;

  static constexpr SliceSize never_walked() { return {1 << 20, SIZE_MAX}; }
  static constexpr SliceSize whole_chunk() { return {SIZE_MAX, SIZE_MAX}; }
};

// The work on one chunk. It and its chunk live until its last delivery is done. Any step may throw.
class ChunkTask {
 public:
  virtual ~ChunkTask() = default;

  virtual SliceSize slice_size() const { return {}; }
  // For each slice, a run of whole records, on many threads at once.
  virtual Delivery process(Bytes /*records*/) { return {}; }
  // Once every process() has returned, though their deliveries may still wait. Delivered after them.
  virtual Delivery finish() { return {}; }
};

// One reading of one recording.
class Pass {
 public:
  virtual ~Pass() = default;

  // After the recording's previous pass has ended. Other recordings' deliveries may be running.
  virtual void begin() {}

  // These two run for several chunks at once. prepare() may exchange the chunk, and a null task skips it.
  virtual std::shared_ptr<const Chunk> prepare(std::shared_ptr<const Chunk> chunk) { return chunk; }
  virtual std::unique_ptr<ChunkTask> start(const Chunk& chunk) = 0;

  // Bytes that salvage leaves out: a record, the rest of a chunk or a stretch of the file, followed by `read_padding`.
  // They need not start or end with a record, and a long stretch comes in pieces that overlap. In file order, between
  // begin() and end(), while other threads work on chunks. The bytes last only for the call.
  virtual void lost(Bytes /*bytes*/) {}

  // In order, after each delivery. Once true, the rest of the recording is ignored, with any damage in it.
  virtual bool satisfied() const { return false; }
  // In order, after the last delivery, unless something failed.
  virtual void end() {}

  virtual bool reads_separators() const { return false; }
  // No further chunk is read while so many are in flight, however many threads there are.
  virtual std::size_t most_chunk_bytes() const { return 120 << 20; }
};

}  // namespace jfr
