#pragma once

// The pipeline's stages as plain functions, and the messages between them. No stage throws: an error travels in its
// message, so that the first one in the file is the one reported.

#include <atomic>
#include <deque>
#include <exception>
#include <memory>
#include <optional>

#include "libjfr/pipeline/pipeline.hpp"
#include "libjfr/pipeline/slices.hpp"
#include "libjfr/reading/chunk_source.hpp"

namespace jfr {

// Translating format 0.9 costs more than the rest of a pass, so a job keeps its first translations for its next passes.
struct Translations {
  std::deque<std::shared_ptr<const Buffer>> by_chunk;  // Of that format.
  std::atomic<std::size_t> bytes = 0;
};

// One pass of one job.
struct Reading {
  Job job;
  std::size_t pass_index = 0;
  std::unique_ptr<ChunkSource> source;
  std::shared_ptr<Translations> translations = std::make_shared<Translations>();
  std::size_t legacy_chunks = 0;
  std::exception_ptr error;             // Set in order.
  std::atomic<bool> abandoned = false;  // Failed or satisfied: the remaining stages do nothing.

  Pass& pass() const { return *job.passes[pass_index]; }
};

// A chunk on its way, or the mark that follows a reading's last chunk.
struct Unit {
  std::size_t sequence = 0;
  std::shared_ptr<Reading> reading;
  bool ends_reading = false;
  std::size_t bytes = 0;
  std::exception_ptr error;

  std::optional<RawChunk> raw;
  std::shared_ptr<const Chunk> chunk;
  std::unique_ptr<ChunkTask> task;

  std::optional<Slicer> slicer;
  std::atomic<std::size_t> unfinished = 1;  // Slices being processed, and one until the last is cut.
  std::size_t closing_sequence = 0;

  bool large() const { return bytes > large_chunk_size; }
  bool active() const { return task && !reading->abandoned; }
};

// A slice or, if `closing`, the step that follows a unit's last slice.
struct Piece {
  std::size_t sequence = 0;
  std::shared_ptr<Unit> unit;
  bool closing = false;
  Bytes records;
  Delivery delivery;
  std::exception_ptr error;
};

void split_stage(Unit& unit);
void index_stage(Unit& unit);
void process_stage(Piece& piece);
void deliver_stage(Piece& piece);

// In order, at the mark. Returns the job's next pass, if it goes on. Throws what is to end the whole run.
std::shared_ptr<Reading> end_reading(Reading& reading);

}  // namespace jfr
