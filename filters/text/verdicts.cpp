#include "filters/text/verdicts.hpp"

#include <xxhash.h>

namespace jfr::filters {
namespace {

constexpr std::size_t most_memory = 16 << 20;
constexpr std::size_t memory_of_an_entry = 100;

std::pair<std::uint64_t, std::uint64_t> key_of(std::string_view identity) {
  const XXH128_hash_t hash = XXH3_128bits(identity.data(), identity.size());
  return {hash.low64, hash.high64};
}

}  // namespace

// Its middle, so that the mark seldom reaches into a neighbour.
void Verdicts::leave_open(std::size_t offset, std::size_t size) {
  const std::size_t bit = (offset + size / 2) / grain;
  open_[bit / 64].fetch_or(std::uint64_t{1} << bit % 64, std::memory_order_relaxed);
}

void Verdicts::copy_marks(std::size_t offset, std::size_t size, std::vector<std::uint64_t>& marks) const {
  static_assert(grain == 16);
  marks.resize((size + 63) / 64);
  std::size_t bit = offset / grain;
  for (std::uint64_t& word : marks) {
    const std::uint64_t four = open_[bit / 64].load(std::memory_order_relaxed) >> bit % 64 & 15;
    word = (four * 0x0000'2000'4000'8001 & 0x0001'0001'0001'0001) * 0xffff;  // Each bit sixteen times.
    bit += 4;
  }
}

std::unique_ptr<Verdicts> VerdictCache::begin(std::size_t size) {
  const std::size_t memory = size / (8 * Verdicts::grain) + memory_of_an_entry;
  return (memory_ += memory) <= most_memory ? std::make_unique<Verdicts>(size) : nullptr;
}

void VerdictCache::keep(std::string_view identity, std::unique_ptr<Verdicts> verdicts) {
  if (!verdicts) return;
  const auto key = key_of(identity);
  const std::lock_guard lock(mutex_);
  if (const auto [entry, added] = kept_.try_emplace(key, std::move(verdicts)); !added) entry->second.reset();
}

const Verdicts* VerdictCache::find(std::string_view identity) const {
  const auto found = kept_.find(key_of(identity));
  return found == kept_.end() ? nullptr : found->second.get();
}

}  // namespace jfr::filters
