#include "libjfr/pipeline/slices.hpp"

#include <algorithm>

namespace jfr {

SliceSize coarse_slices(const Chunk& chunk) {
  const std::uint64_t known_bytes = chunk.location().offset + chunk.bytes().size();
  return {.limit = std::clamp<std::uint64_t>(known_bytes / 4, 1 << 20, 32 << 20)};
}

Bytes Slicer::next(SliceSize size) {
  // Slices that are being worked on are resident, so those of a large chunk stay short.
  if (chunk_.bytes().size() > large_chunk_size && size.limit != SIZE_MAX)
    size.limit = std::min(size.limit, std::max(size.target, large_chunk_size / (1 + thread_count())));
  const Bytes slice(uncut_.data(), find_end(size));
  uncut_ = uncut_.subspan(slice.size());
  if (!ends_.empty()) ends_.pop_front();
  return slice;
}

const std::uint8_t* Slicer::find_end(SliceSize size) {
  if (!ends_.empty()) return ends_.front();
  const std::uint8_t* begin = uncut_.data();
  const auto checkpoints = chunk_.checkpoints();
  const auto beyond = std::partition_point(checkpoints.begin(), checkpoints.end(), [&](const Record& checkpoint) {
    return checkpoint.begin <= begin || static_cast<std::size_t>(checkpoint.begin - begin) < size.target;
  });
  const std::uint8_t* known_start = beyond == checkpoints.end() ? std::to_address(uncut_.end()) : beyond->begin;
  if (static_cast<std::size_t>(known_start - begin) <= size.limit) return known_start;
  if (beyond != checkpoints.begin() && (beyond - 1)->begin > begin) return (beyond - 1)->begin;
  try {
    return walk({begin, known_start}, size.target);
  } catch (const DecodeError&) {
    return known_start;
  }
}

const std::uint8_t* Slicer::walk(Bytes stretch, std::size_t target) {
  struct Ends {
    std::vector<const std::uint8_t*> all;
    const std::uint8_t* end;
  };
  const auto find_ends = [&](const std::uint8_t* begin, const std::uint8_t* stop) {
    Ends ends{{}, begin};
    while (ends.end < stop) {
      const Bytes rest(ends.end, std::to_address(stretch.end()));
      for (const Record& record : Records(rest)) {
        ends.end = record.end;
        if (record.end >= stop || static_cast<std::size_t>(record.end - rest.data()) >= target) break;
      }
      ends.all.push_back(ends.end);
    }
    return ends;
  };
  // One thread walks as fast as about four do the lightest work. Short slices are for heavy work.
  constexpr std::size_t part_size = 2 << 20;
  const std::size_t parts = std::min({thread_count() / 2, stretch.size() / part_size, std::size_t{8}});
  if (parts < 2 || target < SliceSize().target)
    return find_ends(stretch.data(), stretch.data() + std::clamp<std::size_t>(target, 1, stretch.size())).end;
  for (const Ends& ends : walk_in_parts(chunk_.metadata(), stretch.first(parts * part_size), parts, find_ends))
    ends_.insert(ends_.end(), ends.all.begin(), ends.all.end());
  return ends_.front();
}

const std::uint8_t* likely_event_start(const Metadata& metadata, Bytes bytes) {
  constexpr std::size_t reach = 1024;
  constexpr int convincing = 16;
  for (std::size_t offset = 0; offset < reach; ++offset) {
    std::size_t at = offset;
    int events = 0;
    for (; events < convincing; ++events) {
      Cursor cursor(bytes.subspan(at));
      const std::uint64_t size = cursor.varint();
      if (size < 3 || size > reach || metadata.event_type(cursor.varint()) == nullptr) break;
      at += size;
    }
    // The last, because a false start soon falls into step.
    if (events == convincing) return &bytes[at];
  }
  return bytes.data();
}

}  // namespace jfr
