#include "libjfr/reading/pool_index.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "libjfr/reading/checkpoint.hpp"

namespace jfr {

void PoolIndex::add(const Record& checkpoint) {
  constexpr std::uint32_t largest = std::numeric_limits<std::uint32_t>::max();
  for_each_constant(checkpoint, metadata_, [&](const Type& type, std::uint64_t key, Bytes value) {
    if (value.size() > largest || constant_count_ == largest) {
      throw_decode_error(value.data(), "the constants are beyond the limit of 2^32, in number or in the size of one");
    }
    auto& pool = pools_[type.index];
    if (!pool) pool = std::make_unique<Pool>();
    pool->constants.push_back({key, value.data(), static_cast<std::uint32_t>(value.size()), constant_count_++});
  });
}

void PoolIndex::hash_keys(Pool& pool) {
  const std::lock_guard lock(pool.hashing);
  if (pool.hashed) return;
  const auto [first, last] =
      std::minmax_element(pool.constants.begin(), pool.constants.end(),
                          [](const Constant& left, const Constant& right) { return left.key < right.key; });
  if (last->key - first->key < 4 * pool.constants.size()) {
    pool.first_key = first->key;
    pool.by_position.resize(last->key - first->key + 1);
    for (const Constant& constant : pool.constants) pool.by_position[constant.key - first->key] = &constant;
  } else {
    pool.by_hash.resize(std::bit_ceil(2 * pool.constants.size()));
    for (const Constant& constant : pool.constants) pool.slot_of(constant.key) = &constant;
  }
  pool.hashed.store(true, std::memory_order_release);
}

std::span<const Constant> Chunk::constants(const Type& type) const { return pools_->constants(type); }

const Constant* Chunk::find_constant(const Type& type, std::uint64_t key) const { return pools_->find(type, key); }

std::size_t Chunk::constant_count() const { return pools_->constant_count(); }

}  // namespace jfr
