#pragma once

#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

#include "libjfr/reading/chunk_source.hpp"

// Dumps of one running recording hold the same chunks, and a copy of a repository holds one that was still growing.
namespace jfr {

// What tells one recording's copy of a chunk from another's.
struct ChunkPrint {
  using Origin = std::tuple<std::int64_t, std::int64_t, std::uint64_t>;

  explicit ChunkPrint(const RawChunk& chunk);

  // Whether `other`, of the same origin, holds nothing more than this.
  bool covers(const ChunkPrint& other) const { return duration > other.duration || content == other.content; }

  Origin origin;  // The start time first. The same however far the chunk had grown when the copy was taken.
  std::int64_t duration;
  std::uint64_t size;
  std::uint64_t content;
};

// Lets each event through once, when several recordings are taken as one. From one thread at a time.
class SharedChunks {
 public:
  // False if another recording has given this chunk. If one gave its beginning, `chunk` becomes the rest.
  bool admit(std::size_t recording, RawChunk& chunk);

  std::size_t left_out() const { return left_out_; }

 private:
  struct Given {
    std::size_t recording;
    ChunkPrint print;
  };

  std::map<ChunkPrint::Origin, std::vector<Given>> given_;
  std::size_t left_out_ = 0;
};

}  // namespace jfr
