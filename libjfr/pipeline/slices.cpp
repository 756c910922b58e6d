#include "libjfr/pipeline/slices.hpp"

#include <algorithm>

namespace jfr {

SliceSize coarse_slices(const Chunk& chunk) {
  const std::uint64_t known_bytes = chunk.location().offset + chunk.bytes().size();
  return {.limit = std::clamp<std::uint64_t>(known_bytes / 4, 1 << 20, 32 << 20)};
}

Bytes cut_slice(const Chunk& chunk, const std::uint8_t* begin, SliceSize size) {
  const auto distance = [&](const std::uint8_t* at) { return static_cast<std::size_t>(at - begin); };
  const auto checkpoints = chunk.checkpoints();
  const auto beyond = std::partition_point(checkpoints.begin(), checkpoints.end(), [&](const Record& checkpoint) {
    return checkpoint.begin <= begin || distance(checkpoint.begin) < size.target;
  });
  const Bytes to_known_start(begin, beyond == checkpoints.end() ? std::to_address(chunk.bytes().end()) : beyond->begin);
  if (to_known_start.size() <= size.limit) return to_known_start;
  if (beyond != checkpoints.begin() && (beyond - 1)->begin > begin) return {begin, (beyond - 1)->begin};

  try {
    for (const Record& record : Records(to_known_start)) {
      if (distance(record.end) >= size.target) return {begin, record.end};
    }
  } catch (const DecodeError&) {
    return to_known_start;
  }
  return to_known_start;
}

}  // namespace jfr
