#include "libjfr/io/salvage.hpp"

#include "jfr/detail/chunk.hpp"
#include "libjfr/io/chunk_frame.hpp"
#include "libjfr/io/input_limits.hpp"

namespace jfr {
namespace {

constexpr std::uint64_t smallest_metadata = 32;

// Rules out the header copies inside a chunk at no cost, since their offsets count from elsewhere.
bool leads_to_metadata(const RawChunk& candidate) {
  if (candidate.header.major == 0) return true;
  Cursor cursor(candidate.bytes.subspan(candidate.header.metadata_offset));
  if (cursor.remaining() < smallest_metadata) return false;
  const std::uint64_t size = cursor.varint();
  return cursor.varint() == Record::metadata_id && size >= smallest_metadata && size <= candidate.bytes.size();
}

// A chunk that lost only the text at its very end still decodes, with the start of the next one in place of it.
bool swallows_a_header(const RawChunk& candidate, Bytes following) {
  if (following.empty() || starts_with_magic(following)) return false;
  const Bytes both(candidate.bytes.data(), candidate.bytes.size() + following.size());
  for (std::size_t at = 1; (at = find_header(both, at)) < candidate.bytes.size(); ++at)
    if (!is_header_copy(both, at, candidate.header)) return true;
  return false;
}

}  // namespace

void SalvageInspector::inspect(const RawChunk& candidate, Bytes following) {
  const Location& where = candidate.location;
  if (!leads_to_metadata(candidate)) throw DamagedRecording(where, "the header does not lead to metadata");
  inspected_bytes_ += candidate.bytes.size();
  if (expands_too_far(inspected_bytes_, where.offset + candidate.bytes.size(), max_salvage_overlap))
    throw Error(where.file + ": too many overlapping chunk headers to salvage anything");
  check_chunk(Chunk(candidate));
  if (swallows_a_header(candidate, following)) throw DamagedRecording(where, "the chunk is cut short by the next one");
}

}  // namespace jfr
