#pragma once

#include "filters/text/literal_set.hpp"

namespace jfr::filters {

// Places in a recording's undecoded bytes that call for a closer look. A text without one is left alone.
using Marks = std::vector<LiteralSet::Match>;

// Longer bytes count as marked, which bounds the memory for marks.
inline constexpr std::size_t most_marked_bytes = 16 << 10;

// Marks each escape, behind which anything may hide, and if asked each `@` that may end a password. The bytes must have
// `read_padding`.
void mark_escapes(Bytes stored, bool at_signs, Marks& marks);

// Says which records hold a mark. One search runs through many, so that most of them are never decoded.
class Sieve {
 public:
  explicit Sieve(Bytes chunk) : chunk_end_(chunk.data() + chunk.size()), begin_(chunk.data()), end_(begin_) {}

  // For records in file order. `mark(Bytes, Marks&)` must be the same each time.
  template <class Mark>
  bool holds_mark(Bytes record, const Mark& mark) {
    if (record.data() + record.size() > end_) [[unlikely]] {
      if (record.size() > most_marked_bytes) return true;
      mark(next_block(record), marks_);
      sort_marks();
    }
    asked_ += record.size();
    const std::size_t offset = record.data() - begin_;
    while (next_->end <= offset) ++next_;
    return next_->begin < offset + record.size();
  }

 private:
  Bytes next_block(Bytes record);
  void sort_marks();

  const std::uint8_t* chunk_end_;
  const std::uint8_t* begin_;  // Of the block that was searched last.
  const std::uint8_t* end_;
  std::size_t asked_ = 0;  // The size of its records that were asked about.
  Marks marks_;
  const LiteralSet::Match* next_ = nullptr;
};

}  // namespace jfr::filters
