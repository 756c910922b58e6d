#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>

namespace jfr {

// How often each combination of up to 63 flags occurs. Past a limit, new combinations are not counted.
class MaskHistogram {
 public:
  void add(std::uint64_t mask, std::uint64_t count = 1) {
    constexpr std::size_t max_masks = 1 << 16;
    if (counts_.size() < max_masks || counts_.contains(mask)) counts_[mask] += count;
  }
  void add(const MaskHistogram& other);

  std::uint64_t count() const;
  // As varints: with the flags where they are, and with the commonest in the lowest bits.
  std::uint64_t bytes() const;
  std::uint64_t bytes_reordered() const;

 private:
  absl::flat_hash_map<std::uint64_t, std::uint64_t> counts_;
};

}  // namespace jfr
