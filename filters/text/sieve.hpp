#pragma once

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

// Sifts many records at once, so that most of them are never decoded.
class RecordSieve {
 public:
  RecordSieve(const Sieve& sieve, Bytes chunk)
      : sieve_(sieve), chunk_end_(chunk.data() + chunk.size()), begin_(chunk.data()), end_(begin_) {}

  // Whether a detector may find something in a record's texts. For records in file order.
  bool passes_record(Bytes record) {
    if (record.data() + record.size() > end_) [[unlikely]]
      sift_from(record);
    asked_ += record.size();
    return passes(record);
  }

  // The same for a part of that record.
  bool passes(Bytes part) const {
    if (unsifted_ || part.empty()) return unsifted_;
    const std::size_t first = part.data() - begin_;
    const std::size_t last = first + part.size() - 1;
    const std::uint64_t* word = &scratch_.marks[first / 64];
    std::uint64_t marks = *word & ~std::uint64_t{0} << first % 64;
    for (const std::uint64_t* end = &scratch_.marks[last / 64]; word != end; marks = *++word)
      if (marks != 0) return true;
    return marks << (63 - last % 64) != 0;
  }

 private:
  void sift_from(Bytes record);

  const Sieve& sieve_;
  const std::uint8_t* chunk_end_;
  const std::uint8_t* begin_;  // Of the block that was sifted last.
  const std::uint8_t* end_;
  std::size_t asked_ = 0;  // The size of its records that were asked about.
  bool unsifted_ = false;
  Sieve::Scratch scratch_;
};

}  // namespace jfr::filters
