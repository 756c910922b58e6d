#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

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

  GramFilter(Shape shape, std::vector<const char*> grams);

  // Stores the offsets below `size` at which an added gram may start, in order, and returns how many there are.
  std::size_t find(const char* block, std::size_t size, std::uint16_t* offsets) const;

  // Gathering a filter's bits at every position is slow, so there the grams are first split into groups, a bit for
  // each. For each byte of a gram, these tables give the groups that allow its low half and its high half.
  struct Groups {
    static constexpr unsigned table_count = 4;
    static constexpr unsigned count = 8 * table_count;
    static constexpr unsigned bytes = 3;
    using Table = std::array<std::uint8_t, 16>;
    alignas(16) std::array<std::array<std::array<Table, 2>, bytes>, table_count> halves{};
    bool has_one_table = false;  // The others are empty.
  };

  struct Hash {
    static constexpr std::uint32_t multiplier = 0x9e3779b1;
    std::uint32_t fold;
    std::uint32_t mask;
    int shift;

    std::uint32_t bit(std::uint32_t gram) const { return ((gram | fold) & mask) * multiplier >> shift; }
  };

 private:
  void form_groups(std::vector<const char*> grams);

  Shape shape_;
  Hash hash_;
  Groups groups_;
  std::vector<std::uint32_t> bits_;
};

}  // namespace jfr::filters
