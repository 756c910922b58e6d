#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "libjfr/io/input.hpp"
#include "libjfr/io/output.hpp"

// Joins and splits recordings between chunks. Chunks move as they are, except that an open one is marked finished.
// The inputs must have been opened for rereading.
namespace jfr {

struct Assembled {
  std::size_t chunks = 0;
  std::size_t duplicates = 0;
};

// The inputs go in the order of their start times. Of a chunk that several hold, the longest copy is written, and a
// separator goes between those of different JVMs. Commits.
Assembled assemble(std::span<const std::shared_ptr<Input>> inputs, Output& output);

struct PieceLimits {
  std::size_t chunks = SIZE_MAX;
  std::uint64_t bytes = UINT64_MAX;  // A larger chunk is a piece by itself.
};

struct RecordingPiece {
  std::size_t chunks = 0;
  std::size_t separators = 0;  // Each stays with the chunk after it.
  std::uint64_t bytes = 0;
};

std::vector<RecordingPiece> plan_pieces(Input& input, PieceLimits limits);

// Opens and commits one output after the other.
void disassemble(Input& input, std::span<const RecordingPiece> pieces,
                 const std::function<std::unique_ptr<Output>(std::size_t index)>& open);

}  // namespace jfr
