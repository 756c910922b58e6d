#pragma once

#include <string>
#include <vector>

#include "filters/text/byte_patterns.hpp"
#include "filters/text/literal_set.hpp"
#include "filters/text/verdicts.hpp"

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
  // `known` is for the values that are sought everywhere. `earlier` stands in for the detectors' sieve. Either may be
  // null.
  RecordSieve(const Sieve& detectors, const Sieve* known, const Verdicts* earlier, Bytes chunk)
      : detectors_(detectors), known_(known), earlier_(earlier), chunk_(chunk) {}

  // Whether a detector may find something in a record's texts. For records in file order.
  bool passes_record(Bytes record) { return record.data() + record.size() > next_mark_ && look_at(record); }

  // Whether it follows the first reading, which knew each text's context.
  bool has_verdicts() const { return earlier_ != nullptr; }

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
  bool look_at(Bytes record);
  void sift_from(Bytes record);

  const Sieve& detectors_;
  const Sieve* known_;
  const Verdicts* earlier_;
  Bytes chunk_;
  const std::uint8_t* begin_ = chunk_.data();  // Of the blocks that `marks_` covers.
  const std::uint8_t* end_ = begin_;
  const std::uint8_t* next_mark_ = begin_;  // There is none between the last record and this.
  bool unsifted_ = false;
  std::vector<std::uint64_t> marks_;
  Sieve::Scratch scratch_;
};

}  // namespace jfr::filters
