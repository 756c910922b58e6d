#pragma once

#include <absl/container/flat_hash_map.h>

#include <mutex>
#include <string>
#include <vector>

#include "filters/text/byte_patterns.hpp"
#include "filters/text/literal_set.hpp"

// Redaction's one shortcut. Each detector declares what must occur in a text for it to find anything, and a text in
// which none of that occurs is not shown to it. `audit` does without.
namespace jfr::filters {

// One of these must occur.
struct Needs {
  std::vector<std::string> words;  // In any letter case.
  std::vector<BytePattern> patterns;
  bool nothing = false;  // The detector always runs.
};

// A bit for each detector. Past 64 they share bits, and so run more often than they must.
using DetectorSet = std::uint64_t;
constexpr DetectorSet detector_bit(std::size_t index) { return DetectorSet{1} << index % 64; }

// It serves decoded texts and a recording's raw bytes alike, since every string encoding stores ASCII as it is. Threads
// share it.
class Sieve {
 public:
  // One Needs for each detector.
  explicit Sieve(const std::vector<const Needs*>& needs);

  // Per thread.
  struct Scratch {
    std::vector<std::uint64_t> marks;  // A bit for each byte. Whatever is needed has one set among its own bytes.
    std::vector<LiteralSet::Match> matches;
  };

  // The detectors whose needs occur in bytes that have `read_padding`.
  DetectorSet sift(Bytes padded, Scratch& scratch) const;
  // Whether any text needs a look, whatever it holds.
  bool passes_all() const { return unconditional_ != 0; }

 private:
  LiteralSet words_;  // Tagged with the detector's index.
  BytePatterns patterns_;
  DetectorSet unconditional_ = 0;
};

// The marks that one sieve gave blocks of bytes, by the hash of those bytes, so that a second reading need not sift
// them again. It stops remembering when it is full. Thread-safe.
class SieveCache {
 public:
  explicit SieveCache(const Sieve& sieve) : sieve_(sieve) {}

  const Sieve& sieve() const { return sieve_; }
  // Leaves the same marks as Sieve::sift().
  void sift(Bytes padded, Sieve::Scratch& scratch);

 private:
  struct Shard {
    std::mutex mutex;
    absl::flat_hash_map<std::pair<std::uint64_t, std::uint64_t>, std::pair<std::uint32_t, std::uint32_t>> blocks;
    std::vector<std::uint16_t> marks;  // Each block has a range of them.
  };

  const Sieve& sieve_;
  std::array<Shard, 16> shards_;
};

// Sifts many records at once, so that most of them are never decoded.
class RecordSieve {
 public:
  // `known` is for the values that are sought everywhere, and may be null.
  RecordSieve(SieveCache& detectors, const Sieve* known, Bytes chunk)
      : detectors_(detectors), known_(known), chunk_(chunk), begin_(chunk.data()), end_(begin_) {}

  // Whether a detector may find something in a record's texts. For records in file order.
  bool passes_record(Bytes record) {
    if (record.data() + record.size() > end_) [[unlikely]]
      sift_from(record);
    return passes(record);
  }

  // The same for a part of that record.
  bool passes(Bytes part) const {
    if (unsifted_ || part.empty()) return unsifted_;
    const std::size_t first = part.data() - begin_;
    const std::size_t last = first + part.size() - 1;
    const std::uint64_t* word = &marks_[first / 64];
    std::uint64_t marks = *word & ~std::uint64_t{0} << first % 64;
    for (const std::uint64_t* end = &marks_[last / 64]; word != end; marks = *++word)
      if (marks != 0) return true;
    return marks << (63 - last % 64) != 0;
  }

 private:
  void sift_from(Bytes record);

  SieveCache& detectors_;
  const Sieve* known_;
  Bytes chunk_;
  const std::uint8_t* begin_;  // Of the blocks that `marks_` covers.
  const std::uint8_t* end_;
  bool unsifted_ = false;
  std::vector<std::uint64_t> marks_;
  Sieve::Scratch scratch_;
};

}  // namespace jfr::filters
