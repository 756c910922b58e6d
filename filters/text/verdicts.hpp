#pragma once

#include <absl/container/flat_hash_map.h>

#include <atomic>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

namespace jfr::filters {

// What the first reading of some bytes found: where the texts lie that it could not settle. No detector finds anything
// in the others, so the second reading need not sift for them again.
class Verdicts {
 public:
  explicit Verdicts(std::size_t size) : open_(size / (64 * grain) + 1) {}

  // Thread-safe.
  void leave_open(std::size_t offset, std::size_t size);
  // As Sieve::Scratch::marks, for bytes that start at a multiple of 64.
  void copy_marks(std::size_t offset, std::size_t size, std::vector<std::uint64_t>& marks) const;

 private:
  friend class VerdictCache;
  static constexpr std::size_t grain = 16;  // Bytes for each bit.

  std::vector<std::atomic<std::uint64_t>> open_;
};

// Carries verdicts from one reading to the next, under something that identifies the bytes. Thread-safe.
class VerdictCache {
 public:
  // Null once the cache is full.
  std::unique_ptr<Verdicts> begin(std::size_t size);
  // When they are complete. An identity that comes twice keeps none.
  void keep(std::string_view identity, std::unique_ptr<Verdicts> verdicts);
  // After the first reading. Null if there are none.
  const Verdicts* find(std::string_view identity) const;

 private:
  std::mutex mutex_;
  std::atomic<std::size_t> memory_ = 0;
  absl::flat_hash_map<std::pair<std::uint64_t, std::uint64_t>, std::unique_ptr<Verdicts>> kept_;
};

}  // namespace jfr::filters
