#pragma once

#include <absl/hash/hash.h>

#include <atomic>
#include <mutex>
#include <span>
#include <vector>

#include "jfr/detail/chunk.hpp"

namespace jfr {

// Where a chunk's constants are. A pool's keys are hashed when the first one is looked up.
class PoolIndex {
 public:
  explicit PoolIndex(const Metadata& metadata) : metadata_(metadata), pools_(metadata.types().size()) {}

  // In the order of the chain, as the JDK visits them: the last entry for a key wins. Before any look-up.
  void add(const Record& checkpoint);

  std::size_t constant_count() const { return constant_count_; }

  std::span<const Constant> constants(const Type& type) const {
    const auto& pool = pools_[type.index];
    return pool ? pool->constants : std::span<const Constant>{};
  }

  const Constant* find(const Type& type, std::uint64_t key) const {
    Pool* pool = pools_[type.index].get();
    if (pool == nullptr) return nullptr;
    if (!pool->hashed.load(std::memory_order_acquire)) [[unlikely]]
      hash_keys(*pool);
    if (key - pool->first_key < pool->by_position.size()) return pool->by_position[key - pool->first_key];
    return pool->by_hash.empty() ? nullptr : pool->slot_of(key);
  }

 private:
  struct Pool {
    std::vector<Constant> constants;
    // Keys that are close together, as those of threads, stacks and enums usually are, need no hashing.
    std::uint64_t first_key = 0;
    std::vector<const Constant*> by_position;
    // Open addressing, at most half full. Abseil's table frees twice after an allocation has failed.
    std::vector<const Constant*> by_hash;
    std::atomic<bool> hashed = false;
    std::mutex hashing;

    const Constant*& slot_of(std::uint64_t key) {
      const std::size_t mask = by_hash.size() - 1;
      std::size_t at = absl::Hash<std::uint64_t>()(key) & mask;
      while (by_hash[at] != nullptr && by_hash[at]->key != key) at = (at + 1) & mask;
      return by_hash[at];
    }
  };

  static void hash_keys(Pool& pool);

  const Metadata& metadata_;
  std::vector<std::unique_ptr<Pool>> pools_;  // By type index.
  std::uint32_t constant_count_ = 0;
};

}  // namespace jfr
