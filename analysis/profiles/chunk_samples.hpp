#pragma once

#include <absl/container/inlined_vector.h>

#include <atomic>
#include <mutex>

#include "analysis/profiles/hotspot_samples.hpp"
#include "analysis/profiles/profile.hpp"
#include "analysis/profiles/sampler_settings.hpp"
#include "analysis/profiles/stack_reader.hpp"
#include "filters/selection/window.hpp"
#include "jfr/value.hpp"

namespace jfr::profiles {

// A chunk's time is cut into this many slots, so that a source can give way to another for a part of it.
inline constexpr int slot_count = 256;

// Keys of a chunk's constants, and when.
struct Keys {
  std::uint64_t stack = 0;
  std::uint64_t thread = 0;
  std::uint64_t object_class = 0;
  std::uint8_t slot = slot_count / 2;

  auto operator<=>(const Keys&) const = default;
};

// Null if there is no field, or the key has no entry.
inline Value constant_at(const Chunk& chunk, const Field* field, std::uint64_t key) {
  const Constant* constant = field == nullptr ? nullptr : chunk.find_constant(*field->type, key);
  return constant == nullptr ? Value() : Value(chunk, *field->type, *constant);
}

// What the events of one type in one chunk add to one profile.
struct SourceSamples {
  // An allocation sample that counts in full only if an earlier chunk has accounted for its thread.
  struct Opening {
    std::size_t group = 0;
    std::int64_t thread = 0;
    std::uint64_t own_weight = 0;
  };

  Source source;
  std::string description;  // The type, and the writer where there is a choice.
  int rank = 0;             // The source's, refined by the writer.
  Unit unit = Unit::none;
  std::int64_t period = 0;
  bool period_is_guessed = false;
  const Field* stack = nullptr;
  const Field* thread = nullptr;
  const Field* object_class = nullptr;
  std::vector<std::pair<Keys, Weight>> groups;
  std::vector<Opening> openings;
  std::vector<std::int64_t> accounted_threads;
};

// Weighs the samples in one chunk, for some profiles at once.
class ChunkSamples {
 public:
  // `selector` does not apply `window`, which may be null. Samples that either leaves out still help to weigh the rest.
  ChunkSamples(const Chunk& chunk, EventSelector selector, const filters::Window* window,
               std::span<const ProfileRequest* const> requests, const StackDetail& detail);
  ~ChunkSamples();

  // For each slice, from many threads at once.
  void add(Bytes records);

  // These two come after the last slice. `request` is an index; there is no result without samples.
  std::vector<SourceSamples> samples_for(std::size_t request);
  filters::Interval extent() const;

 private:
  struct Reader;
  struct Sample;
  struct Slice;

  void add_readers(const Type& type, std::span<const ProfileRequest* const> requests);
  void add_reader(const Type& type, std::size_t request, const Source& source);
  void read(std::size_t index, const Record& record, Slice& slice) const;
  void read_counters(const Type& type, const Record& record);
  bool in_window(std::int64_t time) const;
  std::uint8_t slot_of(std::int64_t time) const;
  ThreadIds ids_of(const Field* field, std::uint64_t key) const;

  bool is_async_profilers(const Reader& reader) const;
  void keep_samples_of_clock(Reader& reader, Rule rule) const;
  std::vector<TimedSample> time_samples(const Reader& reader, SourceSamples& result, bool with_ids) const;
  void weigh_periods(Reader& reader, SourceSamples& result) const;
  void take_share_of_batch(Sample& sample, std::int64_t period) const;
  void weigh_allocations(Reader& reader, SourceSamples& result) const;
  Keys keys_of(const Sample& sample) const;

  const Chunk& chunk_;
  EventSelector selector_;
  const filters::Window* window_;
  bool with_threads_;
  bool with_stacks_;  // Otherwise a stack's key says only whether there is one.
  bool declares_profiler_types_ = false;
  bool needs_counters_ = false;
  std::vector<Reader> readers_;
  enum class Use : std::uint8_t { none, setting, counter };
  struct Uses {
    absl::InlinedVector<std::uint32_t, 2> readers;
    Use other = Use::none;
  };
  std::vector<Uses> uses_;  // By type index.

  std::mutex mutex_;
  SamplerSettings settings_;
  AllocationCounters counters_;
  std::int64_t latest_ = INT64_MIN;
};

}  // namespace jfr::profiles
