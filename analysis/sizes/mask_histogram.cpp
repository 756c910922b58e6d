#include "analysis/sizes/mask_histogram.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "libjfr/encoding/encode.hpp"

namespace jfr {

void MaskHistogram::add(const MaskHistogram& other) {
  // In order, so that it is always the same ones that miss the limit.
  for (const auto& [mask, count] : std::map(other.counts_.begin(), other.counts_.end())) add(mask, count);
}

std::uint64_t MaskHistogram::count() const {
  std::uint64_t total = 0;
  for (const auto& [mask, count] : counts_) total += count;
  return total;
}

std::uint64_t MaskHistogram::bytes() const {
  std::uint64_t total = 0;
  for (const auto& [mask, count] : counts_) total += count * varint_size(mask);
  return total;
}

std::uint64_t MaskHistogram::bytes_reordered() const {
  std::array<std::uint64_t, 64> uses{};
  for (const auto& [mask, count] : counts_) {
    for (std::size_t bit = 0; bit < uses.size(); ++bit) uses[bit] += (mask >> bit & 1) * count;
  }
  std::array<std::size_t, 64> by_use{};
  std::iota(by_use.begin(), by_use.end(), 0);
  std::stable_sort(by_use.begin(), by_use.end(), [&](auto left, auto right) { return uses[left] > uses[right]; });

  std::uint64_t total = 0;
  for (const auto& [mask, count] : counts_) {
    std::uint64_t reordered = 0;
    for (std::size_t bit = 0; bit < by_use.size(); ++bit) reordered |= (mask >> by_use[bit] & 1) << bit;
    total += count * varint_size(reordered);
  }
  return total;
}

}  // namespace jfr
