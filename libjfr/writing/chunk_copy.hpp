#pragma once

#include <span>
#include <vector>

#include "jfr/detail/chunk.hpp"
#include "libjfr/encoding/buffer.hpp"
#include "libjfr/reading/chunk_source.hpp"

// Whole chunks in memory, for the rare chunk that cannot be read as it is stored.
namespace jfr {

// Gathers constants, in any order of their types, into one checkpoint record.
class CheckpointBuilder {
 public:
  explicit CheckpointBuilder(const Chunk& chunk) : chunk_(chunk), pools_(chunk.metadata().types().size()) {}

  void add(const Type& type, std::uint64_t key, Bytes value);
  Buffer encode() const;

 private:
  struct Pool {
    std::uint64_t count = 0;
    Buffer entries;
  };

  const Chunk& chunk_;
  std::vector<Pool> pools_;  // By type index.
};

// With the clock and the place of `original`.
RawChunk chunk_of_parts(const Chunk& original, std::span<const Bytes> events, Bytes checkpoint, Bytes metadata_body);

// The events outside `gaps`, and every constant. The gaps are parts of the body, in order, with whole records between.
RawChunk copy_without(const Chunk& chunk, std::span<const Bytes> gaps);

// What is left of `whole` without `gaps`, which are parts of it, in order.
std::vector<Bytes> between_gaps(Bytes whole, std::span<const Bytes> gaps);

}  // namespace jfr
