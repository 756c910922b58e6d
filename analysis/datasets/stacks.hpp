#pragma once

// The table of stacks in a Parquet data set.

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/functional/function_ref.h>

#include <atomic>
#include <mutex>
#include <vector>

#include "analysis/tables/parquet/batch.hpp"
#include "analysis/tables/schema.hpp"
#include "jfr/value.hpp"

namespace jfr::datasets {

tables::Column stacks_schema();

// The stacks that the events of one chunk have, down to a depth.
class ChunkStacks {
 public:
  ChunkStacks(const Chunk& chunk, std::size_t depth) : depth_(depth), hashes_(chunk.constant_count()) {}

  // A hash of all that the stack's row shows, and so the same in any run. Users keep these ids: what goes into the hash
  // must never change. From many threads at once.
  std::int64_t id_of(const Value& stack);

  // Afterwards: gives `take` the rows of those that are not `written`, and adds them to it.
  void write_new(absl::flat_hash_set<std::int64_t>& written, absl::FunctionRef<void(const tables::Batch&)> take) const;

 private:
  template <class Hash>
  std::uint64_t remembered(const Value& value, Hash hash);

  std::size_t depth_;
  std::vector<std::atomic<std::uint64_t>> hashes_;  // By constant; 0 until it is known.
  std::mutex mutex_;
  absl::flat_hash_map<std::int64_t, Value> used_;
};

}  // namespace jfr::datasets
