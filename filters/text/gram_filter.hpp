#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "filters/text/byte_classes.hpp"
#include "jfr/bytes.hpp"

namespace jfr::filters {

// A Bloom filter over runs of one to four bytes, which vector code tests at many positions of a text at once.
class GramFilter {
 public:
  static constexpr std::size_t max_block = 1024;  // The most positions that one call tests.
  static constexpr std::size_t overread = 80;     // Bytes past a block that are loaded. They cause no miss.

  struct Shape {
    unsigned width = 4;   // Bytes in a gram.
    unsigned stride = 1;  // 1 tests every position, 4 every fourth.
    bool ignore_case = false;
  };

  // A gram is added for each of the first `stride` bytes of a window.
  GramFilter(Shape shape, std::vector<const char*> windows);

  // Bit n says that a window may start n bytes before this gram, which find() has proposed.
  unsigned starts_before(const char* gram) const { return hash_.starts_before(gram, slots_.data()); }

  // Stores the offsets below `size` at which an added gram may start, in order, and returns how many there are.
  std::size_t find(const char* block, std::size_t size, std::uint16_t* offsets) const;

  // Testing a filter's bits at every position is slow, so there the grams are first split into groups, and vector code
  // proposes the positions at which a group allows all three bytes.
  struct Groups {
    static constexpr unsigned table_count = 4;
    static constexpr unsigned count = 8 * table_count;
    std::array<ByteSequences, table_count> tables{};
    bool has_one_table = false;  // The others are empty.
  };

  struct Hash {
    static constexpr std::uint32_t multiplier = 0x9e3779b1;
    std::uint32_t fold;
    std::uint32_t mask;
    int shift;

    std::uint32_t slot(std::uint32_t gram) const { return ((gram | fold) & mask) * multiplier >> shift; }
    [[gnu::always_inline]] unsigned starts_before(const char* at, const std::uint8_t* slots) const {
      std::uint32_t gram = 0;
      std::memcpy(&gram, at, sizeof gram);
      return slots[slot(gram)];
    }
  };

 private:
  void form_groups(std::vector<const char*> grams);

  Shape shape_;
  Hash hash_;
  Groups groups_;
  std::vector<std::uint8_t> slots_;
};

}  // namespace jfr::filters
