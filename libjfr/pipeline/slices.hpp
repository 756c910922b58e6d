#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "libjfr/pipeline/parallel_for.hpp"
#include "libjfr/pipeline/pass.hpp"

namespace jfr {

// A chunk above this size leaves resident memory as it is read, not only at its end.
inline constexpr std::size_t large_chunk_size = 48 << 20;

// For work whose results take little memory. The larger the recording has turned out to be, the longer a slice may be
// before finding its end by walking is worth the time.
SliceSize coarse_slices(const Chunk& chunk);

// Cuts one chunk into slices, from its first record to its last. Damage is left for whoever reads a slice to find.
class Slicer {
 public:
  explicit Slicer(const Chunk& chunk) : chunk_(chunk), uncut_(chunk.body()) {}

  bool done() const { return uncut_.empty(); }
  Bytes next(SliceSize size);

 private:
  const std::uint8_t* find_end(SliceSize size);
  const std::uint8_t* walk(Bytes stretch, std::size_t target);

  const Chunk& chunk_;
  Bytes uncut_;
  std::deque<const std::uint8_t*> ends_;  // Of the next slices, if a walk has gone ahead.
};

// Where several declared events follow one another, near the start of these bytes; else that start. Needs 32 KiB.
const std::uint8_t* likely_event_start(const Metadata& metadata, Bytes bytes);

// A busy JVM writes no checkpoint for a hundred megabytes, and only a walk shows where those records start. So each
// thread starts at a guess, and its result holds if the one before it ends there. `walk(begin, stop)` goes through the
// records that start from `begin` up to `stop`, and its result's `end` is where the last of them ends.
template <class Walk>
auto walk_in_parts(const Metadata& metadata, Bytes bytes, std::size_t parts, Walk walk) {
  using Result = decltype(walk(nullptr, nullptr));
  std::vector<const std::uint8_t*> starts{bytes.data()};
  for (std::size_t part = 1; part < parts; ++part)
    starts.push_back(likely_event_start(metadata, bytes.subspan(bytes.size() / parts * part)));
  starts.push_back(std::to_address(bytes.end()));
  std::vector<std::optional<Result>> guessed(parts);
  const auto guess = [&](std::size_t part) {
    try {
      guessed[part] = walk(starts[part], starts[part + 1]);
    } catch (const DecodeError&) {
      guessed[part].reset();
    }
  };
  if (parts > 1) parallel_for(parts, guess);
  std::vector<Result> results;
  for (std::size_t part = 0; part < parts; ++part) {
    const std::uint8_t* begin = part == 0 ? starts[0] : results.back().end;
    results.push_back(begin == starts[part] && guessed[part] ? std::move(*guessed[part])
                                                             : walk(begin, starts[part + 1]));
  }
  return results;
}

}  // namespace jfr
