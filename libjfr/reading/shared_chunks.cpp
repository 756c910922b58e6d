#include "libjfr/reading/shared_chunks.hpp"

#include <xxhash.h>

#include <algorithm>

#include "libjfr/writing/chunk_copy.hpp"

namespace jfr {
namespace {

std::uint64_t hash_of(Bytes bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

// A chunk of format 0.9 has its clock at the end, and is never copied while it grows.
Bytes body_of(const RawChunk& chunk) {
  return chunk.bytes.subspan(chunk.header.major == 0 ? 0 : ChunkHeader::encoded_size);
}

}  // namespace

ChunkPrint::ChunkPrint(const RawChunk& chunk)
    : duration(chunk.header.duration_nanos), size(body_of(chunk).size()), content(hash_of(body_of(chunk))) {
  const Bytes beginning = body_of(chunk).first(std::min<std::uint64_t>(size, 4096));
  origin = {chunk.header.start_nanos, chunk.header.start_ticks, chunk.header.major == 0 ? content : hash_of(beginning)};
}

bool SharedChunks::admit(std::size_t recording, RawChunk& chunk) {
  const ChunkPrint print(chunk);
  std::vector<Given>& copies = given_[print.origin];
  Bytes known;
  bool repeated = false;
  for (const auto& [giver, earlier] : copies) {
    if (giver == recording) {
      repeated = repeated || earlier.content == print.content;
    } else if (earlier.covers(print)) {
      ++left_out_;
      return false;
    } else if (earlier.size > known.size() && earlier.size < print.size &&
               hash_of(body_of(chunk).first(earlier.size)) == earlier.content) {
      known = body_of(chunk).first(earlier.size);
    }
  }
  if (!repeated) copies.push_back({recording, print});
  if (!known.empty()) chunk = copy_without(Chunk(chunk), {&known, 1});
  return true;
}

}  // namespace jfr
